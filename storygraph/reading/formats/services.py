"""JSON whose parts no column name would find: feed readers, Fundus and Zotero. And what a reply says about itself."""

import re
from typing import Any

from storygraph.reading.values import GUID_SCOPE, Row, flatten

_TOTAL = re.compile(r"(?i)(.*\.)?(total(_?(results|articles|hits|count|items)|\.value)?|hits|found|num_?found)")
_NEXT = re.compile(r"(?i)(.*\.)?(next(_?(page|url|cursor|link))?(_?(token|url))?|continuation|has_?more)")
_FAILED = re.compile(
    r"(?i)(response\.|data\.)?(status(_?code)?=(error|fail\w*|[45]\d\d)|(ok|success)=false|(errors?|fault)\b.*)"
)
_EXPLANATION = re.compile(r"(?i)(message|msg|detail|faultstring|description|reason|errors?|title)$")


def translated(record: Row) -> Row | None:
    """The record under the usual names, if it is in one of these layouts."""
    if isinstance(record.get("origin"), dict) and record.keys() & {"alternate", "canonical", "originId", "crawled"}:
        return _reader_item(record)
    if isinstance(record.get("body"), dict) and isinstance(record["body"].get("sections"), list):
        return _fundus_article(record)
    if isinstance(record.get("issued"), dict):
        return _citation(record)
    return None


def _reader_item(item: Row) -> Row:
    """Feedly, Inoreader and the others that follow Google Reader."""
    rest = flatten(item)
    texts = [rest.pop(key, None) for key in ("fullContent", "content.content", "summary.content")]
    links = [link for key in ("canonical", "alternate") for link in _objects(rest.pop(key, None))]
    return {
        **rest,
        "text": next(filter(None, texts), None),
        "source": rest.get("origin.title"),
        "url": rest.get("canonicalUrl") or next((link.get("href") for link in links), None),
        GUID_SCOPE: rest.get("origin.streamId"),
    }


def _fundus_article(article: Row) -> Row:
    body = article["body"]
    parts = [body.get("summary")]
    parts += [section.get(part) for section in _objects(body["sections"]) for part in ("headline", "paragraphs")]
    return {key: value for key, value in article.items() if key not in ("body", "plaintext")} | {"text": parts}


def _citation(item: Row) -> Row:
    """CSL JSON, as Zotero exports it."""
    issued = item["issued"]
    return {**item, "issued": "-".join(re.findall(r"\d+", str(issued.get("date-parts")))[:3]) or issued.get("raw")}


def _objects(value: Any) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def error_in(reply: Row) -> str | None:
    """What a service says went wrong, if the reply has the marks of an error."""
    fields = {key: value for key, value in flatten(reply).items() if value or value is False}
    failed = any(_FAILED.fullmatch(f"{key}={value}"[:100].replace("\n", " ")) for key, value in fields.items())
    if not failed and not (fields and fields.keys() <= {"message", "detail", "code"}):
        return None
    said = [str(value) for key, value in fields.items() if _EXPLANATION.search(key) and isinstance(value, str)]
    return " ".join("; ".join(said or map(str, fields.values())).split())[:300].rstrip(".")


class Paging:
    """What the replies in one file say about the rest of their results."""

    def __init__(self) -> None:
        self._held, self._total, self._goes_on = 0, 0, False

    def note(self, reply: Any, records: list[Any]) -> None:
        if isinstance(reply, dict) and not (len(records) == 1 and records[0] is reply):
            fields = flatten(reply)
            totals = [int(str(n)) for key, n in fields.items() if _TOTAL.fullmatch(key) and str(n).isdecimal()]
            self._held, self._total = self._held + len(records), max([self._total, *totals])
            self._goes_on = any(value for key, value in fields.items() if _NEXT.fullmatch(key))

    def notice(self, name: str) -> str | None:
        if self._total > self._held:
            return f"{name} is only part of a paged reply: it holds {self._held:,} of {self._total:,} results."
        return f"{name} is only part of a paged reply: it names a next page." if self._goes_on else None
