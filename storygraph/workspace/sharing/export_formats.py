"""CSV and JSON Lines, in which users' text stays text."""

import codecs
import csv
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, BinaryIO

from storygraph.model.printable import printable

Record = Mapping[str, Any]
FORMULA_STARTS = tuple("=+-@＝＋－＠")
EXCEL_CELL = 32_767  # UTF-16 units


def write_jsonl(stream: BinaryIO, records: Iterable[Record]) -> None:
    """As `--json` prints: ASCII, so no character is lost or acts on a terminal."""
    as_json = json.JSONEncoder(default=datetime.isoformat).encode
    stream.writelines(f"{as_json(record)}\n".encode() for record in records)


def write_csv(stream: BinaryIO, columns: Sequence[str], records: Iterable[Record], *, for_excel: bool) -> None:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    text = codecs.getwriter("utf-8-sig" if for_excel else "utf-8")(stream)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    too_long = 0
    for record in records:
        writer.writerow(cells := [_cell(record.get(column)) for column in columns])
        too_long += sum(map(_is_too_long, cells))
    if too_long:
        logging.getLogger("storygraph").warning(
            f"Cells with more than Excel's {EXCEL_CELL:,} characters: {too_long:,}. The file has them whole, but Excel "
            "will cut them or spill them into other rows. Read it with another program, or export JSON Lines."
        )


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    text = printable(value.isoformat() if isinstance(value, datetime) else value)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def _is_too_long(cell: object) -> bool:
    """A character takes one unit or two."""
    return isinstance(cell, str) and 2 * len(cell) > EXCEL_CELL and len(cell.encode("utf-16-le")) > 2 * EXCEL_CELL
