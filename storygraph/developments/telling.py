"""Whole events, laid out for comparing their stories."""

from functools import cached_property

import numpy as np

from storygraph.model.analysis import Analysis
from storygraph.model.arrays import best_of_each, run_starts
from storygraph.model.corpus import Corpus
from storygraph.model.days import DAY
from storygraph.model.emphasis import places
from storygraph.model.kind import Kind
from storygraph.model.rarity import rarity
from storygraph.model.sparse import entry_rows, select

OPENING_DEPTH = 40  # the title and about eighty telling words say what is new; the rest is background
UNTITLED_DEPTH = 4  # a story without a title is shown by its first words
APART = 10  # days between one event and the next on the `clock`


class Telling:
    """The stories of each event in turn, in story order. A story's *place* is its position here.

    An *entry* is one term of one story's opening.
    """

    def __init__(self, corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> None:
        self.rows = rows = rows[np.argsort(analysis.event[rows], kind="stable")]
        self.event = np.unique(analysis.event[rows], return_inverse=True)[1]  # from 0, ascending
        days = corpus.times[rows] / DAY
        last_days = np.nan_to_num(per_group(np.fmax, days, self.event))
        self.days = np.where(np.isnan(days), last_days[self.event], days)
        outlets = {"": -1}
        self.outlet = np.array([outlets.setdefault(corpus.outlets[row], len(outlets)) for row in rows.tolist()])
        self.is_report, self.is_copy = analysis.kind[rows] == Kind.REPORT, corpus.copy_of[rows] >= 0
        self.straightness = analysis.straightness[rows]

        emphasis = analysis.emphasis[rows]
        openings = select(emphasis, places(emphasis) < OPENING_DEPTH)
        self.starts, self.terms, self.vocabulary = openings.indptr, openings.indices, openings.shape[1]
        self.story, self.depth = entry_rows(openings), places(openings)  # of each entry; a title's depth is 0
        self.rarity = rarity(analysis.df, analysis.population).clip(min=0)[self.terms]
        weight = self.rarity / (1 + self.depth / 10)
        self.weight = weight / np.sqrt(self.by_story(weight**2) + 1e-12)[self.story]  # each story is a unit vector

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def clock(self) -> np.ndarray:
        """Days, ascending through all the events, so that one search finds a span of time within any of them."""
        began, ended = (per_group(extreme, self.days, self.event) for extreme in (np.minimum, np.maximum))
        return self.days - began[self.event] + np.cumsum(np.append(0, np.ceil(ended - began) + APART))[self.event]

    @cached_property
    def in_title(self) -> np.ndarray:
        has_title = self.by_story(self.depth == 0) > 0
        return self.depth <= np.where(has_title, 0, UNTITLED_DEPTH)[self.story]

    @cached_property
    def event_cells(self) -> np.ndarray:
        return self.cells(self.event)

    def cells(self, group: np.ndarray) -> np.ndarray:
        """For each entry, a number that it shares with the entries of the same term in its story's group."""
        return np.unique(group[self.story].astype(np.int64) * self.vocabulary + self.terms, return_inverse=True)[1]

    def by_story(self, values: np.ndarray) -> np.ndarray:
        """The sum of each story's entries."""
        return np.bincount(self.story, values, len(self))


def per_group(reduce: np.ufunc, values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """One value for each group. Groups are numbered from 0, and none is empty."""
    order = np.argsort(group, kind="stable")
    return reduce.reduceat(values[order], run_starts(group[order]))


def sum_of_others(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each value, the sum of the rest of its group."""
    return np.bincount(group, values)[group] - values


def count_earlier(days: np.ndarray, group: np.ndarray) -> np.ndarray:
    """How many of its group are strictly earlier than each. Within a group, the days must ascend."""
    order, place = np.argsort(group, kind="stable"), np.arange(len(days))
    new_group, new_time = np.diff(group[order], prepend=-1) != 0, np.diff(days[order], prepend=0) != 0
    earlier = np.empty(len(order), np.int64)
    earlier[order] = np.maximum.accumulate(place * (new_group | new_time)) - np.maximum.accumulate(place * new_group)
    return earlier


def best_in_group(scores: np.ndarray, group: np.ndarray, allowed: np.ndarray, groups: int) -> np.ndarray:
    """For each group, the position of its best allowed member (the first, on a tie), or -1."""
    members, best = np.flatnonzero(allowed), np.full(groups, -1)
    winners = members[best_of_each(group[members], scores[members].round(5))]
    best[group[winners]] = winners
    return best
