"""What each page shows, for the explorer and for reports.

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
from storygraph.store import described
from storygraph.store.layout.events import EVENT, FIRST, SIZE
from storygraph.store.layout.stories import COPY_OF, TIME
from storygraph.store.snapshot import Snapshot
from storygraph.web import charts
from storygraph.workspace import looking, searching
from storygraph.workspace.views import views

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
    snapshot: Snapshot,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
    min_size: int = 1,
    sort: looking.EventOrder = "size",
    page: int = 1,
    size: int = PAGE_SIZE,
) -> Values:
    """The chart has the main events, whatever the order and page of the list."""
    numbers = looking.event_numbers(snapshot, words, since, until, min_size)
    main = numbers[:CHARTED]
    if sort != "size":
        numbers = looking.event_numbers(snapshot, words, since, until, min_size, sort)
    paging = Page(len(numbers), page, size)
    wanted = np.union1d(main, numbers[paging.part])
    found = dict(zip(wanted.tolist(), described.events(snapshot, wanted)))
    listed = [found[number] for number in numbers[paging.part].tolist()]
    members = np.flatnonzero(np.isin(snapshot[EVENT].all(), numbers))
    times = snapshot[TIME][members]
    return {
        "events": listed,
        "stories": _by_id(snapshot, (name for event in listed for name in (event.first_story, event.typical_story))),
        "story_count": len(members),
        "extent": [moment(end.reduce(times, initial=np.nan)) for end in (np.fmin, np.fmax)],
        "paging": paging,
        "chart": charts.timeline(times, _is_first(snapshot, members), [found[number] for number in main.tolist()]),
    }


def event(snapshot: Snapshot, name: str, page: int = 1, size: int = PAGE_SIZE) -> Values:
    found = looking.event(snapshot, name)
    first = _by_id(snapshot, [found.first_story])[found.first_story]
    members = looking.story_numbers(snapshot, event=name)
    return {"event": found, "first": first, **_listing(snapshot, members, page, size)}


def stories(snapshot: Snapshot, words: str, since: date | None, until: date | None, page: int) -> Values:
    """The best matches first, or without words the newest."""
    if words:
        return _listing(snapshot, searching.search_numbers(snapshot, words, since=since, until=until), page)
    numbers = looking.story_numbers(snapshot, since=since, until=until)
    return _listing(snapshot, numbers[np.argsort(-snapshot[TIME][numbers], kind="stable")], page)


def story(snapshot: Snapshot, name: str) -> Values:
    why = looking.explain(snapshot, name)
    return {
        "why": why,
        "story": why.story,
        "event": looking.event(snapshot, why.story.event) if why.story.event else None,
        "copies": list(_by_id(snapshot, why.copies[:PAGE_SIZE]).values()),
    }


def chain(snapshot: Snapshot, found: Chain) -> Values:
    return {"chain": found, "language": snapshot.header.language}


def candidates(snapshot: Snapshot, words: str, chosen: str, is_start: bool) -> list[StoryView]:
    """Stories to offer for one end of a chain: what `words` find, else the one chosen, else some suggestions."""
    numbers = snapshot.numbers_of([words or chosen])
    if numbers[0] < 0:
        numbers = searching.search_numbers(snapshot, words) if words else _suggested(snapshot, is_start)
        numbers = numbers[~np.isin(snapshot[COPY_OF][numbers], numbers)]
    return list(views(snapshot, numbers[:CANDIDATES]))


def _suggested(snapshot: Snapshot, is_start: bool) -> np.ndarray:
    """First stories of large events: early ones for a start and late ones for an end."""
    largest = np.argsort(-snapshot[SIZE].all(), kind="stable")[: 2 * CANDIDATES]
    numbers = snapshot.in_order(snapshot[FIRST][largest[snapshot[SIZE][largest] > 0]])
    return numbers[:CANDIDATES] if is_start else numbers[-CANDIDATES:]


def _is_first(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    return snapshot[FIRST][snapshot[EVENT][numbers]] == numbers


def _listing(snapshot: Snapshot, numbers: np.ndarray, page: int, size: int = PAGE_SIZE) -> Values:
    paging = Page(len(numbers), page, size)
    chart = charts.timeline(snapshot[TIME][numbers], _is_first(snapshot, numbers))
    return {"stories": list(views(snapshot, numbers[paging.part])), "paging": paging, "chart": chart}


def _by_id(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, StoryView]:
    return {view.id: view for view in views(snapshot, snapshot.numbers_of(dict.fromkeys(ids)))}
