"""What lies between two stories: whether they are tied at all, and what each development on the way is worth."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from storygraph.chains.scales import top_mean
from storygraph.chains.significance import step_signals
from storygraph.chains.surroundings import Surroundings
from storygraph.chains.tie import tie_signals
from storygraph.chains.verdict import TIED
from storygraph.model.fitted import Signals, Weights, chance, fitted_weights, log_odds
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.chaining.gathering import surroundings


@dataclass
class Leg:
    """Nothing here depends on what a chain is told to visit or avoid, so steering one step leaves the others be."""

    snapshot: Snapshot
    start: int  # a story's number
    goal: int
    weights: dict[str, Weights]

    @cached_property
    def around(self) -> Surroundings:
        return surroundings(self.snapshot, self.start, self.goal)

    @cached_property
    def tie_signals(self) -> Signals:
        return tie_signals(self.around)

    @property
    def tie(self) -> float:
        """The chance that the two are related."""
        return chance(log_odds(self.weights["tie"], self.tie_signals)).item()

    @cached_property
    def step_signals(self) -> Signals:
        return step_signals(self.around, self.snapshot.stories)

    @cached_property
    def worth(self) -> dict[int, float]:
        """By number, in visiting order: each candidate's chance of being a turning point, where the best have 1."""
        around, rows = self.around, self.around.candidates
        if not len(rows):
            return {}
        chances = chance(log_odds(self.weights["step"], self.step_signals))
        worth = chances / top_mean(chances)
        order = rows.searchsorted(around.in_visiting_order(rows))
        return dict(zip(around.corpus.numbers[rows[order]].tolist(), worth[order].round(6).tolist()))


class Legs:
    """The legs that one question looks at, each studied once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.weights = snapshot, dict(fitted_weights("storygraph.chains"))
        self._studied: dict[tuple[int, int], Leg] = {}

    def __call__(self, start: int, goal: int) -> Leg:
        return self._studied.setdefault((start, goal), Leg(self.snapshot, start, goal, self.weights))

    def through(self, stops: list[int]) -> list[Leg]:
        """One leg if the ends are tied. Otherwise the chain has to turn at some of the stops between them."""
        turns = list(stops)
        if self(stops[0], stops[-1]).tie >= TIED:
            turns = [stops[0], stops[-1]]
        for stop in turns[1:-1]:
            at = turns.index(stop)
            if self(turns[at - 1], turns[at + 1]).tie >= TIED:
                turns.remove(stop)
        return [self(start, goal) for start, goal in pairwise(turns)]
