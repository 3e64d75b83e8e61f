"""Listing stories, events and topics. `since` and `until` are days in UTC, both included."""

from datetime import date
from typing import Literal

import numpy as np

from storygraph.errors import UsageError
from storygraph.model.kind import KindName
from storygraph.model.sets import intersection
from storygraph.model.views import Event, StoryView, Topic
from storygraph.store import described
from storygraph.store import storylines as stored_storylines
from storygraph.store.layout.developments import BROKE, HEADLINE
from storygraph.store.layout.events import EVENT, FIRST, MEMBERS, SIZE, START
from storygraph.store.layout.stories import KEY
from storygraph.store.names import name_stories
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.matching import matches
from storygraph.workspace.finding.matching.filters import Filters
from storygraph.workspace.finding.names import find_name
from storygraph.workspace.finding.naming import known_event
from storygraph.workspace.finding.views import views, within
from storygraph.workspace.telling.storylines import known_storyline

EventOrder = Literal["size", "newest", "oldest"]
MENTION = 0.1  # what a story that only mentions a name counts for, beside one that is about it


def stories(
    snapshot: Snapshot,
    *,
    event: str | None = None,
    storyline: str | None = None,
    first: bool = False,
    broke: bool = False,
    kind: KindName | None = None,
    since: date | None = None,
    until: date | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[StoryView]:
    """Stories in story order, copies included. Of each event, `first` keeps the earliest and `broke` its report."""
    numbers = story_numbers(snapshot, event, first, since, until, storyline=storyline, broke=broke, kind=kind)
    return list(views(snapshot, snapshot.in_order(numbers, None if limit is None else offset + limit)[offset:]))


def events(
    snapshot: Snapshot,
    words: str = "",
    *,
    since: date | None = None,
    until: date | None = None,
    min_size: int = 1,
    kind: KindName | None = None,
    sort: EventOrder = "size",
    limit: int | None = None,
    offset: int = 0,
) -> list[Event]:
    """Events that began between two days, with a story that matches every one of `words`.

    An event that has a report is of the `kind` "report". Any other is of the kind of its headline's story.
    """
    numbers = event_numbers(snapshot, words, since, until, min_size, sort, kind)
    return described.events(snapshot, numbers[offset:][:limit])


def event(snapshot: Snapshot, name: str) -> Event:
    """One event, by an id such as "E12"."""
    return described.events(snapshot, [known_event(snapshot, name)])[0]


def topics(snapshot: Snapshot) -> list[Topic]:
    """The topics that have words, largest first."""
    snapshot.require_analysis()
    return sorted((topic for topic in described.topics(snapshot) if topic.words), key=lambda topic: -topic.share)


def story_numbers(
    snapshot: Snapshot,
    event: str | None = None,
    first: bool = False,
    since: date | None = None,
    until: date | None = None,
    *,
    storyline: str | None = None,
    broke: bool = False,
    kind: KindName | None = None,
) -> np.ndarray:
    """In no set order: see `Snapshot.in_order`."""
    snapshot.require_stories()
    if first or broke:
        snapshot.require_analysis()
    numbers = snapshot[MEMBERS].one(known_event(snapshot, event)) if event else snapshot.all_stories()
    if storyline:
        numbers = intersection(numbers, stored_storylines.members(snapshot, known_storyline(snapshot, storyline)))
    for column, is_asked in ((FIRST, first), (BROKE, broke)):
        if is_asked:
            numbers = numbers[snapshot[column][snapshot[EVENT][numbers]] == numbers]
    return Filters(since, until, kind=kind).passed(snapshot, numbers)


def event_numbers(
    snapshot: Snapshot,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
    min_size: int = 1,
    sort: EventOrder = "size",
    kind: KindName | None = None,
) -> np.ndarray:
    snapshot.require_analysis()
    sizes, starts = snapshot[SIZE].all(), snapshot[START].all()
    chosen = (sizes >= max(min_size, 1)) & within(starts, since, until)
    if words.strip():  # then size is how much of it is about the words
        matching, weights = _about(snapshot, words)
        sizes = np.bincount(snapshot[EVENT][matching], weights, len(sizes)).round(6)
        chosen &= sizes > 0
    numbers = np.flatnonzero(chosen)
    if kind:
        numbers = snapshot[EVENT][Filters(kind=kind).passed(snapshot, snapshot[HEADLINE][numbers])]
    keys = {"size": -sizes, "newest": -starts, "oldest": starts}
    if sort not in keys:
        raise UsageError(f"Events sort by {', '.join(keys)}, not by {sort!r}.")
    return numbers[np.lexsort((snapshot[KEY][snapshot[FIRST][numbers]], starts[numbers], keys[sort][numbers]))]


def _about(snapshot: Snapshot, words: str) -> tuple[np.ndarray, np.ndarray]:
    """The stories that have all the words, and how much each counts. A title counts most, or being about a name."""
    found = matches(snapshot, words, whole=True)
    if (name := find_name(snapshot, words)) is None:
        return found.numbers, 1 + 2 * found.in_title
    mentioning, is_about = name_stories(snapshot, name)
    numbers = np.concatenate([found.numbers, mentioning])
    return numbers, np.concatenate([MENTION + 2 * found.in_title, is_about])
