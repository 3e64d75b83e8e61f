"""ProQuest's text and HTML exports: each record is a headline and then `Label: value` paragraphs."""

import re
from typing import IO

from storygraph.reading.decoding import decoded
from storygraph.reading.markup import html_to_text
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows

_RULE = re.compile(r"(?m)^_{40,}[ \t]*$")
# A closed list, because a paragraph of the story may itself begin with a word and a colon.
_LABELS = """Author|Publication info|Abstract(?: \\(summary\\))?|Links|Full text|Subject|Location|People
|Ethnicity|Company / organization|Business indexing term|Identifier / keyword|Title|Publication title|Volume|Issue
|Pages|First page|Number of pages|Publication year|Publication date|Year|Section|Dateline|Column|Publisher
|Credit|URL|Place of publication|Country of publication|Publication subject|ISSN|e-ISSN|CODEN|Source type
|Language of publication|Document type|Document feature|DOI|Accession number|ProQuest document ID|Document URL|Copyright
|Last updated|Database""".replace("\n", "")
_FIELD = re.compile(rf"(?m)(?:\A|\n\n|^(?=Title:|Publication |ProQuest |Document |Full text:))({_LABELS}): ?")


def text_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    return _rows([_FIELD.split(record) for record in _RULE.split(decoded(stream, options))])


def html_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    from storygraph.reading.formats.trees import html_of, source_of, tree_of

    marks = "//*[starts-with(text(), 'Publication info:') or starts-with(text(), 'ProQuest document ID:')]"
    records = tree_of(html_of(stream, options), name).xpath(f"{marks}/ancestor::*[self::div or self::body][1]")
    label = rf"<(?:strong|b)\b[^>]*>({_LABELS}):\s*</(?:strong|b)>"
    return _rows([list(map(html_to_text, re.split(label, source_of(record)))) for record in records])


def _rows(pieces: list[list[str]]) -> Rows:
    """Each record is what stands before its first label, and then labels and values in turn."""
    records = [parts for parts in pieces if {"Title", "Full text", "Publication info"} & {*parts[1::2]}]
    for number, (opening, *parts) in enumerate(records, 1):
        if parts[::2].count("ProQuest document ID") > 1:
            yield f"record {number}", ValueError("several documents with nothing between them")
        else:
            yield f"record {number}", _story(opening, dict(zip(parts[::2], map(str.strip, parts[1::2]))))


def _story(opening: str, fields: dict[str, str]) -> Row:
    citation = fields.pop("Publication info", "")
    cited = re.search(r"\d\d? [^\W\d]{3,9}\.? \d{4}", citation)
    text = fields.pop("Full text", "")
    return {
        "id": fields.pop("ProQuest document ID", None),
        "title": fields.pop("Title", None)
        or re.sub(r"^Document \d+ of \d+", "", opening.strip()).strip().partition("\n")[0],
        "text": "" if text == "Not available." else text,
        "published": fields.pop("Publication date", None) or (cited and cited[0]),
        "source_name": (fields.pop("Publication title", None) or citation).partition(";")[0].strip(),
        # The query of this address names the subscriber's account, and differs from one library to the next.
        "url": fields.pop("Document URL", "").partition("?")[0],
        **{label: value for label, value in fields.items() if label != "Links"},
    }
