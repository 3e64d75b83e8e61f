"""From a question to chains of rows: legs between the stops, alternatives, and refusals."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from storygraph.chains.archive import Archive
from storygraph.chains.concepts import terms_in_concepts
from storygraph.chains.distance import story_vectors
from storygraph.chains.explaining import steps
from storygraph.chains.neighbourhood import Neighbourhood, neighbourhood
from storygraph.chains.shortest import CLIQUE, MAX_DISTANCE, shortest_path
from storygraph.chains.storyline import BRIDGE, BRIEF, MIDDLES, Route
from storygraph.model.chain import NoChain, Steering

ON_STORYLINE = 0.3  # a story's cosine with it
TRAIL = 2  # stories shown beyond each end in a refusal
NO_BRIDGE = "the storylines never meet: no story in between belongs to both."
NO_PATH = "the storylines touch, but every path has a link between stories too far apart."

Search = Callable[[list[int]], list[int]]  # from the rows that earlier chains have used, to the rows of a chain


def find_chains(archive: Archive, stops: list[int], allowed: np.ndarray, steering: Steering) -> list[list[int]]:
    """The best chain through `stops`, by way of `allowed` stories, and then its alternatives. Raises NoChain."""
    event = archive.analysis.event
    search = (_by_storyline if steering.method == "storyline" else _by_distance)(archive, stops, allowed, steering)
    chains = [search([])]
    used = [row for row in chains[0] if row not in stops]
    for _ in range(4 + 3 * steering.alternatives if steering.alternatives else 0):
        try:
            chain = search(used)
        except NoChain:
            break
        middle = [row for row in chain if row not in stops]
        used += middle
        # An alternative really differs: no other chain has more than half of its events.
        if middle and all(np.isin(event[middle], event[other]).mean() <= 0.5 for other in chains):
            chains.append(chain)
        if len(chains) > steering.alternatives:
            break
    return chains


def _by_storyline(archive: Archive, stops: list[int], allowed: np.ndarray, steering: Steering) -> Search:
    corpus, analysis = archive.corpus, archive.analysis
    usual = MIDDLES // 2 if np.ptp(corpus.times[stops]) < BRIEF else MIDDLES
    middles = max((steering.length or usual + 2) - len(stops), 0)
    nears = [neighbourhood(corpus, analysis, start, goal, allowed) for start, goal in pairwise(stops)]
    routes = {
        leg: Route(archive, near, steering.max_distance, middles)
        for leg, near in enumerate(nears)
        if near.bridge >= BRIDGE
    }
    # When the ends themselves meet, a stop that the user asked for stands even if only a weak link leads to it.
    insisting = len(stops) > 2 and steering.max_distance is None
    insisting = insisting and neighbourhood(corpus, analysis, stops[0], stops[-1], allowed).bridge >= BRIDGE
    given = {"--length": steering.length, "--max-distance": steering.max_distance}
    options = " or ".join(name for name, value in given.items() if value is not None)
    advice = f" Try a larger {options}." if options else ""

    def search(used: list[int]) -> list[int]:
        legs: list[list[int]] = [[] for _ in nears]  # each one's middle steps

        def solve(leg: int, sharing: int) -> None:
            legs[leg] = []
            taken = stops + [row for middle in legs for row in middle]
            share = round((middles + len(stops) - len(taken)) / sharing)
            path = routes[leg].best(share, steering.length is not None, used, taken) if leg in routes else None
            if not path and not insisting:
                raise _refusal(archive, nears[leg], NO_PATH + advice if leg in routes else NO_BRIDGE)
            legs[leg] = path[1:-1] if path else []

        # The legs with least to tell take their share of the steps first. Then any may take what is left over.
        order = sorted(range(len(nears)), key=lambda leg: len(routes[leg].rows) if leg in routes else 0)
        for done, leg in enumerate(order):
            solve(leg, len(order) - done)
        for leg in order[:-1]:
            if sum(map(len, legs)) < middles:
                solve(leg, 1)
        return [row for stop, middle in zip(stops, [*legs, []]) for row in (stop, *middle)]

    return search


def _by_distance(archive: Archive, stops: list[int], allowed: np.ndarray, steering: Steering) -> Search:
    corpus, analysis = archive.corpus, archive.analysis
    limit = MAX_DISTANCE if steering.max_distance is None else steering.max_distance
    clique = steering.clique or CLIQUE
    undated = np.isnan(corpus.times)

    def search(used: list[int]) -> list[int]:
        chain = stops[:1]
        for start, goal in pairwise(stops):
            timeless = bool(undated[start] and undated[goal])
            between = np.flatnonzero(undated) if timeless else np.arange(start + 1, goal)
            free = allowed[between] & ~np.isin(analysis.event[between], analysis.event[used])
            rows = np.concatenate([[start], between[free & ~np.isin(between, chain + stops)], [goal]])
            vectors = story_vectors(analysis.counts[rows], analysis.df, len(corpus))
            terms = terms_in_concepts(corpus, analysis.lattice, rows)
            path, arrived = shortest_path(vectors, terms, limit, clique, forward=not timeless)
            if not arrived:
                reason = (
                    f"No path keeps within distance {limit:g} and each story's {clique} nearest neighbours. "
                    "Raise --max-distance or --clique, or use the default method."
                )
                raise NoChain(reason, steps(archive, rows[path].tolist()), steps(archive, [goal]))
            chain += rows[path[1:]].tolist()
        return chain

    return search


def _refusal(archive: Archive, near: Neighbourhood, reason: str) -> NoChain:
    """With each end's trail: the stories on its storyline that come nearest to the other's."""
    trails = []
    for end, own, other in (0, near.from_start, near.to_goal), (len(near.rows) - 1, near.to_goal, near.from_start):
        on_line = 1 + np.flatnonzero(own[1:-1] >= ON_STORYLINE)
        nearest = on_line[np.argsort(-other[on_line], kind="stable")[:TRAIL]]
        trails.append(steps(archive, near.rows[np.sort(np.append(nearest, end))].tolist()))
    return NoChain(f"From {trails[0][0].id} to {trails[1][-1].id}, {reason}", *trails)
