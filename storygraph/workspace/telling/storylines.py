"""`storylines`: what the stories of an archive are, and one of them in detail."""

import re
from collections import Counter
from datetime import UTC, date, datetime

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.arrays import positions
from storygraph.model.days import DAY
from storygraph.model.sets import difference
from storygraph.model.shown import ShownList
from storygraph.model.storyline import FirstReport, Lead, Neighbour, Step, Storyline, StorylineDetail, storyline_id
from storygraph.model.vectors import highest
from storygraph.model.views import event_id, moment
from storygraph.store import storylines as stored
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.developments import HEADLINE
from storygraph.store.layout.events import EVENT, MEMBERS, SIZE, START
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.storylines.branches import branches
from storygraph.workspace.finding.matching import matches
from storygraph.workspace.finding.naming import event_number, known_event
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling.outlets import first_reports

MENTION = 0.3  # what a story counts for if its title lacks the words
ABOUT = 0.05  # the least that a storyline's stories count for on average, if it is to match some words
NEAREST = 3


def storylines(
    snapshot: Snapshot,
    words: str = "",
    *,
    since: date | None = None,
    until: date | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> ShownList[Storyline]:
    """Storylines, the most important first. With words or days, only the stories that match count."""
    return ShownList(stored.storylines(snapshot, storyline_numbers(snapshot, words, since, until)[offset:][:limit]))


def storyline(snapshot: Snapshot, name: str) -> StorylineDetail:
    """One storyline, by an id such as "S12": its events, branches, neighbours, daily volume and outlets."""
    number = known_storyline(snapshot, name)
    events, members = snapshot[layout.EVENTS].one(number), stored.members(snapshot, number)
    into, out = stored.edges_into(snapshot, events), stored.edges_out_of(snapshot, events)
    days = Counter(datetime.fromtimestamp(time, UTC).date() for time in snapshot[TIME][members] if not np.isnan(time))
    return StorylineDetail(
        storyline=stored.storylines(snapshot, [number])[0],
        steps=_steps(snapshot, events, stored.leads(snapshot, into)),
        fed_by=_neighbours(snapshot, number, into, into.source),
        feeds=_neighbours(snapshot, number, out, out.target),
        volume=dict(sorted(days.items())),
        outlets=first_reports(snapshot, members),
    )


def outlets(snapshot: Snapshot, name: str) -> list[FirstReport]:
    """The outlets of an event ("E12") or a storyline ("S12") in the order in which they reported it."""
    if event_number(name):
        return first_reports(snapshot, snapshot[MEMBERS].one(known_event(snapshot, name)))
    return first_reports(snapshot, stored.members(snapshot, known_storyline(snapshot, name)))


def storyline_numbers(
    snapshot: Snapshot, words: str = "", since: date | None = None, until: date | None = None
) -> np.ndarray:
    snapshot.require_analysis()
    sizes = snapshot[layout.STORIES].all()
    share = (sizes > 0).astype(float)
    if words.strip() and share.any():
        found = matches(snapshot, words)
        counts = found.complete * (MENTION + (1 - MENTION) * found.in_title)
        if not (is_about := _shares(snapshot, found.numbers, counts) >= ABOUT).any():
            raise NotFound(_no_match(snapshot, words, _shares(snapshot, found.numbers, found.coverage)))
        counts = counts * within(snapshot[TIME][found.numbers], since, until)
        share = is_about * _shares(snapshot, found.numbers, counts)
    elif since or until:
        share = _shares(snapshot, np.flatnonzero(within(snapshot[TIME].all(), since, until)), None)
    numbers = np.flatnonzero(share)
    return numbers[np.argsort(-(share * snapshot[layout.IMPORTANCE].all())[numbers], kind="stable")]


def known_storyline(snapshot: Snapshot, name: str) -> int:
    """The number of the storyline with an id such as "S12", or of the one that it has become part of."""
    if not (asked := storyline_number(name)):
        raise NotFound(f"{name!r} is not a storyline's id, such as S12. List them with `storygraph storylines`.")
    snapshot.require_analysis()
    if not (number := int(snapshot[layout.STORYLINE][snapshot[layout.ANCHOR][asked]])):
        raise NotFound(f"There is no storyline S{asked}. List them with `storygraph storylines`.")
    return number


def storyline_number(name: str) -> int | None:
    """12 for "S12"."""
    return int(name[1:]) if re.fullmatch(r"[Ss][1-9][0-9]{0,8}", name) else None


def why_none(snapshot: Snapshot) -> str:
    """The reason why an analysed store has no storyline at all."""
    times, reason = snapshot[START].all(), "its events look like one-offs, standing subjects or routine reports"
    times = times[~np.isnan(times)]
    if snapshot.header.totals.events < 2:
        reason = "it has fewer than two events"
    elif not len(times):
        reason = "its stories have no dates, and no two events are clearly of one affair"
    elif np.ptp(times) < 7 * DAY:
        reason = "it covers too short a time for an affair to develop"
    return f"This store has no storylines: {reason}. See what it holds with `storygraph events`."


def _shares(snapshot: Snapshot, stories: np.ndarray, counts: np.ndarray | None) -> np.ndarray:
    """What these stories count for in each storyline, over its size."""
    sizes = snapshot[layout.STORIES].all()
    totals = np.bincount(snapshot[layout.STORYLINE][snapshot[EVENT][stories]], counts, len(sizes))
    return (sizes > 0) * totals / np.maximum(sizes, 1)


def _no_match(snapshot: Snapshot, words: str, closeness: np.ndarray) -> str:
    nearest = highest(closeness, NEAREST)
    names = ", ".join(f"{storyline_id(n)} ({name})" for n, name in zip(nearest, snapshot[layout.NAME].get(nearest)))
    offer = f" The nearest: {names}." if names else ""
    return f"No storyline is about {words!r}.{offer} Any words can be followed with `storygraph timeline WORDS`."


def _steps(snapshot: Snapshot, events: np.ndarray, leads: list[Lead]) -> list[Step]:
    after: dict[str, list[Lead]] = {event_id(event): [] for event in events.tolist()}
    for lead in leads:
        after[lead.target].append(lead)
    sizes, parents = snapshot[SIZE][events].tolist(), positions(snapshot[layout.SOURCES][events][:, 0], events).tolist()
    headings = snapshot.stories(snapshot[HEADLINE][events])
    columns = after, snapshot[START][events], sizes, headings, branches(parents, sizes)
    return [
        Step(event, moment(start), size, story.headline, story.source, branch, after[event])
        for event, start, size, story, branch in zip(*columns)
    ]


def _neighbours(snapshot: Snapshot, own: int, edges: stored.Edges, far_ends: np.ndarray) -> list[Neighbour]:
    """The other storylines at the far ends of these edges, the most strongly joined first."""
    others = snapshot[layout.STORYLINE][far_ends]
    numbers = difference(others, [0, own])
    numbers = numbers[np.argsort(-np.bincount(others, edges.strength)[numbers], kind="stable")]
    strongest = np.array([np.argmax(edges.strength * (others == number)) for number in numbers], np.int64)
    leads = stored.leads(snapshot, stored.Edges(*(column[strongest] for column in edges)))
    return [
        Neighbour(storyline_id(number), name, int(np.count_nonzero(others == number)), lead)
        for number, name, lead in zip(numbers.tolist(), snapshot[layout.NAME].get(numbers), leads)
    ]
