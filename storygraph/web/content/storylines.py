"""Storylines as lanes, and one storyline."""

from math import ceil

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.arrays import positions
from storygraph.model.vectors import highest
from storygraph.store import storylines as stored
from storygraph.store.layout.events import START
from storygraph.store.layout.stories import TIME
from storygraph.store.layout.storylines import EVENTS, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.web.charts.lanes import Feed, lanes
from storygraph.web.charts.volume import volume
from storygraph.web.content.stories import with_stories
from storygraph.web.content.timelines import told
from storygraph.web.listing import PAGE_SIZE, Page, Scope, Values
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling import storylines as questions

LANES_A_FEED = 3  # more curves than this would tangle, and the faintest are often chance


def storylines(snapshot: Snapshot, scope: Scope, page: int = 1, size: int = PAGE_SIZE) -> Values:
    try:
        numbers = questions.storyline_numbers(snapshot, scope.words, **scope.days)
    except NotFound:
        numbers = np.empty(0, np.int64)
    paging = Page(len(numbers), page, size)
    why_none = "" if snapshot.header.totals.storylines else questions.why_none(snapshot)
    return as_lanes(snapshot, numbers[paging.part], scope) | {"paging": paging, "why_none": why_none}


def as_lanes(snapshot: Snapshot, numbers: np.ndarray, scope: Scope) -> Values:
    """These storylines, with only their stories of the scope's days."""
    times = [snapshot[TIME][stored.members(snapshot, number)] for number in numbers.tolist()]
    times = [each[within(each, **scope.days)] for each in times]
    feeds = _feeds(snapshot, numbers, scope)
    return {
        "storylines": stored.storylines(snapshot, numbers),
        "sizes": list(map(len, times)),
        "feeds": feeds,
        "chart": lanes(times, feeds),
    }


def storyline(snapshot: Snapshot, name: str, length: int | None = None) -> Values:
    detail = questions.storyline(snapshot, name)
    members = stored.members(snapshot, questions.known_storyline(snapshot, name))
    return {
        "detail": detail,
        "outlets": with_stories(snapshot, detail.outlets),
        "timeline": told(snapshot, name, Scope(), length),
        "chart": volume(snapshot[TIME][members]),
    }


def _feeds(snapshot: Snapshot, numbers: np.ndarray, scope: Scope) -> list[Feed]:
    """The few pairs of these storylines that are most strongly joined, each drawn by its strongest edge."""
    edges = stored.edges_into(snapshot, snapshot[EVENTS].get(numbers)[1])
    source, target = (positions(snapshot[STORYLINE][ends], numbers) for ends in (edges.source, edges.target))
    left, arrived = snapshot[START][edges.source], snapshot[START][edges.target]
    crosses = (source >= 0) & (source != target) & within(arrived, **scope.days) & ~np.isnan(left + arrived)
    pair = np.where(crosses, source * len(numbers) + target, 0)
    totals = np.bincount(pair, edges.strength * crosses)
    firmest = highest(totals, ceil(len(numbers) / LANES_A_FEED))
    strongest = [np.argmax(edges.strength * (pair == each)) for each in firmest]
    return [Feed(int(source[edge]), int(target[edge]), left[edge], arrived[edge]) for edge in strongest]
