"""The two ends of a chain, chosen together: they are likely to be in order, and of different events."""

from typing import NamedTuple

import numpy as np

from storygraph.model.fitted import Signals, fitted_weights, log_odds
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.candidates import Candidates

CONSIDERED = 8  # readings of each end


class Pairs(NamedTuple):
    """Every reading of the start with every reading of the goal, each by its place among its end's candidates."""

    starts: np.ndarray
    goals: np.ndarray
    signals: Signals


def chosen_together(snapshot: Snapshot, start: Candidates, goal: Candidates) -> tuple[Candidates, Candidates]:
    """The same candidates, with the likeliest pair first and each one's chance given the other end's words."""
    found = pairs(snapshot, start, goal)
    if not len(found.starts):
        return start, goal
    odds = log_odds(fitted_weights("storygraph.chains")["ends"], found.signals).round(6)
    chances, best = np.exp(odds - odds.max()), odds.argmax()
    return _reordered(start, found.starts, chances, best), _reordered(goal, found.goals, chances, best)


def pairs(snapshot: Snapshot, start: Candidates, goal: Candidates) -> Pairs:
    one, other = (np.flatnonzero(end.chances[:CONSIDERED]) for end in (start, goal))
    starts, goals = one.repeat(len(other)), np.tile(other, len(one))
    first, last = start.numbers[starts], goal.numbers[goals]
    usable = (first != last) & (snapshot[EVENT][first] > 0) & (snapshot[EVENT][last] > 0)
    starts, goals, first, last = starts[usable], goals[usable], first[usable], last[usable]
    signals = {
        "words": np.log(start.chances[starts] * goal.chances[goals]),
        "backwards": snapshot[TIME][first] > snapshot[TIME][last],
        "one event": snapshot[EVENT][first] == snapshot[EVENT][last],
    }
    return Pairs(starts, goals, signals)


def _reordered(end: Candidates, places: np.ndarray, chances: np.ndarray, best: np.intp) -> Candidates:
    own = np.bincount(places, chances, len(end.numbers)) / chances.sum()
    order = np.lexsort((-own, np.arange(len(own)) != places[best]))
    return end._replace(numbers=end.numbers[order], chances=own[order])
