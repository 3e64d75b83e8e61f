"""RSS and Atom. Dates are taken as written, because feedparser reads zones that it does not know as UTC."""

import io
import logging
import re
from collections import Counter
from datetime import UTC
from typing import IO, Any

import feedparser

from storygraph.errors import InputError
from storygraph.reading.addresses import resolved
from storygraph.reading.dates import DateReader
from storygraph.reading.markup import plain_text
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import GUID_SCOPE, Row, Rows, as_row
from storygraph.reading.zones import zone_named

_END = re.compile(rb"(?i)</(\w+:)?(rss|feed|rdf)\s*>")


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    # feedparser would file a picture's description with the story's content.
    data = re.sub(rb"(?<=[</]media:)description\b", b"legend", stream.read())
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
    uses, undated = Counter(entry.get("id") for entry in entries), []
    for number, entry in enumerate(entries, 1):
        row = _row(dict(entry), dict(parsed.feed), options)
        if uses[row["id"]] > 1 or not row["id"]:  # a guid that two items share at once stands for neither
            del row[GUID_SCOPE]
        if fault := _fault_in(row, "published", options):
            # Nobody can mend another's feed, and the item may be gone from it tomorrow.
            row["as_written"] = row["published"]
            row["published"] = None if _fault_in(row, "updated", options) else row["updated"]
            undated += [] if row["published"] else [fault]
        yield f"item {number}", as_row(row)
    if undated:
        logging.getLogger("storygraph").warning(
            f"Items of {name} that are kept undated: {len(undated)} ({undated[0]})."
        )
    if cut:
        yield f"item {len(entries) + 1}", ValueError("the feed breaks off here")


def _fault_in(row: Row, date: str, options: ReadOptions) -> str | None:
    """Why the date under this name cannot be read, if it cannot."""
    prose = plain_text(row["text"] or "") or plain_text(row["title"] or "")
    try:
        DateReader().read(row[date] or "", zone_named(options.timezone) or UTC, prose)
    except ValueError as fault:
        return str(fault)
    return None


def _row(entry: dict[str, Any], feed: dict[str, Any], options: ReadOptions) -> Row:
    bodies = [content.get("value") or "" for content in entry.get("content", ())]
    text = max([*bodies, entry.get("summary") or ""], key=len) or entry.get("media_legend")
    link = entry.get("link") or ""
    if link == entry.get("id") and not link.startswith(("http", "/")):
        link = ""  # feedparser takes any guid for an address
    return {
        "id": entry.get("id"),
        "title": entry.get("title"),
        "text": text,
        "published": entry.get("published") or entry.get("created") or entry.get("updated"),
        "source": entry.get("source", {}).get("title") or feed.get("title"),
        "url": entry.get("feedburner_origlink") or resolved(link, options.address or feed.get("link")),
        "author": entry.get("author"),
        "tags": [tag["term"] for tag in entry.get("tags", ())] or None,
        "updated": entry.get("updated") if entry.get("published") else None,
        "language": entry.get("language") or feed.get("language"),
        GUID_SCOPE: feed.get("link") or feed.get("id") or feed.get("title") or options.address,
    }
