"""Excel and OpenDocument workbooks: every sheet that holds stories."""

import re
from datetime import date
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from storygraph.errors import InputError
from storygraph.reading.formats.sheets import without_gaps
from storygraph.reading.formats.tables import HEADER_WITHIN, find_header, table_rows
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows, json_value


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    stream = without_gaps(stream, name)
    try:
        with CalamineWorkbook.from_filelike(stream) as book:
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = {title: _cells(book, title) for title in visible}
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as fault:  # a panic in the library is not even an `Exception`
        raise InputError(f"{name} cannot be read as a workbook: {fault}. Save it again, or as CSV.") from None

    scores = {title: _score(grid, options) for title, grid in sheets.items()}
    # A cover sheet may well have one cell that says "Title" or "Description".
    needed = min(2, max(scores.values(), default=0))
    for title, grid in sheets.items():
        if scores[title] >= needed:
            _require_whole_dates(grid, name, options)
            places = (f"sheet {title}, row {number}" for number in range(1, len(grid) + 1))
            yield from table_rows(zip(places, map(json_value, grid)), options)


def _cells(book: CalamineWorkbook, title: str) -> list[list[Any]]:
    """A cell that is merged downwards, as a date over that day's stories may be, counts for each of its rows."""
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _score(grid: list[list[Any]], options: ReadOptions) -> int:
    return find_header(list(islice(filter(any, grid), HEADER_WITHIN)), options)[1]


def _require_whole_dates(grid: list[list[Any]], name: str, options: ReadOptions) -> None:
    """Excel, opening dates in a foreign order, swaps day and month wherever it can and leaves the rest as text."""
    for column in zip(*grid) if options.date_order is None else ():
        dates = [cell for cell in column if isinstance(cell, date)]
        if any(day.day > 12 for day in dates) or all(day.day == day.month for day in dates):
            continue
        texts = [cell for cell in column if isinstance(cell, str) and re.match(r"\d\d?[-/.]\d\d?[-/.]\d\d", cell)]
        if texts and all(max(map(int, re.findall(r"\d+", text)[:2])) > 12 for text in texts):
            raise InputError(
                f"In {name}, some dates are text ({texts[0]!r}) and all the others have a day of 12 or less, so Excel "
                "may have swapped their day and month. Ingest the original file or, if they are right, pass "
                "--date-order."
            )
