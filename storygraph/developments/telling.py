"""Whole events, laid out for comparing their stories."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import PLACE, Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.kind import Kind
from storygraph.model.sparse import entry_rows, select, with_data

OPENING_PLACES = 40  # the title and about eighty telling words say what is new; the rest is background


@dataclass(frozen=True)
class Telling:
    """The stories of each event in turn, in story order. A story's *place* is its position here."""

    rows: np.ndarray
    event: np.ndarray  # from 0, ascending
    days: np.ndarray  # an undated story takes the last date of its event
    outlet: np.ndarray  # a number for each, or -1 where unknown
    is_report: np.ndarray
    is_copy: np.ndarray
    straightness: np.ndarray
    openings: csr_array  # how early each term of the opening comes, 0 being the title
    rarity: np.ndarray  # of each entry of `openings`
    vectors: csr_array  # the same entries as unit rows that favour rare and early terms

    @classmethod
    def of(
        cls, corpus: Corpus, analysis: Analysis, kind: np.ndarray, straightness: np.ndarray, rows: np.ndarray
    ) -> "Telling":
        rows = rows[np.argsort(analysis.event[rows], kind="stable")]
        event = np.unique(analysis.event[rows], return_inverse=True)[1]
        days = corpus.times[rows] / 86400
        days = np.where(np.isnan(days), np.nan_to_num(per_group(np.fmax, days, event))[event], days)
        outlets = {"": -1}
        outlet = np.array([outlets.setdefault(corpus.outlets[row], len(outlets)) for row in rows.tolist()])
        emphasis = analysis.emphasis[rows]
        openings = select(with_data(emphasis, emphasis.data & PLACE), emphasis.data & PLACE < OPENING_PLACES)
        rarity = np.log((analysis.population + 1) / (analysis.df[openings.indices] + 0.5))
        values, story = rarity / (1 + openings.data / 10), entry_rows(openings)
        vectors = with_data(openings, values / np.sqrt(np.bincount(story, values**2) + 1e-12)[story])
        is_report, is_copy = kind[rows] == Kind.REPORT, corpus.copy_of[rows] >= 0
        return cls(rows, event, days, outlet, is_report, is_copy, straightness[rows], openings, rarity, vectors)


def per_group(reduce: np.ufunc, values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """One value for each group. Groups are numbered from 0, and none is empty."""
    order = np.argsort(group, kind="stable")
    return reduce.reduceat(values[order], np.flatnonzero(np.diff(group[order], prepend=-1)))


def sum_of_others(matrix: csr_array, group: np.ndarray) -> np.ndarray:
    """For each entry, the sum of its column over the other rows of its row's group."""
    cell = group[entry_rows(matrix)].astype(np.int64) * matrix.shape[1] + matrix.indices
    cell = np.unique(cell, return_inverse=True)[1]
    return np.bincount(cell, matrix.data)[cell] - matrix.data


def best_in_group(scores: np.ndarray, group: np.ndarray, allowed: np.ndarray, groups: int) -> np.ndarray:
    """For each group, the position of its best allowed member (the first, on a tie), or -1."""
    places = np.flatnonzero(allowed)
    places = places[np.lexsort((-scores[places].round(5), group[places]))]
    found, firsts = np.unique(group[places], return_index=True)
    best = np.full(groups, -1)
    best[found] = places[firsts]
    return best
