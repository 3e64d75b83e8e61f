"""Columns that no name gives away, told by what the first rows hold."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace

from storygraph.reading.dates import is_date
from storygraph.reading.fields import NAMES, is_about_collecting, layout_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row

_PROSE_WORDS = 8
_LONGEST_HEADING = 40  # characters. A longer one is the first story of a table without a header.


def with_guessed_columns(rows: list[Row], name: str, options: ReadOptions) -> ReadOptions:
    """A lone column of prose is the text, and a lone column of dates the date, whatever they are called."""
    layouts = [layout_of(tuple(row), options) for row in rows]
    if any(layout.own for layout in layouts):
        return options
    taken = {column for layout in layouts for part in NAMES for column in getattr(layout, part)}
    free = [column for column in dict.fromkeys(column for row in rows for column in row) if column not in taken]
    free = [column for column in free if len(column) <= _LONGEST_HEADING]
    if not (options.text or any(layout.text for layout in layouts)) and (column := _lone(free, rows, _is_prose)):
        options = replace(options, text=column)
        _mention(name, column, "text")
    if not (options.date or any(layout.date or layout.calendar for layout in layouts)):
        column = _lone([column for column in free if not is_about_collecting(column)], rows, _is_date)
        if column and (options.text or any(layout.holds_stories for layout in layouts)):
            options = replace(options, date=column)
            _mention(name, column, "date")
    return options


def _lone(columns: list[str], rows: list[Row], fits: Callable[[str], bool]) -> str | None:
    """The only column that mostly holds such values."""

    def mostly(column: str) -> bool:
        values = [row[column] for row in rows if row.get(column)]
        return 2 * sum(isinstance(value, str) and fits(value) for value in values) > len(values)

    found = list(filter(mostly, columns))
    return found[0] if len(found) == 1 else None


def _is_prose(value: str) -> bool:
    """Lists of tags or names have a separator for every few words."""
    words = value.count(" ") + 1 + len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]", value[:200])) // 2
    return words >= _PROSE_WORDS and words > 4 * len(re.findall("[,;|]", value))


def _is_date(value: str) -> bool:
    return is_date(value.replace("T", " ", 1) if value[:4].isdigit() else value)


def _mention(name: str, column: str, part: str) -> None:
    logging.getLogger("storygraph").warning(f"Took {column!r} for the {part} in {name}. --{part}-column names another.")
