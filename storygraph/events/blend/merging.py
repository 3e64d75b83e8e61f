"""Two ways to join groups of stories into events: in rounds, surest first; and day by day, as the news came."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from storygraph.events.blend.judging import Judge, unknown_squares
from storygraph.events.blend.neighbours import Links
from storygraph.model.arrays import best_of_each, distinct, places_of, run_starts

# Sure merges go first, so that doubtful ones are judged with whole groups as evidence. In log-odds above the bar.
HEAD_STARTS = (3, 2.5, 2, 1.6, 1.2, 0.9, 0.6, 0.4, 0.2, *[0] * 10)
HOPELESS = 5  # a pair this far below the bar is not looked at again

# The log-odds of pairs, given each story's group, the pairs, and room for a row of notes on each group that is NaN
# wherever the group has changed.
PairJudge = Callable[[np.ndarray, Links, np.ndarray], np.ndarray]


def merge_in_rounds(
    judge: PairJudge, group: np.ndarray, links: Links, is_fixed: np.ndarray | None = None
) -> np.ndarray:
    """Each story's group once every group has joined its likeliest, for as long as one has log-odds above 0.

    Groups are numbered from 0, and `links` are between them. One that others join keeps its number. One that
    `is_fixed` joins no other.
    """
    names, squares = np.arange(group.max() + 1), unknown_squares(group.max() + 1)
    is_fixed = np.zeros(len(names), bool) if is_fixed is None else is_fixed
    odds = np.full(len(links.one), np.nan)  # NaN until a pair is judged, and again when either group changes
    for head_start in HEAD_STARTS:
        if (is_stale := np.isnan(odds)).any():
            pull = np.where(is_fixed[names], np.inf, np.bincount(group))
            stale = _stronger_first(links[is_stale & (links.one != links.other)], pull)
            judged = judge(group, stale, squares)
            is_hopeful = judged > -HOPELESS
            links, odds = links[~is_stale] + stale[is_hopeful], np.r_[odds[~is_stale], judged[is_hopeful]]
        if not (odds > 0).any():
            break
        moves = _moves(links[odds > head_start], odds[odds > head_start])
        is_changed, renamed = np.zeros(len(names), bool), np.arange(len(names))
        is_changed[moves.one], is_changed[moves.other], renamed[moves.other] = True, True, moves.one
        odds[is_changed[links.one] | is_changed[links.other]] = squares[is_changed] = np.nan
        kept = distinct(renamed)
        renamed = places_of(renamed, kept)
        group, links, names, squares = renamed[group], links.between(renamed), names[kept], squares[kept]
    return names[group]


def follow_day_by_day(judge: Judge, group: np.ndarray, links: Links, day: np.ndarray) -> np.ndarray:
    """Each day's groups join the likeliest event so far, if it passes the bar.

    `group` covers every row. `links` lead from new stories, in order, to earlier or known ones, and `day` goes with
    them. Returns the new groups.
    """
    group, squares = group.copy(), unknown_squares(len(group))
    for start, end in pairwise([*run_starts(day), len(day)]):
        today = links[start:end].between(group)
        present = distinct(np.r_[today.one, today.other])
        place = places_of(group, present)
        rows, today = np.flatnonzero(place >= 0), links[start:end].between(place)
        pairs = Links(today.other, today.one, today.closest).distinct()
        known = squares[present]
        odds = judge.pairs("later", rows, place[rows], pairs, known)
        best = best_of_each(pairs.other, odds)
        moves = pairs[best[odds[best] > 0]]
        known[moves.one] = known[moves.other] = np.nan
        squares[present] = known
        present[moves.other] = present[moves.one]
        group[rows] = present[place[rows]]
    return group


def _stronger_first(links: Links, pull: np.ndarray) -> Links:
    """Each pair once, led by the group with more pull or, on a tie, the first. No group follows with infinite pull."""
    one, other = links.one, links.other
    swap = (pull[one] < pull[other]) | ((pull[one] == pull[other]) & (one > other))
    pairs = Links(np.where(swap, other, one), np.where(swap, one, other), links.closest).distinct()
    return pairs[np.isfinite(pull[pairs.other])]


def _moves(links: Links, odds: np.ndarray) -> Links:
    """The links along which `other` joins `one`: those that are its best, unless `one` is itself moving."""
    best = best_of_each(np.r_[links.one, links.other], np.r_[odds, odds]) - len(odds)
    moves = links[best[best >= 0]]
    return moves[~np.isin(moves.one, moves.other)]
