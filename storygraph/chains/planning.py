"""From a question to chains of rows: legs between the stops, alternatives, and refusals."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from storygraph.chains.archive import Archive
from storygraph.chains.concepts import terms_in_concepts
from storygraph.chains.distance import story_vectors
from storygraph.chains.neighbourhood import Neighbourhood, neighbourhood
from storygraph.chains.shortest import CLIQUE, MAX_DISTANCE, shortest_path
from storygraph.chains.storyline import MIDDLES, Route, is_bridged
from storygraph.model.chain import Steering

REACH = 0.3  # the cosine with an end's storyline above which a story is on it
TRAIL = 2  # stories shown beyond each end in a refusal


@dataclass
class DeadEnd(Exception):
    """Why a leg has no chain, and the rows that each of its ends leads to."""

    reason: str
    forward: list[int]
    backward: list[int]


def find_chains(
    archive: Archive, stops: list[int], allowed: np.ndarray, steering: Steering
) -> list[list[int]]:
    """The best chain through `stops`, by way of `allowed` stories, and then its alternatives. Raises DeadEnd."""
    analysis = archive.analysis
    search = _by_storyline if steering.method == "storyline" else _by_distance
    next_chain = search(archive, stops, allowed, steering)
    chains = [next_chain([])]
    used = [row for row in chains[0] if row not in stops]
    for _ in range(2 * steering.alternatives):
        try:
            chain = next_chain(used)
        except DeadEnd:
            break
        middle = [row for row in chain if row not in stops]
        used += middle
        # An alternative really differs: at least half of its own steps are events that no other chain has.
        if middle and all(np.isin(analysis.event[middle], analysis.event[other]).mean() <= 0.5 for other in chains):
            chains.append(chain)
        if len(chains) > steering.alternatives:
            break
    return chains


def _by_storyline(archive: Archive, stops: list[int], allowed: np.ndarray, steering: Steering):
    corpus, analysis = archive.corpus, archive.analysis
    nears = [neighbourhood(corpus, analysis, start, goal, allowed) for start, goal in pairwise(stops)]
    for near in nears:
        if not is_bridged(near):
            raise _dead_end(near, "No story between the two belongs to both of their storylines.")
    routes = [Route(archive, near, steering.max_distance) for near in nears]

    def next_chain(used: list[int]) -> list[int]:
        chain = stops[:1]
        free = max((steering.length or MIDDLES + 2) - len(stops), 0)
        for leg, (near, route) in enumerate(zip(nears, routes)):
            share = round(free / (len(routes) - leg))
            path = route.best(share, steering.length is not None, analysis.event[used + chain].tolist())
            if not path:
                raise _dead_end(near, "Their storylines touch, but every path has a link between unrelated stories.")
            chain, free = chain + path[1:], free - (len(path) - 2)
        return chain

    return next_chain


def _by_distance(archive: Archive, stops: list[int], allowed: np.ndarray, steering: Steering):
    corpus, analysis = archive.corpus, archive.analysis
    limit = MAX_DISTANCE if steering.max_distance is None else steering.max_distance
    clique = steering.clique or CLIQUE

    def next_chain(used: list[int]) -> list[int]:
        chain = stops[:1]
        for start, goal in pairwise(stops):
            between = np.arange(start + 1, goal)
            between = between[allowed[between] & ~np.isin(analysis.event[between], analysis.event[used])]
            rows = np.concatenate([[start], between, [goal]])
            vectors = story_vectors(analysis.counts[rows], analysis.df, len(corpus))
            path, arrived = shortest_path(vectors, terms_in_concepts(corpus, analysis.lattice, rows), limit, clique)
            if not arrived:
                reason = (
                    f"No path keeps within distance {limit:g} and each story's {clique} nearest neighbours. "
                    "Raise --max-distance or --clique, or use the default method."
                )
                raise DeadEnd(reason, rows[path].tolist(), [goal])
            chain += rows[path[1:]].tolist()
        return chain

    return next_chain


def _dead_end(near: Neighbourhood, reason: str) -> DeadEnd:
    """Each end's trail: the stories on its storyline that come nearest to the other's."""
    trails = []
    for end, own, other in (0, near.from_start, near.to_goal), (-1, near.to_goal, near.from_start):
        on_line = 1 + np.flatnonzero(own[1:-1] >= REACH)
        nearest = on_line[np.argsort(-other[on_line], kind="stable")[:TRAIL]]
        trails.append(near.rows[np.sort(np.append(nearest, end % len(own)))].tolist())
    return DeadEnd(reason, *trails)
