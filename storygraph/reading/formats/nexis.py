"""Nexis Uni exports: headline, outlet, date, labelled lines, `Body`, the text, more labels, `End of Document`."""

import re
from typing import IO

from storygraph.reading.dates import date_within
from storygraph.reading.decoding import decoded
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows

_END = re.compile(r"(?m)^[ \t]*End of Document[ \t]*$")
_LABEL = re.compile(r"([A-Z][\w -]{1,24}):\s*(.*)")
_AFTER_THE_TEXT = re.compile(r"Load-Date:|(Classification|Graphic)$")


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    text = decoded(stream, options)
    # Where the closing line is translated, a document ends with its load date.
    documents = _END.split(text) if _END.search(text) else re.split(r"(?m)^Load-Date:.*", text)[:-1]
    if not documents and not re.search(r"(?m)^Documents? \(\d+\)", text):  # else it is only the list of contents
        documents = [text]
    for number, document in enumerate(documents, 1):
        if lines := [line.strip() for line in document.split("\n") if line.strip()]:
            yield f"document {number}", _story(lines)


def _story(lines: list[str]) -> Row | ValueError:
    body = lines.index("Body") if "Body" in lines else len(lines)
    # The first story follows the cover page, so everything is found from the copyright line upwards.
    notices = [at for at in range(body) if re.match(r"(?i)copyright\b|©|\(c\)", lines[at])]
    dated = [(at, found) for at in range(2, notices[-1] if notices else body) if (found := _date_in(lines[at]))]
    if not dated:
        return ValueError("no publication date under the headline")
    at, published = dated[-1]
    end = next((at for at in range(body, len(lines)) if _AFTER_THE_TEXT.match(lines[at])), len(lines))
    labelled = filter(None, map(_LABEL.fullmatch, lines[at + 1 : body] + lines[end:]))
    return {
        **{found[1].lower(): found[2] for found in labelled},
        "title": lines[at - 2],
        "source_name": lines[at - 1],
        "published": published,
        "text": "\n\n".join(lines[body + 1 : end]),
    }


def _date_in(line: str) -> str | None:
    return date_within(line.removesuffix("Correction Appended"))
