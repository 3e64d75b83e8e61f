"""CSV and TSV, with whichever delimiter makes sense of the header."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from storygraph.reading import limits
from storygraph.reading.decoding import encoding_of
from storygraph.reading.formats.tables import HEADER_WITHIN, find_header, table_rows
from storygraph.reading.lines import TOO_LONG, bounded_lines
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows

_DELIMITERS = ",\t;|"
_SAMPLE = 2**20  # characters that decide how a file is written


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    text = io.TextIOWrapper(stream, encoding_of(stream.read(), options.encoding), newline="")
    text.seek(0)
    start = text.read(_SAMPLE)
    text.seek(0)
    fits = {mark: _fit(start, mark, options) for mark in _DELIMITERS}
    delimiter = "\t" if options.format == "tsv" else max(fits, key=fits.__getitem__)
    if max(fits.values()) == (1, 1):  # one column, so every comma belongs to the text
        delimiter = "\x1f"
    # Spark and MySQL write \" for a quote. A standard file has that only at the end of a cell or before another quote.
    escape = "\\" if delimiter in ",;|" and re.search(r'\\"[^",;|\r\n]', start) else None
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    yield from table_rows(_grid(_Lines(text), delimiter, escape), options)


def has_header(start: str, options: ReadOptions) -> bool:
    """Whether text with no telling name begins like a table of stories."""
    first, _, rest = start.strip().partition("\n")
    second = rest.partition("\n")[0].strip()
    if 0 < first.count("\t") == second.count("\t"):
        return True
    return any(
        _fit(start, mark, options)[0] > 1 or (mark in first and mark in second and _fit(first, mark, options)[0])
        for mark in _DELIMITERS
    )


def _fit(start: str, delimiter: str, options: ReadOptions) -> tuple[int, int]:
    """The score and the width of the best header."""
    lines = islice(filter(None, re.split(r"[\r\n]+", start[:50_000])), HEADER_WITHIN)
    grid = [line.replace('"', "").split(delimiter) for line in lines] or [[]]
    at, score = find_header(grid, options)
    return score, len(grid[at])


class _Lines:
    """The lines of a file, of which those of the current record can be given back."""

    def __init__(self, text: IO[str]) -> None:
        self._lines = bounded_lines(text)
        self._returned: list[str] = []
        self.record: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while (line := self._returned.pop() if self._returned else next(self._lines, "")) != "":
            if line is None:
                raise OverflowError
            self.record.append(line)
            yield line.replace("\0", "").removeprefix("\ufeff")

    def keep_first(self) -> str:
        self._returned += reversed(self.record[1:])
        del self.record[1:]
        return self.record[0].replace("\0", "").rstrip("\r\n")


def _grid(lines: _Lines, delimiter: str, escape: str | None) -> Iterator[tuple[int, list[str] | ValueError]]:
    """Each record with the line that it starts on. A stray quote costs one line, never the rest of the file."""
    usually_quoted = delimiter in ",;|"
    reader = csv.reader(lines, delimiter=delimiter, escapechar=escape, strict=True, skipinitialspace=usually_quoted)
    number = 1
    while True:
        try:
            for cells in reader:
                yield number, cells
                number += len(lines.record)
                lines.record.clear()
            return
        except OverflowError:
            yield number, ValueError(TOO_LONG)
            number += len(lines.record)
        except csv.Error:
            line = lines.keep_first()
            # Tab-separated files often quote nothing, so a quote that opens a cell is part of its text.
            yield (
                number,
                ValueError("a quote is not closed or not doubled") if usually_quoted else line.split(delimiter),
            )
        number += 1
        lines.record.clear()
        reader = csv.reader(lines, reader.dialect)
