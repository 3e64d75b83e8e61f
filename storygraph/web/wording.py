"""The few functions that the templates word things with."""

import re
from datetime import date, datetime
from typing import Any
from urllib.parse import urlencode
from zlib import crc32

from storygraph.model.plurals import counted
from storygraph.model.story import Story
from storygraph.text.sentences import best_sentence


def href(path: str, query: dict[str, Any] | None = None, **changes: Any) -> str:
    """An address in the explorer. Empty values are left out, and a list repeats its name."""
    values = {name: value for name, value in {**(query or {}), **changes}.items() if value}
    return f"{path}?{urlencode(values, doseq=True)}" if values else path


def anchor(story_id: str) -> str:
    """A name for a story's place on a page, whatever characters its id has."""
    return f"story-{crc32(story_id.encode()):08x}"


def when(moment: date | str | None, day_only: bool = True) -> str:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    if not moment:
        return "undated"
    return f"{moment.day} {moment:%b} {moment.year}" + ("" if day_only else f", {moment:%H:%M} UTC")


def span(start: date | str | None, end: date | str | None) -> str:
    """Such as "3 – 9 Mar 2024": what both ends share is said once."""
    first, last = when(start).split(), when(end or start).split()
    while first and last and len(first) <= len(last) and first[-1] == last[len(first) - 1]:
        first.pop()
    return " – ".join(" ".join(part) for part in (first, last) if part)


def period(since: date | None, until: date | None) -> str:
    """A filter's days, of which either end may be open."""
    if since and until:
        return span(since, until)
    return f"since {when(since)}" if since else f"up to {when(until)}" if until else ""


def gap(earlier: str | None, later: str | None) -> str:
    if not (earlier and later):
        return ""
    days = (datetime.fromisoformat(later).date() - datetime.fromisoformat(earlier).date()).days
    return f"{counted(abs(days), 'day')} {'later' if days > 0 else 'earlier'}" if days else "The same day"


def excerpt(text: str, most: int = 220) -> str:
    text = " ".join(text[: 4 * most].split())
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0].rstrip(".,;:") + "…"


def extract(story: Story) -> str:
    """One sentence of a story that stands on its own, and is no caption or credit."""
    return best_sentence(story.text, story.language or "english")


def paragraphs(text: str) -> list[str]:
    """Wire copy wraps its lines, and marks a paragraph by a blank or indented line. Other text has one to a line."""
    parts = re.split(r"\n\s+", text.strip())
    return [part for part in (parts if len(parts) > 1 else text.splitlines()) if part.strip()]


def plain(message: str) -> str:
    """A message without its sentences about commands and their options, which a page has no use for."""
    message = re.sub(r"^--(\w+) must", r"The \1 must", message)
    sentences = re.split(r"(?<=[.?!])\s+", message)
    return " ".join(sentence for sentence in sentences if not re.search(r"`|(?<!\S)--[a-z]", sentence))


def is_web_address(url: str | None) -> bool:
    """Only these become links: any other scheme could run a script or open a program."""
    return bool(url and re.match(r"https?://[^\s/]", url, re.IGNORECASE | re.ASCII))


HELPERS = href, anchor, counted, when, span, gap, excerpt, paragraphs, extract, plain, is_web_address
