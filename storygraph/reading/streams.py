"""From the bytes of one file to its stories, through any archives around them."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import IO, TYPE_CHECKING

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading import limits
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.rows import stories_from
from storygraph.reading.sniffing import File, NotNews, format_of, is_clutter, is_hidden

if TYPE_CHECKING:
    from storygraph.reading.archives import Allowance, Opener

_COMPRESSIONS = ("gzip", "bz2", "lzma")  # the modules that undo them


def read_stream(
    stream: IO[bytes], name: str, options: ReadOptions, depth: int = 0, allowance: Allowance | None = None
) -> Iterator[Story | Skipped]:
    """The stories in a seekable stream, which lies `depth` archives deep."""
    file = File(stream, name, options)
    if not file.head:
        yield Skipped(name, "empty file", error=False)
        return
    found = format_of(file)
    if found.reader in ("zip", "tar", *_COMPRESSIONS):
        yield from _read_archive(found.reader, stream, name, options, depth, allowance)
        return
    try:
        yield from stories_from(found.rows(stream, name, options), name, options)
    except UnicodeError as fault:
        near = ""
        if isinstance(fault, UnicodeDecodeError):
            near = f" near {fault.object[max(0, fault.start - 30) : fault.end + 10].decode(errors='replace')!r}"
        raise InputError(
            f"{name} is not valid {getattr(fault, 'encoding', options.encoding)}{near}. "
            "Mend that, or name the encoding, as in --encoding cp1252."
        ) from None


def among_others(found: Iterator[Story | Skipped], name: str, depth: int = 0) -> Iterator[Story | Skipped]:
    """One bad file in a folder or archive does not stop the rest."""
    try:
        if is_clutter(name):
            raise NotNews
        yield from found
    except NotNews:
        yield Skipped(name, "not a news file", error=False)
    except InputError as fault:
        if depth and isinstance(fault, limits.TooLarge):
            raise
        yield Skipped(name, str(fault))


def _read_archive(
    packing: str, stream: IO[bytes], name: str, options: ReadOptions, depth: int, allowance: Allowance | None
) -> Iterator[Story | Skipped]:
    from storygraph.reading import archives

    if depth >= limits.ARCHIVE_DEPTH:
        raise limits.TooLarge(f"{name} lies within more than {limits.ARCHIVE_DEPTH} archives. Unpack it first.")
    budget = allowance or archives.Allowance(stream, name)

    def read_member(opener: Opener, inner: str) -> Iterator[Story | Skipped]:
        with archives.unpacked(opener, inner, budget) as content:
            yield from read_stream(content, inner, options, depth + 1, budget)

    if packing in _COMPRESSIONS:
        yield from read_member(lambda: import_module(packing).open(stream, "rb"), name)
        return
    files = [(path, opener) for path, opener in archives.members(packing, stream, name) if _is_visible(path)]
    paths = [path for path, _ in files]
    texts = [path for path in paths if path.lower().endswith(".txt")]
    # Media Cloud and others pack a note on the query beside the table.
    notes = texts if len(texts) == 1 and any(path.lower().endswith(".csv") for path in paths) else []
    for path, opener in files:
        inner = f"{name}/{path}"
        found = among_others(read_member(opener, inner), inner, depth + 1)
        if path in notes:
            found = _unless_a_note(list(found), inner)
        yield from found


def _is_visible(path: str) -> bool:
    return not any(is_hidden(part) for part in path.split("/") if part not in (".", ".."))


def _unless_a_note(found: list[Story | Skipped], name: str) -> Iterator[Story | Skipped]:
    if len(found) == 1 and isinstance(found[0], Story) and found[0].published is None:
        found = [Skipped(name, "a note beside the export", error=False)]
    return iter(found)
