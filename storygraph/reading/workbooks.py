"""Excel and OpenDocument workbooks: every sheet that holds stories."""

from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from storygraph.errors import InputError
from storygraph.reading.options import ReadOptions
from storygraph.reading.tables import HEADER_WITHIN, header_score, table_rows
from storygraph.reading.values import Rows, json_value


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    try:
        with CalamineWorkbook.from_filelike(stream) as book:
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = {title: book.get_sheet_by_name(title).to_python(skip_empty_area=False) for title in visible}
    except CalamineError as fault:
        raise InputError(f"{name} cannot be read as a workbook: {fault}. Save it again as .xlsx or .csv.") from None

    scores = {title: _score(grid, options) for title, grid in sheets.items()}
    # A cover sheet may well have one cell that says "Title" or "Description".
    needed = min(2, max(scores.values(), default=0))
    for title, grid in sheets.items():
        if scores[title] >= needed:
            places = (f"sheet {title}, row {number}" for number in range(1, len(grid) + 1))
            yield from table_rows(zip(places, map(json_value, grid)), options)


def _score(grid: list[list[Any]], options: ReadOptions) -> int:
    return max((header_score(cells, options) for cells in grid[:HEADER_WITHIN]), default=0)
