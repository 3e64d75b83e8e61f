"""Storylines as lanes, and one storyline."""

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.arrays import positions
from storygraph.store import storylines as stored
from storygraph.store.layout.events import START
from storygraph.store.layout.stories import TIME
from storygraph.store.layout.storylines import EVENTS, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.web.charts.lanes import Feed, lanes
from storygraph.web.charts.volume import volume
from storygraph.web.content.timelines import told
from storygraph.web.listing import PAGE_SIZE, Page, Scope, Values
from storygraph.workspace import storylines as questions
from storygraph.workspace.views import within

FIRM = 0.45  # edges between two lanes are drawn if their strengths come to this: one faint edge is often chance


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
        "timeline": told(snapshot, name, Scope(), length),
        "chart": volume(snapshot[TIME][members]),
    }


def _feeds(snapshot: Snapshot, numbers: np.ndarray, scope: Scope) -> list[Feed]:
    """For each of these storylines, the one among them that feeds it most, by the strongest edge between the two."""
    edges = stored.edges_into(snapshot, snapshot[EVENTS].get(numbers)[1])
    source, target = (positions(snapshot[STORYLINE][ends], numbers) for ends in (edges.source, edges.target))
    left, arrived = snapshot[START][edges.source], snapshot[START][edges.target]
    crosses = (source >= 0) & (source != target) & within(arrived, **scope.days) & ~np.isnan(left + arrived)
    feeds = []
    for lane in np.unique(target[crosses]).tolist():
        strengths = edges.strength * (crosses & (target == lane))
        totals = np.bincount(source.clip(0), strengths)
        if totals.max() >= FIRM:
            edge = (strengths * (source == totals.argmax())).argmax()
            feeds.append(Feed(int(source[edge]), lane, left[edge], arrived[edge]))
    return feeds
