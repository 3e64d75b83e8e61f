"""Text files: a Nexis or ProQuest export, or one story."""

import re
from pathlib import PurePath
from typing import IO

from storygraph.errors import InputError
from storygraph.reading.dates import is_date
from storygraph.reading.formats import nexis, proquest
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows

_LABEL = re.compile(r"(?i)(title|headline|date|published|source|publication|url|link|id|author|byline|tags):\s*(.*)")


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    from storygraph.reading.decoding import decoded

    return rows_in_text(decoded(stream, options), name)


def rows_in_text(text: str, name: str) -> Rows:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").strip("\ufeff \t\n")
    if nexis.recognises(text):
        return nexis.rows(text)
    if re.search(r"(?m)^ *\d+ of \d+ DOCUMENTS$", text):
        raise InputError(f"{name} is in LexisNexis's former layout, which cannot be read. Export it from Nexis Uni.")
    if proquest.recognises(text):
        return proquest.rows(text)
    return iter([("", _story(text, PurePath(name)))])


def _story(text: str, path: PurePath) -> Row:
    """Labelled lines or front matter, a headline, perhaps a date on a line of its own, then the text."""
    row: Row = {}
    lines = text.split("\n")
    if lines[0] == "---" and "---" in lines[1:50]:
        end = lines.index("---", 1)
        pairs = (line.partition(":") for line in lines[1:end])
        row = {label.strip().lower(): value.strip(" \"'") for label, colon, value in pairs if colon}
        lines = lines[end + 1 :]
    start = 0
    for start, line in enumerate(map(str.strip, [*lines[:30], ""])):
        if not line and start < len(lines):
            continue
        if (labelled := _LABEL.fullmatch(line)) and labelled[1].lower() not in row and _fits(*labelled.groups()):
            row[labelled[1].lower()] = labelled[2]
        elif is_date(line) and not row.keys() & {"date", "published"}:
            row["date"] = line
        elif _is_headline(line, lines[start + 1 :]) and not row.keys() & {"title", "headline"}:
            row["title"] = line.lstrip("# ")
        else:
            break
    dated = re.search(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(0[1-9]|1[0-2])\2([0-2]\d|3[01])(?!\d)", path.name)
    if dated and not row.keys() & {"date", "published"}:
        row["date"] = f"{dated[1]}-{dated[3]}-{dated[4]}"
    return {"id": path.stem if text and path.suffix else None, **row, "text": "\n".join(lines[start:])}


def _fits(label: str, value: str) -> bool:
    """A headline may itself begin `Source: ...`, but outlets have short names."""
    return label.lower() != "source" or len(value.split()) <= 5


def _is_headline(line: str, below: list[str]) -> bool:
    if not any(below) or below[0][:1].islower():  # the whole text, or a sentence that runs on
        return False
    return 0 < len(line) <= 200 and not line.endswith((",", ";")) and (len(line) <= 120 or not line.endswith("."))
