"""CSV and TSV, with whichever delimiter makes sense of the header."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from storygraph.reading import limits
from storygraph.reading.options import ReadOptions
from storygraph.reading.tables import HEADER_WITHIN, header_score, table_rows
from storygraph.reading.values import Rows

_DELIMITERS = ",\t;|"


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    from storygraph.reading.decoding import decoded

    text = decoded(stream, options)
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    delimiter = "\t" if options.format == "tsv" else max(_DELIMITERS, key=lambda mark: _fit(text, mark, options))
    return table_rows(_grid(text, delimiter), options)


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


def _fit(text: str, delimiter: str, options: ReadOptions) -> tuple[int, int]:
    lines = islice(filter(None, re.split(r"[\r\n]+", text[:50_000])), HEADER_WITHIN)
    cells = [line.replace('"', "").split(delimiter) for line in lines] or [[]]
    return max(header_score(row, options) for row in cells), len(cells[0])


def _grid(text: str, delimiter: str) -> Iterator[tuple[int, list[str] | ValueError]]:
    """Each record with the line that it starts on. A stray quote costs one line, never the rest of the file."""
    lines = io.StringIO(text, newline="")
    # Spark and MySQL write \" for a quote. A standard file has that only at the end of a cell or before another quote.
    escape = "\\" if delimiter != "\t" and '\\"' in text and re.search(r'\\"[^",;|\r\n]', text) else None
    number = 1
    while True:
        reader = csv.reader(
            lines, delimiter=delimiter, escapechar=escape, strict=True, skipinitialspace=delimiter != "\t"
        )
        first, start = number, lines.tell()
        try:
            for cells in reader:
                yield number, cells
                number, start = first + reader.line_num, lines.tell()
            return
        except csv.Error:
            lines.seek(start)
            line = lines.readline().rstrip("\r\n")
            # Tab-separated files often quote nothing, so a quote that opens a cell is part of its text.
            yield number, line.split("\t") if delimiter == "\t" else ValueError("a quote is not closed or not doubled")
            number += 1
