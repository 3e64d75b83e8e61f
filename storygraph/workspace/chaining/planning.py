"""From stops to chains of story numbers: the two methods, alternatives, and refusals."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from storygraph.chains.distance import story_vectors
from storygraph.chains.route import Route, link_costs
from storygraph.chains.shortest import CLIQUE, MAX_DISTANCE, shortest_path
from storygraph.chains.verdict import TIED
from storygraph.model.chain import LONGEST_CHAIN, NoChain, Steering
from storygraph.model.sets import union
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import TIME
from storygraph.workspace.chaining.gathering import links_among
from storygraph.workspace.chaining.legs import Leg, Legs
from storygraph.workspace.chaining.steps import steps

CANDIDATES = LONGEST_CHAIN + 10  # of each leg, the worthiest
FILLER = 0.15  # a development worth less is a step only to make up a length that was asked for
SHUNNED = 0.4  # what is left of a development's worth for each other chain that has used its event
UNTIED = "The two stories belong to separate affairs: too few stories speak of both."
TOO_FAR = "Every path has a link between stories too far apart. Try a larger --max-distance."

Search = Callable[[list[int]], list[int]]  # from the stories that earlier chains have used, to those of a chain


def find_chains(legs: Legs, stops: list[int], avoided: set[int], steering: Steering) -> list[list[int]]:
    """The best chain through `stops`, and then its alternatives. Raises NoChain."""
    event = legs.snapshot[EVENT]
    search = (_by_turning_points if steering.method == "storyline" else _by_distance)(legs, stops, avoided, steering)
    chains = [search([])]
    used = [story for story in chains[0] if story not in stops]
    for _ in range(4 + 3 * steering.alternatives if steering.alternatives else 0):
        try:
            chain = search(used)
        except NoChain:
            break
        middle = [story for story in chain if story not in stops]
        used += middle
        # An alternative really differs: no other chain has more than half of its events.
        if middle and all(np.isin(event[middle], event[other]).mean() <= 0.5 for other in chains):
            chains.append(chain)
        if len(chains) > steering.alternatives:
            break
    return chains


def on_offer(legs: Legs, stops: list[int], avoided: set[int], least: float = FILLER) -> tuple[np.ndarray, np.ndarray]:
    """The stops and the worthiest developments between them, in visiting order; and the worth of each."""
    worth: dict[int, float] = {}
    for leg in legs.through(stops):
        if leg.tie < TIED:
            raise _refusal(leg, UNTIED)
        open_to_it = {story: value for story, value in leg.worth.items() if story not in avoided and value >= least}
        kept = set(sorted(open_to_it, key=open_to_it.__getitem__, reverse=True)[:CANDIDATES])
        worth |= {story: value for story, value in open_to_it.items() if story in kept}
    stories = _in_visiting_order(legs, list(worth), stops)
    return stories, np.array([worth.get(story, 0) for story in stories.tolist()])


def _by_turning_points(legs: Legs, stops: list[int], avoided: set[int], steering: Steering) -> Search:
    snapshot, weights = legs.snapshot, legs.weights
    stories, worth = on_offer(legs, stops, avoided, 0 if steering.length else FILLER)
    links = links_among(snapshot, stories, weights["link"])
    costs, events = link_costs(links, weights["route"]), snapshot[EVENT][stories]
    if steering.max_distance is not None:
        costs[links.distances > steering.max_distance] = np.inf

    def search(used: list[int]) -> list[int]:
        uses = (events[:, None] == snapshot[EVENT][np.array(used, int)]).sum(axis=1)
        route = Route(
            worth * SHUNNED**uses, np.isin(stories, stops), links.in_concept, costs, weights["length"]["price"]
        )
        if not (places := route.cheapest(steering.length and steering.length - 2)):
            raise _refusal(legs(stops[0], stops[-1]), TOO_FAR)
        return stories[places].tolist()

    return search


def _in_visiting_order(legs: Legs, candidates: list[int], stops: list[int]) -> np.ndarray:
    """Undated stops keep the order in which they were given."""
    if not np.isnan(legs.snapshot[TIME][stops]).all():
        return legs.snapshot.in_order(union(np.array(candidates, int), stops))
    middle, half = [story for story in candidates if story not in (stops[0], stops[-1])], len(candidates) // 2
    stories = np.array(
        [stops[0], *middle[:half], *(s for s in stops[1:-1] if s not in middle), *middle[half:], stops[-1]]
    )
    stories[np.isin(stories, stops)] = stops
    return stories


def _by_distance(legs: Legs, stops: list[int], avoided: set[int], steering: Steering) -> Search:
    limit = MAX_DISTANCE if steering.max_distance is None else steering.max_distance
    clique, snapshot = steering.clique or CLIQUE, legs.snapshot

    def search(used: list[int]) -> list[int]:
        chain = stops[:1]
        for start, goal in pairwise(stops):
            around = legs(start, goal).around
            numbers, analysis = around.corpus.numbers, around.analysis
            is_used = np.isin(analysis.event, snapshot[EVENT][np.array(used, int)])
            free = around.is_between & ~is_used & ~np.isin(numbers, [*chain, *stops, *avoided])
            rows = np.array([around.start, *np.flatnonzero(free), around.goal])
            vectors = story_vectors(analysis.counts[rows], analysis.df, analysis.population)
            path, arrived = shortest_path(vectors, analysis.key_terms[rows], limit, clique, not around.is_timeless)
            if not arrived:
                reason = (
                    f"No path keeps within distance {limit:g} and each story's {clique} nearest neighbours. "
                    "Raise --max-distance or --clique, or use the default method."
                )
                raise NoChain(reason, steps(snapshot, numbers[rows[path]]), steps(snapshot, [goal]))
            chain += numbers[rows[path[1:]]].tolist()
        return chain

    return search


def _refusal(leg: Leg, reason: str) -> NoChain:
    return NoChain(reason, *(steps(leg.snapshot, leg.around.corpus.numbers[rows]) for rows in leg.around.trails()))
