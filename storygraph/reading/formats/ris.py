"""RIS, as Zotero, EndNote and library databases write it."""

import re
from typing import IO, Any

import rispy

from storygraph.reading.decoding import decoded
from storygraph.reading.options import ReadOptions
from storygraph.reading.sniffing import RIS_DASH
from storygraph.reading.values import Row, Rows, as_row

_TAG = "[A-Z][A-Z0-9]"
_PARTS = {
    "title": ("title", "primary_title"),
    "text": ("abstract", "notes_abstract"),
    "source": ("secondary_title", "alternate_title3", "journal_name", "alternate_title2"),
}


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    pieces = re.split(r"(?m)^(?=TY  - )|(?<=^ER  - )", _with_standard_tags(decoded(stream, options)))
    for number, record in enumerate((piece for piece in pieces if re.search(rf"(?m)^{_TAG}  - ", piece)), 1):
        entries = rispy.loads(record)
        row = as_row(_story(entries[0])) if entries else ValueError("the record lacks its TY or its ER line")
        yield f"record {number}", row


def _with_standard_tags(text: str) -> str:
    """Word processors and web pages turn a tag's hyphen into a dash, and change the spaces around it."""
    # "EU - " may open a line of an abstract, so one space counts only in a file whose tags have lost the other.
    spaces = "[ \t]+" if re.search(rf"(?m)^[ \t]*TY {RIS_DASH}", text) else "(?:[ \t]{2,}|\t)"
    return re.sub(rf"(?m)^[ \t]*({_TAG}){spaces}{RIS_DASH}[ \t]*", r"\1  - ", text)


def _story(entry: dict[str, Any]) -> Row:
    row = {part: next((entry.pop(tag) for tag in tags if entry.get(tag)), None) for part, tags in _PARTS.items()}
    dates = [entry.pop(tag, "") for tag in ("date", "publication_year", "year")]
    whole = re.search(r"\d{4}/\d\d?/\d\d?", " ".join(dates))  # a slash and a remark may follow
    day = dates[0] if re.search(r"\d{4}", dates[0]) else " ".join(dates).strip()
    return {**entry, **row, "date": whole[0] if whole else day, "url": next(iter(entry.pop("urls", ())), None)}
