"""RIS, as Zotero, EndNote and library databases write it."""

import re
from typing import IO, Any

import rispy

from storygraph.reading.decoding import decoded
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows, as_row

_PARTS = {
    "title": ("title", "primary_title"),
    "text": ("abstract", "notes_abstract"),
    "source": ("secondary_title", "alternate_title3", "journal_name", "alternate_title2"),
}


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    records = re.split(r"(?m)^(?=TY  - )", decoded(stream, options))[1:]
    for number, record in enumerate(records, 1):
        entries = rispy.loads(record)
        yield f"record {number}", as_row(_story(entries[0])) if entries else ValueError("the record has no ER line")


def _story(entry: dict[str, Any]) -> Row:
    row = {part: next((entry.pop(tag) for tag in tags if entry.get(tag)), None) for part, tags in _PARTS.items()}
    dates = [entry.pop(tag, "") for tag in ("date", "publication_year", "year")]
    whole = re.search(r"\d{4}/\d\d?/\d\d?", " ".join(dates))  # a slash and a remark may follow
    day = dates[0] if re.search(r"\d{4}", dates[0]) else " ".join(dates).strip()
    return {**entry, **row, "date": whole[0] if whole else day, "url": next(iter(entry.pop("urls", ())), None)}
