"""What each page shows, for the explorer and for reports. Call these inside a `reading` block.

Lists are counted and charted as arrays, and only one page of them is ever described or fetched.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from storygraph.model.chain import Chain
from storygraph.model.describe import moment
from storygraph.model.views import StoryView
from storygraph.web import charts
from storygraph.workspace.facade import Workspace
from storygraph.workspace.looking import EventOrder

Values = dict[str, Any]
PAGE_SIZE = 25
CHARTED = 40  # events offered to the timeline, which draws those that fit
CANDIDATES = 6


@dataclass(frozen=True)
class Page:
    total: int
    asked: int = 1
    size: int = PAGE_SIZE

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        return min(max(self.asked, 1), self.last)

    @property
    def part(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))


def events(
    graph: Workspace,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
    min_size: int = 1,
    sort: EventOrder = "size",
    page: int = 1,
    size: int = PAGE_SIZE,
) -> Values:
    """The chart has the main events, whatever the order and page of the list."""
    with graph.reading() as snapshot:
        analysis, numbers = snapshot.analysis, graph.event_numbers(words, since, until, min_size)
        main = numbers[:CHARTED]
        if sort != "size":
            numbers = graph.event_numbers(words, since, until, min_size, sort)
        paging = Page(len(numbers), page, size)
        wanted = np.union1d(main, numbers[paging.part])
        described = dict(zip(wanted.tolist(), graph.describe_events(wanted) if len(wanted) else ()))
        listed = [described[number] for number in numbers[paging.part].tolist()]
        rows = np.flatnonzero(np.isin(analysis.event, numbers))
        times = snapshot.corpus.times[rows]
        return {
            "events": listed,
            "stories": _by_id(graph, (name for event in listed for name in (event.first_story, event.typical_story))),
            "story_count": len(rows),
            "extent": [moment(end.reduce(times, initial=np.nan)) for end in (np.fmin, np.fmax)],
            "paging": paging,
            "chart": charts.timeline(times, analysis.first[rows], [described[number] for number in main.tolist()]),
        }


def event(graph: Workspace, name: str, page: int = 1, size: int = PAGE_SIZE) -> Values:
    found = graph.event(name)
    first = _by_id(graph, [found.first_story])[found.first_story]
    return {"event": found, "first": first, **_listing(graph, graph.story_rows(event=name), page, size)}


def stories(graph: Workspace, words: str, since: date | None, until: date | None, page: int) -> Values:
    """The best matches first, or without words the newest."""
    if words:
        return _listing(graph, graph.search_rows(words, since, until), page)
    with graph.reading() as snapshot:
        rows = graph.story_rows(since=since, until=until)
        return _listing(graph, rows[np.argsort(-snapshot.corpus.times[rows], kind="stable")], page)


def story(graph: Workspace, name: str) -> Values:
    why = graph.explain(name)
    return {
        "why": why,
        "story": why.story,
        "event": graph.event(why.story.event) if why.story.event else None,
        "copies": list(_by_id(graph, why.copies[:PAGE_SIZE]).values()),
    }


def chain(graph: Workspace, found: Chain) -> Values:
    with graph.reading() as snapshot:
        return {"chain": found, "language": snapshot.header.language}


def candidates(graph: Workspace, words: str, chosen: str, other: str, is_start: bool) -> list[StoryView]:
    """Stories to offer for one end of a chain: what `words` find, else the one chosen, else some suggestions."""
    with graph.reading() as snapshot:
        row_of = snapshot.corpus.row_of
        if (named := words or chosen) in row_of:
            rows = np.array([row_of[named]])
        else:
            rows = graph.search_rows(words) if words else _suggested(graph, row_of.get(other), is_start)
            rows = rows[~np.isin(snapshot.corpus.copy_of[rows], rows)]
        return list(graph.views(rows[:CANDIDATES]))


def _suggested(graph: Workspace, other: int | None, is_start: bool) -> np.ndarray:
    """First stories of large events: early ones for a start and late ones for an end, related to the other end."""
    with graph.reading() as snapshot:
        analysis = snapshot.analysis
        rows, most = np.flatnonzero(analysis.first), 2 * CANDIDATES
        if other is not None and (number := analysis.event[other]):
            (about,) = graph.describe_events(np.array([number]))
            rows, most = graph.matches(" ".join(about.words)).rows, CANDIDATES
            rows = rows[analysis.first[rows] & (analysis.event[rows] != number) & ((rows < other) == is_start)]
            rows = rows[: 2 * CANDIDATES]
        rows = np.sort(rows[np.argsort(-analysis.event_sizes[analysis.event[rows]], kind="stable")[:most]])
        return rows[:CANDIDATES] if is_start else rows[-CANDIDATES:]


def _listing(graph: Workspace, rows: np.ndarray, page: int, size: int = PAGE_SIZE) -> Values:
    with graph.reading() as snapshot:
        paging = Page(len(rows), page, size)
        first = snapshot.analysis.first[rows] if snapshot.is_analysed else np.zeros(len(rows), bool)
        chart = charts.timeline(snapshot.corpus.times[rows], first)
        return {"stories": list(graph.views(rows[paging.part])), "paging": paging, "chart": chart}


def _by_id(graph: Workspace, ids: Iterable[str]) -> dict[str, StoryView]:
    with graph.reading() as snapshot:
        rows = np.array([snapshot.corpus.row_of[name] for name in dict.fromkeys(ids)], np.int64)
        return {view.id: view for view in graph.views(rows)}
