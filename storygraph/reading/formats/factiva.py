"""Factiva's HTML exports, with field codes (`HD`, `PD`, `LP`) or without."""

import re
from typing import Any

from storygraph.reading.dates import is_date
from storygraph.reading.values import Row, Rows

_ARTICLES = "//div[re:test(@class, '^article [a-z]+Article$')]"
_NAMESPACES = {"re": "http://exslt.org/regular-expressions"}
_CODES = {"BY": "author", "SE": "section", "LA": "language", "CO": "companies", "NS": "subjects", "RE": "regions"}


def articles_in(page: Any) -> list[Any]:
    return page.xpath(_ARTICLES, namespaces=_NAMESPACES)


def rows(articles: list[Any]) -> Rows:
    for number, article in enumerate(articles, 1):
        cells = (row.findall("td") for row in article.iter("tr"))
        fields = {_text(pair[0]): pair[1] for pair in cells if len(pair) == 2}
        yield f"article {number}", _coded(fields) if "HD" in fields or "PD" in fields else _uncoded(article)


def _coded(fields: dict[str, Any]) -> Row:
    values = {code: _text(cell) for code, cell in fields.items() if code not in ("LP", "TD")}
    paragraphs = [
        part for code in ("LP", "TD") if code in fields for part in fields[code].xpath(".//p|.//pre") or [fields[code]]
    ]
    return {
        "id": values.get("AN", "").rpartition(" ")[2],
        "title": values.get("HD"),
        "text": "\n\n".join(filter(None, map(_text, paragraphs))),
        "published": f"{values.get('PD', '')} {values.get('ET', '')}",
        "source": values.get("SN"),
        **{label: values.get(code) for code, label in _CODES.items()},
    }


def _uncoded(article: Any) -> Row | ValueError:
    """Lines without labels: headline, perhaps the author, word count, date, perhaps the time, outlet."""
    lines = [_text(line) for line in article.findall("div")]
    at = next((at for at, line in enumerate(lines) if is_date(line)), None)
    if at is None:
        return ValueError("no publication date under the headline")
    day, *rest = [*lines[at:], "", ""]
    clock = rest.pop(0) if re.match(r"\d\d?:\d\d", rest[0]) else ""
    accession = re.search(r"(?:Document|Dokument|Documento) (\w{20,30})$", _text(article))
    return {
        "id": accession and accession[1],
        "title": " ".join(map(_text, article.xpath(".//*[contains(@class, 'Headline')]")[:1])),
        "text": "\n\n".join(map(_text, article.xpath(".//*[contains(@class, 'articleParagraph')]"))),
        "published": f"{day} {clock}",
        "source": rest[0],
    }


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())
