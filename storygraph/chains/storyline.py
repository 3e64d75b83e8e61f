"""The default chain: A* over the lattice, through the turning points between two stories.

Costs are in the units of `significance`: a step costs how far it falls short of the most significant story.
"""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from storygraph.chains.archive import Archive
from storygraph.chains.astar import astar
from storygraph.chains.concepts import terms_in_concepts
from storygraph.chains.distance import soergel_table, story_vectors
from storygraph.chains.neighbourhood import Neighbourhood
from storygraph.chains.significance import DAY, significance
from storygraph.model.arrays import rank_in_group

MIDDLES = 6
BRIEF = 3 * DAY  # a shorter span gets half as many steps, which may share a day
RELEVANT = 0.42  # the least `Neighbourhood.relevance` of a step
SLICES = 12  # parts of the span, each of which keeps some candidates

# Cosines between subject vectors.
BRIDGE, FIRM_BRIDGE = 0.2, 0.25  # under the first, the storylines do not meet; under the second, no link may be weak
FAINT, WEAK, SOUND = 0.06, 0.12, 0.17  # a link is impossible under the first, marked under the next, free over the last
ALIKE, SAME = 0.45, 0.85  # a story says little that another does not; or nothing

UNUSED_STEP = 3.5
FRINGE, CENTRAL = 4.0, 0.6  # for a story less relevant than this, so that a quiet spell is not padded
REPEATED_EVENT, SMALL_EVENT = 3.0, 10  # the cost is double for an event of this many stories
SHUNNED_EVENT = 1.5  # for each other chain that has used it
ECHO = 5.0  # times how much more than ALIKE a story is to a better one
SAME_DAY = 8.0
GAP = 8.0  # times the square of a link's share of the span
CROWDING, CROWDED = 0.7, 0.02  # for a link much shorter than this share of the span
SWERVE = 8.0  # times the square of a link's share of the way from one storyline to the other
WEAKNESS, WEAK_LINK = 3.0, 2.5  # by degrees under SOUND; and outright, so that no weak link is taken to fill a step
ONE_WORD, NARROW = 2.0, 0.7  # for a link that rests on one word; nothing if its best word gives under this share
NO_CONCEPT = 1.0

State = tuple[int, int]  # a candidate, and how many middle steps are still free


class Route:
    """The candidates for one leg of a chain, with the cost of each step and link."""

    def __init__(self, archive: Archive, near: Neighbourhood, max_distance: float | None, middles: int) -> None:
        times = archive.corpus.times[near.rows]
        span = times[-1] - times[0]
        progress = (times - times[0]) / span if span > 0 else np.linspace(0, 1, len(times))
        days = np.floor(times / DAY) if span >= BRIEF else np.arange(len(times))
        inner, worth = _candidates(archive, near, progress, days, max(middles, MIDDLES))
        places = np.concatenate([[0], inner, [len(times) - 1]])

        self.rows = near.rows[places]
        self._event_of = archive.analysis.event
        self.events = self._event_of[self.rows]
        similarity = (near.vectors[places] @ near.vectors[places].T).toarray()
        self.shortfalls = _shortfalls(worth, similarity)
        self.shortfalls += FRINGE * np.log(CENTRAL / np.clip(near.relevance[places], 1e-9, CENTRAL))
        self.repeating = _repeat_costs(archive, self.events)
        self.progress = progress[places]
        gaps = np.abs(self.progress - self.progress[:, None])
        self.links = (
            GAP * gaps**2 + CROWDING * np.exp(-gaps / CROWDED) + SAME_DAY * (days[places] == days[places, None])
        )
        self.links += _link_costs(archive, near, places, similarity, max_distance)

    def best(self, middles: int, exactly: bool, used: list[int], taken: list[int]) -> list[int] | None:
        """The rows of a chain with up to this many middle steps; if `exactly`, with as many as there can be.

        Other chains have `used` some rows, and this one has `taken` some: its stops, and its other legs.
        """
        settled = np.isin(self.events, self._event_of[taken])  # the candidates whose event has its story
        uses = (self.events[:, None] == self._event_of[used]).sum(axis=1)
        steps = self.shortfalls + self.repeating * settled + SHUNNED_EVENT * uses
        steps[np.isin(self.rows, taken)] = np.inf
        again = self.repeating * (self.events == self.events[:, None])
        unused = 1000.0 if exactly else UNUSED_STEP
        # A* sees a repeat only within a link. When a chain leaves an event and comes back to it, the better story
        # stands for the event, its other stories become repeats, and the search runs again.
        while path := self.cheapest(middles, unused, steps, self.links + again * ~settled):
            middle = sorted((place for place in path[1:-1] if not settled[place]), key=lambda place: steps[place])
            visits = [event for event, _ in groupby(self.events[path].tolist())]
            twice = [place for place in middle if visits.count(self.events[place]) > 1]
            if not twice:
                return self.rows[path].tolist()
            event = self.events == self.events[twice[0]]
            steps += self.repeating * event * (np.arange(len(steps)) != twice[0])
            settled |= event
        return None

    def cheapest(self, middles: int, unused: float, steps: np.ndarray, links: np.ndarray) -> list[int] | None:
        """The candidates on the cheapest path, given the costs of a step left unused, of steps and of links."""
        last = len(self.rows) - 1
        cheapest_after = np.minimum.accumulate(np.append(steps[1:-1], unused)[::-1])[::-1]

        def successors(state: State) -> Iterator[tuple[State, float, float]]:
            place, free = state
            if links[place, last] < np.inf:
                yield (last, 0), links[place, last] + free * unused, 0
            if free:
                costs = links[place] + steps
                later = np.flatnonzero(costs[:last] < np.inf)
                # At best, every step left is the cheapest there is, and the links left share the time equally.
                estimates = (free - 1) * cheapest_after[later] + GAP * (1 - self.progress[later]) ** 2 / free
                states = [(onward, free - 1) for onward in later.tolist()]
                yield from zip(states, costs[later].tolist(), estimates.tolist())

        path = astar((0, middles), (last, 0), successors)
        return [place for place, _ in path] if path else None


def _candidates(
    archive: Archive, near: Neighbourhood, progress: np.ndarray, days: np.ndarray, middles: int
) -> tuple[np.ndarray, np.ndarray]:
    """The places in the neighbourhood that could be steps, and the significance of each."""
    slices = (progress * SLICES).astype(int)
    places = 1 + np.flatnonzero(near.relevance[1:-1] >= RELEVANT)
    places = places[_leading(slices[places], near.relevance[places], 30, overall=200)]
    if not len(places):
        return places, np.empty(0)
    worth = significance(archive, near, places)
    kept = np.flatnonzero(_leading(days[places], worth, middles // 2))
    kept = kept[_leading(slices[places[kept]], worth[kept], 6, overall=10 * middles)]
    return places[kept], worth[kept]


def _shortfalls(worth: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    """What each candidate costs as a step: more if it echoes an end or a more significant story."""
    rank = np.pad(1 + np.argsort(np.argsort(-worth, kind="stable")), 1)
    echo = (similarity * (rank < rank[:, None])).max(axis=1)
    costs = np.pad(worth.max(initial=-np.inf) - worth, 1) + ECHO * np.maximum(echo - ALIKE, 0)
    return np.where(echo < SAME, costs, np.inf)


def _link_costs(
    archive: Archive, near: Neighbourhood, places: np.ndarray, similarity: np.ndarray, max_distance: float | None
) -> np.ndarray:
    """What the two stories' words add to the cost of each link. It is infinite where there can be no link."""
    corpus, analysis = archive.corpus, archive.analysis
    rows, squares = near.rows[places], near.vectors[places].power(2)
    narrowness = np.sqrt((squares @ squares.T).toarray()) / np.maximum(similarity, 1e-9)  # about the best word's share
    terms = terms_in_concepts(corpus, analysis.lattice, rows)
    way = near.to_goal[places] / np.maximum(near.from_start + near.to_goal, 1e-9)[places]
    costs = (
        SWERVE * (way - way[:, None]) ** 2
        + WEAKNESS * np.log(SOUND / np.clip(similarity, 1e-9, SOUND)) ** 2
        + WEAK_LINK * (similarity < WEAK)
        + ONE_WORD * np.maximum(narrowness - NARROW, 0) / (1 - NARROW)
        + NO_CONCEPT * ~(terms @ terms.T).toarray()
    )
    barred = np.tri(len(rows), dtype=bool) | (similarity < (FAINT if near.bridge >= FIRM_BRIDGE else WEAK))
    if max_distance is not None:
        barred |= soergel_table(story_vectors(analysis.counts[rows], analysis.df, len(corpus))) > max_distance
    return np.where(barred, np.inf, costs)


def _repeat_costs(archive: Archive, events: np.ndarray) -> np.ndarray:
    """What a second step in each event costs. Only a large one that runs for days has developments of its own."""
    rows = np.flatnonzero(np.isin(archive.analysis.event, events))
    numbers, times = archive.analysis.event[rows], np.nan_to_num(archive.corpus.times[rows])
    costs = {}
    for event in set(events.tolist()):
        own = np.sort(times[numbers == event])
        busiest_two_days = (np.searchsorted(own, own + 2 * DAY) - np.arange(len(own))).max()
        costs[event] = REPEATED_EVENT * busiest_two_days / len(own) * (1 + SMALL_EVENT / len(own))
    return np.array([costs[event] for event in events.tolist()])


def _leading(groups: np.ndarray, scores: np.ndarray, each: int, overall: int = 0) -> np.ndarray:
    """Which stories are among the best of their group, or among the best of all."""
    leading = np.zeros(len(scores), bool)
    if len(scores):
        order = np.lexsort((-scores, groups))
        leading[order[rank_in_group(groups[order]) < each]] = True
        leading[np.argsort(-scores, kind="stable")[:overall]] = True
    return leading
