"""Sources that keep producing: each call of `look` gives what has arrived since the last."""

import io
import os
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading import limits
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.sniffing import OPML, STANDARD_INPUT, File, format_of
from storygraph.reading.sources import files_in, is_address, read_bytes, read_member
from storygraph.reading.streams import among_others

Arrivals = list[Story | Skipped]

QUIET_SECONDS = 2  # a file that changed more recently may be half written
LAST_LINE_SECONDS = 6  # how long a last line without a line break is given to get one
_ONE_ROW_A_LINE = (".csv", ".tsv", ".jsonl", ".ndjson")
# A quote opens a cell only at its start, and there the cell may hold line breaks. Any other quote is an inch mark.
_WHOLE_CSV_ROWS = re.compile(rb'(?:(?:(?<![^,;|\n]) *"(?:[^"]|"")*+"|(?!(?<![^,;|\n]) *")[^\n])*+\n)++')


class Follower(Protocol):
    unfinished: bool  # the last look left something that is still being written

    def look(self) -> Arrivals: ...

    def pause(self, every: float | None) -> float | None:
        """Seconds until the next look, given what the user asked for. None if there is nothing more to come."""


def followers(source: str | Path, options: ReadOptions) -> list[Follower]:
    """One for the source, or for each feed in it if it is an OPML file."""
    from storygraph.reading.polling import Feed, feeds_listed_in

    if source == "-":
        return [StandardInput(options)]
    if is_address(source):
        return [Feed(str(source), options)]
    if not (path := Path(source)).exists():
        raise InputError(f"There is no file or folder {source}.")
    if path.is_file():
        with path.open("rb") as stream:
            if OPML.sign(File(stream, str(path), options)):
                return [Feed(address, options) for address in feeds_listed_in(stream, str(path))]
    return [Files(path, options)]


class Files:
    """A folder, or one file that grows or is replaced."""

    unfinished = False

    def __init__(self, root: Path, options: ReadOptions) -> None:
        self._root, self._options = root, options
        self._seen: dict[Path, tuple[tuple[int, int], float]] = {}  # its size and time, and since when it has had them
        self._read: dict[Path, tuple[tuple[int, int], bool]] = {}  # the same when last read, and whether to its end
        self._complaints = Complaints()

    def look(self) -> Arrivals:
        self.unfinished = False
        try:
            paths = files_in(self._root) if self._root.is_dir() else [self._root]
        except InputError as fault:
            return self._complaints.without_old("", [Skipped(str(self._root), str(fault))])
        return [found for path in paths for found in self._look_at(path)]

    def pause(self, every: float | None) -> float:
        return min(every or 1, 1) if self.unfinished else every or 1

    def _look_at(self, path: Path) -> Arrivals:
        try:
            status = path.stat()
            state = status.st_size, status.st_mtime_ns
            if self._read.get(path) == (state, True):
                return []
            if path not in self._seen or self._seen[path][0] != state:
                self._seen[path] = state, min(time.time(), status.st_mtime)
            quiet = time.time() - self._seen[path][1]
            by_line = path.suffix.lower() in _ONE_ROW_A_LINE
            if quiet >= (LAST_LINE_SECONDS if by_line and not _ends_a_line(path) else QUIET_SECONDS):
                self._read[path] = state, True
                return self._complaints.without_old(str(path), list(read_member(path, self._options)))
            self.unfinished = True
            if not by_line or self._read.get(path) == (state, False):
                return []
            self._read[path] = state, False
            data = path.read_bytes()
        except OSError:
            return []  # moved away since it was listed
        # A log that never rests is read as far as its last whole line. Complaints wait until it is finished.
        found = among_others(read_bytes(data[: data.rfind(b"\n") + 1], str(path), self._options), str(path))
        return [story for story in found if isinstance(story, Story)]


class StandardInput:
    """JSON Lines and CSV are read as their rows arrive, and any other format at the end."""

    unfinished = True

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._waiting = bytearray()
        self._header = b""
        self._lines = 0  # already read, after the header

    def look(self) -> Arrivals:
        block = os.read(0, 2**22)  # unbuffered: a thread that waits in `sys.stdin` would block Python's exit
        self._waiting += block
        self.unfinished = bool(block)
        if len(self._waiting) > limits.DOWNLOAD_BYTES:
            raise InputError(f"Standard input gave {limits.DOWNLOAD_BYTES // 2**20} MiB without one whole story.")
        end = self._end_of_whole_rows() if block else len(self._waiting)
        if not end:
            return []
        rows = bytes(self._waiting[:end])
        found = list(self._renumbered(arrivals_in(self._header + rows, STANDARD_INPUT, self._options)))
        if self._options.format in ("csv", "tsv") and not self._header:
            self._header = rows[: rows.find(b"\n") + 1]
            self._lines -= 1
        self._lines += rows.count(b"\n")
        del self._waiting[:end]
        return found

    def pause(self, every: float | None) -> float | None:
        return 0 if self.unfinished else None

    def _end_of_whole_rows(self) -> int:
        end = self._waiting.rfind(b"\n") + 1
        if end and self._options.format is None and self._waiting.strip():
            self._options = replace(self._options, format=self._row_format(bytes(self._waiting.lstrip())))
        if self._options.format == "csv":
            rows = _WHOLE_CSV_ROWS.match(self._waiting)
            return rows.end() if rows else 0
        return end if self._options.format in ("jsonl", "tsv") else 0

    def _row_format(self, start: bytes) -> str | None:
        first = start.partition(b"\n")[0].strip().removeprefix(b"\xef\xbb\xbf")
        if first.startswith(b"{") and first.endswith(b"}"):
            return "jsonl"
        try:
            is_table = format_of(File(io.BytesIO(first), STANDARD_INPUT, self._options)).name == "CSV"
        except InputError:
            return None
        return None if not is_table or b"\0" in first else "tsv" if b"\t" in first else "csv"

    def _renumbered(self, found: Arrivals) -> Iterator[Story | Skipped]:
        for item in found:
            if isinstance(item, Skipped):
                item = replace(item, where=re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + self._lines), item.where))
            yield item


class Complaints:
    """A dead feed, or a bad row in a file that keeps growing, is mentioned once for as long as it lasts."""

    def __init__(self) -> None:
        self._standing: dict[str, set[Skipped]] = {}

    def without_old(self, name: str, found: Arrivals) -> Arrivals:
        old = self._standing.get(name, set())
        self._standing[name] = {item for item in found if isinstance(item, Skipped)}
        return [item for item in found if isinstance(item, Story) or item not in old]


def arrivals_in(data: bytes, name: str, options: ReadOptions) -> Arrivals:
    try:
        return list(read_bytes(data, name, options))
    except InputError as fault:
        return [Skipped(name, str(fault))]


def _ends_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 2))
        return b"\n" in file.read()
