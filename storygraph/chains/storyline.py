"""The default chain: A* over the lattice, through the turning points between two stories."""

from collections.abc import Iterator

import numpy as np

from storygraph.chains.archive import Archive
from storygraph.chains.astar import astar
from storygraph.chains.concepts import terms_in_concepts
from storygraph.chains.distance import soergel_table, story_vectors
from storygraph.chains.neighbourhood import Neighbourhood
from storygraph.chains.significance import DAY, P, relevance, significance
from storygraph.model.arrays import rank_in_group

MIDDLES = 6
BRIDGE = 0.17
WEAK = 0.12
FAINT = 0.05
P.update(crowd=0.7, cw=0.02, gap=9.0, empty=4.0, repeat=4.0, weak=1.0, noconcept=1.0, same=0.5, samew=2.0, slices=12, link=0.0)


def is_bridged(near: Neighbourhood) -> bool:
    return bool(np.sort(near.bridging)[-2:].mean() >= BRIDGE)


class Route:
    def __init__(self, archive: Archive, near: Neighbourhood, max_distance: float | None) -> None:
        corpus, analysis = archive.corpus, archive.analysis
        times = corpus.times[near.rows]
        span = times[-1] - times[0]
        position = (times - times[0]) / span if span > 0 else np.linspace(0, 1, len(times))
        relevant = relevance(near)
        inner = 1 + np.flatnonzero(relevant[1:-1] >= P["on"])
        slices = (position * P["slices"]).astype(int)
        inner = inner[_leading(slices[inner], relevant[inner], 30, 200)]
        worth = significance(archive, near, inner)
        days = np.floor(times / DAY) if span >= 3 * DAY else np.arange(len(times))
        kept = _leading(days[inner], worth, 3, 0)
        inner, worth = inner[kept], worth[kept]
        kept = _leading(slices[inner], worth, 6, 60)
        inner, worth = inner[kept], worth[kept]
        places = np.concatenate([[0], inner, [len(times) - 1]])
        self.rows, self.events = near.rows[places], analysis.event[near.rows[places]]
        position, days = position[places], days[places]

        repeats = ~_leading(self.events[1:-1], worth, 1, 0) | np.isin(self.events[1:-1], self.events[[0, -1]])
        self.visit = np.pad(worth.max(initial=-np.inf) - worth + P["repeat"] * repeats, 1)
        vectors = near.vectors[places]
        self.similarity = similarity = (vectors @ vectors.T).toarray()
        terms = terms_in_concepts(corpus, analysis.lattice, self.rows)
        self.link = (
            P["gap"] * (position - position[:, None]) ** 2
            + P["crowd"] * np.exp(-np.abs(position - position[:, None]) / P["cw"])
            + P["weak"] * np.maximum(np.log(2 * WEAK / np.maximum(similarity, 1e-9)), 0) ** 2
            + P["samew"] * np.maximum(similarity - P["same"], 0) / (1 - P["same"])
            + P["noconcept"] * ~(terms @ terms.T).toarray()
            + 2 * P["empty"] * (days == days[:, None])
        )
        self.link[(similarity < FAINT) | np.tri(len(places), dtype=bool)] = np.inf
        if max_distance is not None:
            distances = soergel_table(story_vectors(analysis.counts[self.rows], analysis.df, len(corpus)))
            self.link[distances > max_distance] = np.inf
        self.left = 1 - position

    def best(self, middles: int, exactly: bool, shunned: list[int]) -> list[int] | None:
        visit = self.visit + np.pad(np.isin(self.events[1:-1], shunned), 1) * 1.5
        empty = 1000.0 if exactly else P["empty"]
        last = len(self.rows) - 1
        goal = (last, 0)
        cheapest = np.minimum.accumulate(np.append(visit[1:-1], [empty, empty])[::-1])[::-1]
        cheapest = np.minimum(cheapest, empty)

        def successors(state: tuple[int, int]) -> Iterator[tuple[tuple[int, int], float, float]]:
            place, free = state
            link = self.link[place]
            if link[last] < np.inf:
                yield goal, link[last] + free * empty, 0
            if free:
                later = np.flatnonzero(link[:last] < np.inf)
                estimates = (free - 1) * cheapest[later] + P["gap"] * self.left[later] ** 2 / free
                states = [(place, free - 1) for place in later.tolist()]
                yield from zip(states, (link + visit)[later].tolist(), estimates.tolist())

        path = astar((0, middles), goal, successors)
        return path and [int(self.rows[place]) for place, _ in path]


def _leading(groups: np.ndarray, scores: np.ndarray, each: int, overall: int) -> np.ndarray:
    """Which stories are among the best of their group, or the best of all."""
    order = np.lexsort((-scores, groups))
    leading = np.zeros(len(scores), bool)
    if len(scores):
        leading[order[rank_in_group(groups[order]) < each]] = True
    leading[np.argsort(-scores, kind="stable")[:overall]] = True
    return leading
