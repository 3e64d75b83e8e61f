"""Parquet."""

import io
from typing import IO

from arro3.io import read_parquet

from storygraph.errors import InputError
from storygraph.reading.formats.native import damage_explained
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows, as_row


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 4))
    if stream.read() != b"PAR1":
        raise InputError(f"{name} is not Parquet, or is incomplete.")
    number = 0
    with damage_explained(name, "Parquet"):
        for batch in read_parquet(stream):
            # Pictures and other binary columns are no metadata.
            kinds = zip(batch.schema.names, batch.schema.types)
            kept = [column for column, kind in kinds if "Binary" not in str(kind) or column in ("title", "text")]
            for cells in zip(*(batch[column].to_pylist() for column in kept)):
                number += 1
                yield f"row {number}", as_row(dict(zip(kept, cells)))
