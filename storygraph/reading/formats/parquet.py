"""Parquet. It is decoded in a process of its own, because on corrupt pages the library can end the one it runs in."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from typing import IO

import orjson

from storygraph.errors import InputError
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows, as_row


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 4))
    if stream.read() != b"PAR1":
        raise InputError(f"{name} is not Parquet, or is incomplete.")
    with tempfile.TemporaryFile() as copy:
        if not isinstance(stream, io.BufferedReader):  # it is not on disk
            stream.seek(0)
            shutil.copyfileobj(stream, copy)
            copy.flush()
            stream = copy
        command = [sys.executable, "-P", "-m", __name__]
        paths = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        with subprocess.Popen(
            command, stdin=stream, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=paths
        ) as child:
            for number, line in enumerate(child.stdout or (), 1):
                if line.endswith(b"\n"):
                    row = orjson.loads(line)
                    yield f"row {number}", row if isinstance(row, dict) else ValueError(row)
    if child.returncode:
        raise InputError(f"{name} cannot be read as Parquet: it is damaged. Save it again, or as CSV.")


def _write_json_lines() -> None:
    from arro3.io import read_parquet

    for batch in read_parquet(sys.stdin.buffer):
        # Pictures and other binary columns are no metadata.
        kinds = zip(batch.schema.names, batch.schema.types)
        kept = [column for column, kind in kinds if "Binary" not in str(kind) or column in ("title", "text")]
        for cells in zip(*(batch[column].to_pylist() for column in kept)):
            sys.stdout.buffer.write(orjson.dumps(as_row(dict(zip(kept, cells))), default=str) + b"\n")


if __name__ == "__main__":
    _write_json_lines()
