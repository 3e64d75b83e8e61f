"""The default chain: A* over the lattice, through the turning points between two stories.

A chain pays for what it tells and for what it does not. Each step has a price, which rises as the reader's patience
runs out, and each development that it passes over costs that development's worth. So its length follows the story.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from storygraph.chains.astar import astar
from storygraph.chains.links import Links
from storygraph.chains.scales import crowding
from storygraph.model.chain import LONGEST_CHAIN
from storygraph.model.fitted import Weights, log_odds

BRIEF = 3  # days: over a shorter span, steps may share a day
# These rank what a chain does only when it must. A development is worth about 1 at most.
WEAK_LINK, SAME_DAY, UNUSED_STEP, LEAP = 0.25, 3.0, 20.0, 2000.0

State = tuple[int, int]  # a place among the stories, and how many middle steps lead up to it


@dataclass
class Route:
    """Stories in the order in which a chain may visit them, from the start to the goal."""

    worth: np.ndarray
    is_stop: np.ndarray  # the ends, and what the chain was told to go through
    in_concept: np.ndarray  # for each two stories
    link_costs: np.ndarray  # infinite where a link is barred
    price: float  # of the first step; the second costs twice as much, and so on

    def cheapest(self, middles: int | None = None) -> list[int] | None:
        """The places along the best chain, which has as near to `middles` middle steps as can be."""
        last, most = len(self.worth) - 1, LONGEST_CHAIN - 2 if middles is None else middles
        taken = np.arange(most + 1)
        prices = self.price * taken if middles is None else np.zeros(most + 1)
        closing = np.zeros(most + 1) if middles is None else UNUSED_STEP * (most - taken)
        estimates, passed = self._without_links(prices, closing), np.cumsum(self.worth)
        stops = np.flatnonzero(self.is_stop)

        def successors(state: State) -> Iterator[tuple[State, float, float]]:
            place, count = state
            stop = stops[stops.searchsorted(place, "right")]
            # Successors come from the story's concepts. Only a stop may be reached without one, as a last resort.
            onward = np.append(place + 1 + np.flatnonzero(self.in_concept[place, place + 1 : stop]), stop)
            costs = self.link_costs[place, onward] + passed[onward - 1] - passed[place]
            costs += LEAP * ~self.in_concept[place, onward]
            for later, cost in zip(onward.tolist(), costs.tolist()):
                if later == last:
                    yield (last, 0), cost + closing[count], 0
                elif count < most:
                    yield (later, count + 1), cost + prices[count + 1], estimates[later, count + 1]

        path = astar((0, 0), (last, 0), successors)
        return [place for place, _ in path] if path else None

    def _without_links(self, prices: np.ndarray, closing: np.ndarray) -> np.ndarray:
        """The cost from each state to the goal if links were free, which is a consistent estimate."""
        costs = np.tile(closing, (len(self.worth), 1))
        for place in range(len(self.worth) - 2, 0, -1):
            taking = np.append(prices[1:] + costs[place, 1:], np.inf)
            passing = np.inf if self.is_stop[place] else self.worth[place] + costs[place]
            costs[place - 1] = np.minimum(taking, passing)
        return costs


def link_costs(links: Links, weights: Weights) -> np.ndarray:
    """The stories of `links` are in visiting order. No cost is negative, as A* requires."""
    days = links.days
    span = days[-1] - days[0]
    progress = (days - days[0]) / span if span > 0 else np.linspace(0, 1, len(days))
    share = np.abs(progress - progress[:, None])
    faults = {
        "long gap": share**2,
        "crowding": crowding(share),
        "repeat": links.repetition,
        "doubt": 1 - links.chances,
    }
    is_same_day = (np.floor(days) == np.floor(days)[:, None]) & (span >= BRIEF)
    return log_odds(weights, faults) + SAME_DAY * is_same_day + WEAK_LINK * links.is_weak
