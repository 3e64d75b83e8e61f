"""LexisNexis's exports from before Nexis Uni, as text or HTML.

Each document is a run of blocks: `1 of 9 DOCUMENTS`, outlet, date, headline, `LABEL: value`s, the text, more labels.
"""

import re
from typing import IO

from storygraph.reading.dates import date_within
from storygraph.reading.decoding import decoded
from storygraph.reading.options import ReadOptions
from storygraph.reading.sniffing import LEXISNEXIS_COUNTER
from storygraph.reading.values import Row, Rows

# Closed lists, because a text may itself begin "WASHINGTON:" and a transcript is full of speakers.
_ABOVE = """HEADLINE BYLINE SECTION LENGTH DATELINE HIGHLIGHT SOURCE SERIES NAME ANCHORS REPORTERS GUESTS BODY AUTEUR
    RUBRIQUE LONGUEUR ORIGINE-DEPECHE ENCART AUTOR RUBRIK LÄNGE SECCIÓN LONGITUD SEZIONE LUNGHEZZA"""
_LOADED = "LOAD-DATE DATE-CHARGEMENT UPDATE"
_BELOW = f"""{_LOADED} LANGUAGE GRAPHIC PUBLICATION-TYPE DOCUMENT-TYPE JOURNAL-CODE PUB-TYPE TYPE CORRECTION
    CORRECTION-DATE URL NOTES SUBJECT ORGANIZATION COMPANY PERSON GEOGRAPHIC COUNTRY STATE CITY INDUSTRY TICKER LANGUE
    GRAPHIQUE TYPE-PUBLICATION SPRACHE GRAFIK ZEITUNGS-CODE"""
_CENTRED = " " * 8


def text_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    return _rows([block.strip("\n") for block in re.split(r"\n[ \t]*\n", decoded(stream, options))])


def html_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    from storygraph.reading.formats.trees import html_of, paragraphs_of, tree_of

    page = tree_of(html_of(stream, options), name)
    return _rows([paragraphs_of(block) for block in page.xpath("//div[not(.//div)]|//table[not(ancestor::div)]")])


def _rows(blocks: list[str]) -> Rows:
    documents: list[list[str]] = [[]]  # the first is the cover page
    for block in blocks:
        before, *after = re.split(rf"(?m)^\s*{LEXISNEXIS_COUNTER}[ \t]*$", block)
        documents[-1].append(before)
        documents += ([start] for start in after)
    if len(documents) == 1:
        yield "", ValueError("a LexisNexis export, but its documents are not numbered")
    for number, document in enumerate(documents[1:], 1):
        yield f"document {number}", _story([block for block in document if block.strip()])


def _story(blocks: list[str]) -> Row | ValueError:
    dates = ((at, date_within(block.strip().partition("\n")[0])) for at, block in enumerate(blocks[:6]))
    dated, published = next(((at, found) for at, found in dates if found), (0, None))
    if not published:
        return ValueError("no publication date above the headline")
    outlets = [block for block in blocks[:dated] if not _is_copyright(block)]
    rest = blocks[dated + 1 :]
    while rest and rest[0].startswith(_CENTRED) and len(rest) > 1 and not _label(rest[1], _ABOVE):
        del rest[0]  # the edition
    while rest and _is_copyright(rest[-1]):
        del rest[-1]

    labelled = next((at for at, block in enumerate(rest[:4]) if _label(block, _ABOVE)), int(len(rest) > 1))
    start = next((at for at in range(labelled, len(rest)) if not _label(rest[at], _ABOVE)), len(rest))
    ends = [
        at for labels in (_LOADED, _BELOW) for at in range(len(rest) - 1, start - 1, -1) if _label(rest[at], labels)
    ]
    end = ends[0] if ends else len(rest)
    while end > start and (_label(rest[end - 1], _BELOW) or _label(rest[end - 2], "CORRECTION GRAPHIC")):
        end -= 1

    fields: Row = {}
    label = ""
    for block in rest[labelled:start] + rest[end:]:
        label = _label(block, f"{_ABOVE} {_BELOW}") or label
        fields[label.lower()] = f"{fields.get(label.lower(), '')}\n{block.strip().removeprefix(f'{label}:')}".strip()
    return {
        "title": " ".join(rest[:labelled]) or fields.pop("headline", ""),
        "text": "\n\n".join(block.strip() for block in [fields.pop("body", ""), *rest[start:end]]),
        "published": published,
        "source_name": outlets[0].strip().partition("\n")[0] if outlets else None,
        **fields,
    }


def _label(block: str, labels: str) -> str:
    label, colon, _ = block.lstrip()[:30].partition(":")
    return label if colon and label in labels.split() else ""


def _is_copyright(block: str) -> bool:
    return len(block) < 400 and bool(re.match(r"(?i)\s*(copyright\b|©|\(c\)|all rights reserved)", block))
