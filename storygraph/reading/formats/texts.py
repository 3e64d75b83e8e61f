"""Text files: one story, or several that each have their own date."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import PurePath
from typing import IO

from storygraph.errors import InputError
from storygraph.reading.dates import is_date
from storygraph.reading.decoding import decoded
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows

_LABEL = re.compile(r"(?i)(title|headline|date|published|source|publication|url|link|id|author|byline|tags):\s*(.*)")
_ONCE = r"(?i)(title|headline|date|published|byline|length|document(?= \d+ \w+ \d+$))(?::| \d+ \w+ \d+$)"
_LIST = 5  # where fewer than one line in so many ends a sentence or carries one on, the lines are headlines
_DIVIDER = r"(?mi)^[ \t]*(?:([-=_*#~])(?: ?\1){2,}|(?:document|article|story|item) #?\d+(?: of \d+)?[:.]?)[ \t]*$|\f"
_HEAVY_DIVIDER = _DIVIDER.replace("{2,}", "{7,}")  # a short rule may part the sections of one article


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    text = decoded(stream, options).strip()
    opener = _LABEL.match(text)
    for divider in (_DIVIDER, rf"(?m)^(?={opener[1]}:)()" if opener else r"(?m)^(?=# )()"):
        stories = [_story(piece.strip(), PurePath()) for piece in re.split(divider, text)[::2] if piece.strip()]
        if len(stories) > 1 and all(story["text"] and story.keys() & {"date", "published"} for story in stories):
            return ((f"document {number}", story) for number, story in enumerate(stories, 1))
    if options.format is None:
        require_one_document(text, name)
    return iter([("", _story(text, PurePath(name)))])


def require_one_document(text: str, name: str, is_page: bool = False) -> None:
    """What an article has once, such as a labelled headline or a date on a line of its own, must not recur."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    labels = Counter(found[1].lower() for line in lines if (found := re.match(_ONCE, line)))
    # An article may have a second date beside its first, or at its end, but then no sentence follows one of them.
    dated = [at for at, line in enumerate(lines) if is_date(line)]
    with_text = sum(any(map(_ends_a_sentence, lines[at:end])) for at, end in pairwise([*dated, len(lines)]))
    parts = [_story(part.strip(), PurePath()) for part in re.split(_HEAVY_DIVIDER, text)[::2] if part.strip()]
    is_divided = len(parts) > 1 and all(part.get("title") and part["text"] for part in parts)
    is_list = not is_page and len(lines) >= _LIST * (
        1 + sum(_ends_a_sentence(line) or line[0].islower() for line in lines)
    )
    if max(labels.values(), default=0) > 1 or with_text > 1 or is_divided or (is_list and not dated):
        raise InputError(
            f"{name} seems to hold several documents, in a layout that storygraph does not know. Convert it to CSV, "
            "or split it into one file for each. If it is one story, pass --format text or --format html."
        )


def _ends_a_sentence(line: str) -> bool:
    return line.rstrip("\"'”’»)").endswith((".", "。", "।")) or len(line) > 200


def _story(text: str, path: PurePath) -> Row:
    """Labelled lines or front matter, a headline, perhaps a date on a line of its own, then the text."""
    row: Row = {}
    lines = text.split("\n")
    fences = [at for at, line in enumerate(lines[:50]) if line.rstrip() == "---"]
    if len(fences) > 1 and fences[0] == 0:
        end = fences[1]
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
