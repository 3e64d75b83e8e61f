"""The log-odds that groups of stories are one event, less the bar that they have to pass."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from storygraph.events.blend.neighbours import Links
from storygraph.events.blend.profiles import TEXT, Profiles
from storygraph.events.blend.signals import Groups, pair_signals
from storygraph.model.arrays import distinct, offsets, places_of
from storygraph.model.fitted import Signals, Weights, log_odds

# Told of every judgement of pairs: the rule, some rows and their groups, the pairs, and their signals and log-odds.
Observer = Callable[[str, np.ndarray, np.ndarray, Links, Signals, np.ndarray], None]


def unknown_squares(groups: int) -> np.ndarray:
    """Room for `Groups.squares`, which a Judge fills in as it needs them."""
    return np.full((groups, 5), np.nan, np.float32)


@dataclass(frozen=True)
class Judge:
    """In each method, `group` goes with `rows` and is numbered from 0."""

    profiles: Profiles
    traits: np.ndarray
    weights: dict[str, Weights]  # for each rule
    bar: float = 0
    observe: Observer | None = None

    def pairs(
        self, rule: str, rows: np.ndarray, group: np.ndarray, links: Links, squares: np.ndarray | None = None
    ) -> np.ndarray:
        """For links between groups. Their NaNs in `squares` are filled in, which spares a later call the work."""
        signals = self.signals(rows, group, links, squares)
        odds = log_odds(self.weights[rule], signals)
        if self.observe and len(odds):
            self.observe(rule, rows, group, links, signals, odds)
        return odds - self.bar

    def signals(self, rows: np.ndarray, group: np.ndarray, links: Links, squares: np.ndarray | None = None) -> Signals:
        linked = distinct(np.append(links.one, links.other))  # often few of the groups
        place = places_of(np.arange(group.max(initial=-1) + 1), linked)
        rows, group, links = rows[place[group] >= 0], place[group[place[group] >= 0]], links.between(place)
        members, sizes = rows[np.argsort(group, kind="stable")], np.bincount(group)
        groups = self._groups(members, sizes, None if squares is None else squares[linked])
        if squares is not None:
            squares[linked] = groups.squares
        products = self.profiles.products(members, sizes, links.one, links.other)
        return pair_signals(groups[links.one], groups[links.other], products, links.closest)

    def belonging(self, rows: np.ndarray, group: np.ndarray, links: Links) -> np.ndarray:
        """For links from a group of several to one of its own stories: that story against the rest."""
        members = np.append(rows[np.argsort(group, kind="stable")], links.other)
        sizes = np.append(np.bincount(group), np.ones(len(links.other), int))
        groups, alone = self._groups(members, sizes), np.arange(len(sizes) - len(links.other), len(sizes))
        products = self.profiles.products(members, sizes, links.one, alone)
        story = groups[alone]
        signals = pair_signals(
            groups[links.one].without(story, products), story, products - story.squares, links.closest
        )
        return log_odds(self.weights["later"], signals) - self.bar

    def _groups(self, members: np.ndarray, sizes: np.ndarray, squares: np.ndarray | None = None) -> Groups:
        squares = unknown_squares(len(sizes)) if squares is None else squares
        unknown = np.flatnonzero(np.isnan(squares[:, TEXT]))
        squares[unknown] = self.profiles.products(members, sizes, unknown, unknown)
        return Groups(np.add.reduceat(self.traits.take(members, axis=1), offsets(sizes)[:-1], axis=1), squares)
