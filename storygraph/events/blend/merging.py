"""Events by agglomeration: in rounds, each group joins the neighbour that is likeliest to be the same event."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.signals import (
    Groups,
    Signals,
    Weights,
    log_odds,
    pair_signals,
    subject_penalty,
    surroundings,
)

# Sure merges go first, so that doubtful ones are judged with whole groups as evidence. In log-odds above the bar.
HEAD_STARTS = (3, 2.5, 2, 1.7, 1.4, 1.1, 0.8, 0.6, 0.4, 0.2, *[0] * 10)
HOPELESS = 7  # a pair this far below the bar is not looked at again

# Told of each round: every story's group, the pairs just scored, and their signals and log-odds.
Observer = Callable[[np.ndarray, np.ndarray, np.ndarray, Signals, np.ndarray], None]


@dataclass(frozen=True)
class Merged:
    group: np.ndarray  # of each story, numbered from 0
    doubt: np.ndarray  # for each group, the best log-odds that it belongs to a group that began earlier


def merge(
    profiles: Profiles,
    rows: np.ndarray,
    neighbours: np.ndarray,
    similarities: np.ndarray,
    known: np.ndarray,
    weights: Weights,
    bar: float,
    observe: Observer | None = None,
) -> Merged:
    """Group these ascending rows while the log-odds are above `bar`.

    Rows with the same positive `known` start together, and two such groups never merge.
    """
    group = np.unique(np.where(known > 0, -known, np.arange(len(rows))), return_inverse=True)[1]
    around = surroundings(profiles, rows, neighbours, similarities)
    group_of = np.full(len(profiles.days) + 1, -1)  # the spare last place is where a neighbour of -1 looks
    group_of[rows] = group
    linked = group_of[neighbours] >= 0
    one, other, closest = group[np.nonzero(linked)[0]], group_of[neighbours[linked]], similarities[linked]
    odds = np.full(len(one), np.nan)  # NaN until a pair is scored, and again when either group changes
    squares = np.full((group.max() + 1, 4), np.nan)
    for head_start in (*HEAD_STARTS, None):
        groups = Groups.of(profiles, rows, group, around)
        groups.squares[:] = squares
        groups.measure(profiles, np.flatnonzero(np.isnan(squares[:, 0])))
        is_known = np.bincount(group, known > 0) > 0

        stale = np.isnan(odds)
        chosen = stale & (one != other)
        larger, smaller, nearest = _distinct_pairs(one[chosen], other[chosen], closest[chosen], groups.sizes)
        signals = pair_signals(profiles, groups, larger, smaller, nearest)
        scored = log_odds(weights, signals) - subject_penalty(groups, larger, smaller)
        if observe:
            observe(group, larger, smaller, signals, scored)
        hopeful = scored > bar - HOPELESS
        one, other, closest, odds = (
            np.append(old[~stale], new[hopeful])
            for old, new in ((one, larger), (other, smaller), (closest, nearest), (odds, scored))
        )
        if head_start is None:
            break
        likely = (odds > bar + head_start) & ~(is_known[one] & is_known[other])
        if not head_start and not likely.any():
            break
        movers, targets = _moves(one[likely], other[likely], odds[likely], is_known)

        renamed = np.arange(len(squares))
        renamed[movers] = targets
        kept, renamed = np.unique(renamed, return_inverse=True)
        group, one, other, squares = renamed[group], renamed[one], renamed[other], groups.squares[kept]
        squares[renamed[targets]] = np.nan
        odds[np.isnan(squares[one, 0] + squares[other, 0])] = np.nan

    begins = np.unique(group, return_index=True)[1]
    doubt = np.full(len(begins), bar - HOPELESS, float)
    np.maximum.at(doubt, np.where(begins[one] > begins[other], one, other), odds)
    return Merged(group, doubt)


def _distinct_pairs(
    one: np.ndarray, other: np.ndarray, closest: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Each pair once, as its larger group (or on a tie its first), its smaller group, and its greatest `closest`."""
    swap = (sizes[one] < sizes[other]) | ((sizes[one] == sizes[other]) & (one > other))
    pairs, which = np.unique(np.where(swap, other << 32 | one, one << 32 | other), return_inverse=True)
    best = np.zeros(len(pairs), np.float32)
    np.maximum.at(best, which, closest)
    return pairs >> 32, pairs & 0xFFFFFFFF, best


def _moves(
    larger: np.ndarray, smaller: np.ndarray, odds: np.ndarray, is_known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which groups move, and where to. A group moves along its best pair, if it is that pair's smaller or new side."""
    order = np.argsort(-odds, kind="stable")
    pairs = np.column_stack([larger, smaller])[order]
    pairs = np.where(is_known[pairs[:, 1:]], pairs[:, ::-1], pairs)
    best = np.unique(pairs, return_index=True)[1]
    targets, movers = pairs[best[best % 2 == 1] // 2].T
    settled = ~np.isin(targets, movers)  # nobody follows a group that is itself moving
    return movers[settled], targets[settled]
