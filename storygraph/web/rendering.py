"""The templates, and the few functions that they word things with."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from storygraph.model.printable import printable
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys
from storygraph.web import charts


def render(template: str, *, standalone: bool = False, **values: Any) -> str:
    """A `standalone` page is a report: it has no links into the explorer and no controls."""
    return _environment(standalone).get_template(f"{template}.html").render(values)


def href(path: str, query: dict[str, Any] | None = None, **changes: Any) -> str:
    """An address in the explorer. Empty values are left out, and a list repeats its name."""
    values = {name: value for name, value in {**(query or {}), **changes}.items() if value}
    return f"{path}?{urlencode(values, doseq=True)}" if values else path


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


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


def gap(earlier: str | None, later: str | None) -> str:
    if not (earlier and later):
        return ""
    days = (datetime.fromisoformat(later).date() - datetime.fromisoformat(earlier).date()).days
    return f"{counted(abs(days), 'day')} {'later' if days > 0 else 'earlier'}" if days else "The same day"


def excerpt(text: str, most: int = 220) -> str:
    text = " ".join(text[: 4 * most].split())
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0].rstrip(".,;:") + "…"


def paragraphs(text: str) -> list[str]:
    """Wire copy wraps its lines, and marks a paragraph by a blank or indented line. Other text has one to a line."""
    parts = re.split(r"\n\s+", text.strip())
    return [part for part in (parts if len(parts) > 1 else text.splitlines()) if part.strip()]


def marked(text: str, words: Sequence[str], language_name: str) -> list[tuple[str, bool]]:
    """A text in pieces, each with whether it is a form of one of the words."""
    pieces, tongue = [piece for piece in re.split(r"(\w+(?:\.\w+)*)", text) if piece], language(language_name)
    wanted = set(term_keys(words, tongue).tolist())
    return [(piece, key in wanted) for piece, key in zip(pieces, term_keys(pieces, tongue).tolist())]


def is_web_address(url: str | None) -> bool:
    """Only these become links: any other scheme could run a script or open a program."""
    return bool(url and re.match(r"https?://[^\s/]", url, re.IGNORECASE | re.ASCII))


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment(standalone: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("storygraph.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = href, counted, when, span, gap, excerpt, paragraphs, marked, is_web_address
    environment.globals |= {helper.__name__: helper for helper in (*helpers, charts.route, charts.activations)}
    environment.globals["standalone"] = standalone
    environment.filters["thousands"] = "{:,}".format
    return environment
