"""Where stories come from: files, folders, addresses, standard input and Python objects."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.sniffing import STANDARD_INPUT, is_hidden

_DEFAULTS = ReadOptions()


def read(source: str | Path, options: ReadOptions = _DEFAULTS) -> Iterator[Story | Skipped]:
    """The stories in a file, a folder, an http(s) address or "-" (standard input), and what was left out.

    Raises InputError if the source cannot be read at all. In a folder or archive, a bad file is only `Skipped`.
    """
    if source == "-":
        yield from read_bytes(sys.stdin.buffer.read(), STANDARD_INPUT, options)
    elif is_address(source):
        from storygraph.reading.download import download, shown

        reply = download(str(source))
        yield from read_bytes(reply.data, shown(str(source)), reply.informing(options))
    elif Path(source).is_dir():
        paths = files_in(Path(source))
        if not paths:
            raise InputError(f"The folder {source} holds no files.")
        for path in paths:
            yield from read_member(path, options)
    else:
        yield from _read_file(Path(source), options)


def read_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Iterator[Story | Skipped]:
    """The stories in the content of a file. `name` is for messages, and its ending hints at the format."""
    from storygraph.reading.streams import read_stream

    return read_stream(io.BytesIO(data), name, options)


def read_records(records: Iterable[Mapping[Any, Any]], options: ReadOptions = _DEFAULTS) -> Iterator[Story | Skipped]:
    """The stories in dictionaries, such as those of `DataFrame.to_dict("records")`."""
    from storygraph.reading.rows import stories_from
    from storygraph.reading.values import as_row

    rows = ((f"record {number}", as_row(record)) for number, record in enumerate(records, 1))
    return stories_from(rows, "the records", options)


def read_member(path: Path, options: ReadOptions) -> Iterator[Story | Skipped]:
    """One file of a folder."""
    from storygraph.reading.streams import among_others

    return among_others(_read_file(path, options), str(path))


def is_address(source: str | Path) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def files_in(folder: Path) -> list[Path]:
    """Every file under a folder, in a fixed order, without hidden ones and those that browsers save beside a page."""

    def refuse(fault: OSError) -> None:
        raise InputError(f"Cannot list {fault.filename}: {fault.strerror}.")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        pages = {f"{Path(name).stem}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = [name for name in folders if not is_hidden(name) and name not in pages]
        # An open SQLite store is not even glanced at: closing any handle on it would drop this process's locks.
        stores = {name[:-4] + ending for name in names if name.endswith("-wal") for ending in ("", "-wal", "-shm")}
        found += [Path(parent, name) for name in names if not is_hidden(name) and name not in stores]
    return sorted(path for path in found if path.is_file())


def _read_file(path: Path, options: ReadOptions) -> Iterator[Story | Skipped]:
    from storygraph.reading.streams import read_stream

    name = os.fsencode(path).decode(errors="replace")
    try:
        with path.open("rb") as stream:
            yield from read_stream(stream if stream.seekable() else io.BytesIO(stream.read()), name, options)
    except FileNotFoundError:
        raise InputError(f"There is no file or folder {name}.") from None
    except OSError as fault:
        raise InputError(f"Cannot read {name}: {fault.strerror or fault}.") from None
