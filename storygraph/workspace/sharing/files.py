"""Writing a file for the user: all of it or none, and never over their stories."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from storygraph.errors import UsageError
from storygraph.model.header import Header


@contextmanager
def replacing(output: str | os.PathLike[str], header: Header) -> Iterator[BinaryIO]:
    """A stream that becomes the file `output` once the block ends without an error. `header` is the store's."""
    path = Path(output).expanduser()
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give --output the name of a file.")
    if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise UsageError(f"There is no folder {path.parent}. Make it, or give --output another place.")
    if reason := _precious(target, header):
        raise UsageError(f"{path} {reason}, and was left as it is. Give --output another name.")
    draft = target.with_name(f".storygraph-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the user never heard of the draft
    finally:
        draft.unlink(missing_ok=True)


def _precious(path: Path, header: Header) -> str | None:
    stem, _, ending = path.name.rpartition("-")
    if _is_database(path) or (stem and ending in ("wal", "shm", "journal") and _is_database(path.with_name(stem))):
        return "belongs to a store or another database"
    sources = {os.path.realpath(source) for ingest in header.ingests for source in ingest.sources}
    if path.exists() and str(path) in sources:
        return "is a file that the stories were ingested from"
    if path.exists() and sources.intersection(map(str, path.parents)):
        return "is in a folder that the stories were ingested from"
    return None


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"
