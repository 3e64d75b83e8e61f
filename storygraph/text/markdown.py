"""Markdown in which users' text stays text, with numbered sources."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from storygraph.model.printable import printable

_MARKUP = re.compile(r"([\\`*_\[\]<>&|~#!$@])|(:)(?=//)|(?<=www)(\.)")


def escaped(text: str) -> str:
    """Users' text on one line, with nothing left that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


class Source(NamedTuple):
    id: str
    title: str
    outlet: str | None
    day: str
    url: str | None


class Sources:
    """The stories that a document cites, numbered in the order given."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.id: source for source in sources}
        self._numbers = {story_id: number for number, story_id in enumerate(self._sources, 1)}

    def cite(self, story_id: str) -> str:
        return f"\\[{self._numbers[story_id]}\\]"

    def section(self) -> str:
        listed = [f"{number}. {_citation(source)}" for number, source in enumerate(self._sources.values(), 1)]
        return "## Sources\n\n" + "\n".join(listed)


def _citation(source: Source) -> str:
    parts = [f"“{escaped(source.title)}”", escaped(source.outlet or ""), source.day, f"story {escaped(source.id)}"]
    if source.url:
        is_web = source.url.lower().startswith(("http://", "https://"))
        parts.append(f"<{quote(source.url, safe='%/:=&?~#+!$,;@()*')}>" if is_web else escaped(source.url))
    return ", ".join(filter(None, parts))
