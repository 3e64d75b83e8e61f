"""ProQuest text exports: records between rules, each a headline and then `Label: value` paragraphs."""

import re

from storygraph.reading.values import Row, Rows

_RULE = re.compile(r"(?m)^_{40,}[ \t]*$")
# A closed list, because a paragraph of the story may itself begin with a word and a colon.
_LABELS = """Author|Publication info|Abstract(?: \\(summary\\))?|Links|Full text|Subject|Location|People
|Ethnicity|Company / organization|Business indexing term|Identifier / keyword|Title|Publication title|Volume|Issue
|Pages|First page|Number of pages|Publication year|Publication date|Year|Section|Dateline|Column|Publisher
|Credit|URL|Place of publication|Country of publication|Publication subject|ISSN|e-ISSN|CODEN|Source type
|Language of publication|Document type|Document feature|DOI|Accession number|ProQuest document ID|Document URL|Copyright
|Last updated|Database"""
_FIELD = re.compile(
    rf"(?m)(?:\A|\n\n|^(?=Title:|Publication |ProQuest |Document |Full text:))({_LABELS.replace(chr(10), '')}): ?"
)


def recognises(text: str) -> bool:
    return bool(_RULE.search(text) and re.search(r"(?m)^(ProQuest document ID|Publication (info|title)):", text))


def rows(text: str) -> Rows:
    records = [
        parts
        for parts in map(_FIELD.split, _RULE.split(text))
        if {"Title", "Full text", "Publication info"} & {*parts[1::2]}
    ]
    for number, (opening, *parts) in enumerate(records, 1):
        yield (
            f"record {number}",
            _story(opening, {label: value.strip() for label, value in zip(parts[::2], parts[1::2])}),
        )


def _story(opening: str, fields: dict[str, str]) -> Row:
    citation = fields.pop("Publication info", "")
    cited = re.search(r"\d\d? [^\W\d]{3,9}\.? \d{4}", citation)
    text = fields.pop("Full text", "")
    return {
        "id": fields.pop("ProQuest document ID", None),
        "title": fields.pop("Title", None) or opening.strip().partition("\n")[0],
        "text": "" if text == "Not available." else text,
        "published": fields.pop("Publication date", None) or (cited and cited[0]),
        "source_name": (fields.pop("Publication title", None) or citation).partition(";")[0].strip(),
        # The query of this address names the subscriber's account, and differs from one library to the next.
        "url": fields.pop("Document URL", "").partition("?")[0],
        **{label: value for label, value in fields.items() if label != "Links"},
    }
