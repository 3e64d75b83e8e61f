"""RSS and Atom. Dates are taken as written, because feedparser reads zones that it does not know as UTC."""

import io
import re
from typing import IO, Any
from urllib.parse import urljoin

import feedparser

from storygraph.errors import InputError
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows, as_row

_END = re.compile(rb"(?i)</(\w+:)?(rss|feed|rdf)\s*>")


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    data = stream.read()
    headers = {"content-type": f"application/xml; charset={options.encoding}"} if options.encoding else {}
    try:
        # A stream, since feedparser would take bytes for the name of a file to open.
        parsed = feedparser.parse(
            io.BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, LookupError, OverflowError, RecursionError):
        raise InputError(f"{name} is too badly damaged to be read as a feed.") from None
    if not parsed.get("version") and not parsed.entries:
        raise InputError(f"{name} is not an RSS or Atom feed. Other kinds of XML have to be converted to CSV or JSON.")
    entries = parsed.entries
    cut = parsed.bozo and not _END.search(data[-4096:].replace(b"\0", b""))
    if cut:  # the last entry may be half there
        entries = entries[: len(re.findall(rb"(?i)</(?:item|entry)\s*>", data.replace(b"\0", b"")))]
    for number, entry in enumerate(entries, 1):
        yield f"item {number}", as_row(_row(dict(entry), parsed.feed.get("title"), name))
    if cut:
        yield f"item {len(entries) + 1}", ValueError("the feed breaks off here")


def _row(entry: dict[str, Any], feed_title: str | None, name: str) -> Row:
    bodies = [content.get("value") or "" for content in entry.get("content", ())]
    summary = entry.get("summary") or ""
    text = max([*bodies, summary], key=len)
    link = entry.get("link") or ""
    if entry.get("guidislink") and not link.startswith("http"):
        link = ""  # feedparser takes any guid for an address
    elif link and name.startswith(("http://", "https://")):
        link = urljoin(name, link)
    return {
        "id": entry.get("id"),
        "title": entry.get("title"),
        "text": text,
        "published": entry.get("published") or entry.get("created") or entry.get("updated"),
        "source": entry.get("source", {}).get("title") or feed_title,
        "url": entry.get("feedburner_origlink") or link,
        "author": entry.get("author"),
        "tags": [tag["term"] for tag in entry.get("tags", ())] or None,
        "updated": entry.get("updated") if entry.get("published") else None,
    }
