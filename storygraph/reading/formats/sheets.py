"""Closing the gaps in a workbook. A sheet is loaded as a full rectangle, so one stray cell can take all the memory."""

import io
import re
import zipfile
from typing import IO

from storygraph.errors import InputError
from storygraph.reading import limits
from storygraph.reading.archives import DAMAGE, damaged

WIDEST_GAP = 100  # empty rows or columns
_MODEST = 2_000_000  # cells. A smaller sheet keeps its row numbers.
_CELL = re.compile(rb"""(?:(?<= r=["'])|(?<= ref=["'])|(?<=\d:))([A-Z]{1,3})(\d{1,9})(?=["':])""")
_REPEATS = re.compile(rb'(?<=-repeated=")\d{3,}')  # how OpenDocument writes a gap


def without_gaps(stream: IO[bytes], name: str) -> IO[bytes]:
    """The workbook itself or, if it has a far-off cell, a copy with that moved nearer."""
    is_zipped = zipfile.is_zipfile(stream)
    try:
        if is_zipped:
            with zipfile.ZipFile(stream) as book:
                sheets = (path for path in book.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml|content\.xml", path))
                changed = {path: closed for path in sheets if (closed := _closed_up(book.read(path), name))}
                if changed:
                    with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
                        for path in book.namelist():
                            copy.writestr(path, changed.get(path) or book.read(path))
    except (*DAMAGE, RuntimeError):
        raise damaged(name) from None
    stream.seek(0)
    return stream


def _closed_up(sheet: bytes, name: str) -> bytes | None:
    if _REPEATS.search(sheet):
        return _REPEATS.sub(b"%d" % WIDEST_GAP, sheet)
    cells = _CELL.findall(sheet)
    columns = _renumbered({_column_number(letters) for letters in {letters for letters, _ in cells}})
    rows = _renumbered({int(row) for _, row in cells})
    if max(columns.values()) * max(rows.values()) > limits.SHEET_CELLS:
        raise InputError(f"A sheet of {name} has more than {limits.SHEET_CELLS:,} cells. Save it as CSV.")
    if max(columns) * max(rows) < max(_MODEST, 2 * len(cells)):
        return None
    return _CELL.sub(lambda cell: _letters(columns[_column_number(cell[1])]) + b"%d" % rows[int(cell[2])], sheet)


def _renumbered(used: set[int]) -> dict[int, int]:
    new, last = {0: 0}, 0
    for old in sorted(used):
        new[old], last = new[last] + min(old - last, WIDEST_GAP), old
    return new


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(column: int) -> bytes:
    return _letters((column - 1) // 26) + bytes([ord("A") + (column - 1) % 26]) if column else b""
