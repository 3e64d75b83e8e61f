"""Split each event into developments, and find the report that broke each development and each event."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel
from storygraph.model.analysis import PLACE, Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.fitted import Signals, Weights, fitted_weights, log_odds
from storygraph.model.kind import NO_DEVELOPMENT, Kind
from storygraph.model.sparse import entry_rows, select, with_data

OPENING_PLACES = 40  # the title and about the first eighty telling words say what is new; the rest is background
LOOK_BACK = 200  # earlier stories of its event that a story is compared with


class Developments(NamedTuple):
    """One value for each row of the window. Rows outside the chosen ones have NO_DEVELOPMENT."""

    development: np.ndarray  # int32 row of the report that broke the story's development, or NO_DEVELOPMENT
    broke: np.ndarray  # int32 row of the report that broke the story's event, or NO_DEVELOPMENT

    @property
    def sizes(self) -> np.ndarray:
        """At a development's report, how many stories it has, copies included. Elsewhere 0."""
        return np.bincount(self.development[self.development >= 0], minlength=len(self.development))


class Telling(NamedTuple):
    """Whole events: the stories of each in turn, in story order."""

    rows: np.ndarray
    event: np.ndarray  # from 0, ascending
    days: np.ndarray  # 0 where undated
    vectors: csr_array  # unit rows
    is_report: np.ndarray
    straightness: np.ndarray
    is_copy: np.ndarray

    @classmethod
    def of(
        cls, corpus: Corpus, analysis: Analysis, kind: np.ndarray, straightness: np.ndarray, rows: np.ndarray
    ) -> "Telling":
        rows = rows[np.argsort(analysis.event[rows], kind="stable")]
        event = np.unique(analysis.event[rows], return_inverse=True)[1]
        days = corpus.times[rows] / 86400
        days = np.where(np.isnan(days), np.nan_to_num(_per_group(np.fmax, days, event))[event], days)
        is_report, is_copy = kind[rows] == Kind.REPORT, corpus.copy_of[rows] >= 0
        return cls(rows, event, days, _openings(analysis, rows), is_report, straightness[rows], is_copy)


def find_developments(
    corpus: Corpus, analysis: Analysis, kind: np.ndarray, straightness: np.ndarray, rows: np.ndarray | None = None
) -> Developments:
    """`rows` are ascending and make up whole events; by default, every analysed story."""
    rows = np.flatnonzero(analysis.event) if rows is None else rows
    development, broke = np.full((2, len(corpus.times)), NO_DEVELOPMENT, np.int32)
    if len(rows):
        weights, telling = fitted_weights(__package__), Telling.of(corpus, analysis, kind, straightness, rows)
        group = bursts(telling, weights["joining"])
        reporter = best_in_group(
            log_odds(weights["reporter"], reporter_signals(telling, group)), group, telling.is_report
        )
        leads = reporter[group] == np.arange(len(rows))
        breaker = best_in_group(log_odds(weights["broke"], broke_signals(telling, group)), telling.event, leads)
        row_or_none = np.append(telling.rows, NO_DEVELOPMENT)
        development[telling.rows] = row_or_none[_adopted(telling, reporter[group])]
        broke[telling.rows] = row_or_none[breaker[telling.event]]
    return Developments(development, broke)


def bursts(telling: Telling, weights: Weights) -> np.ndarray:
    """Number the groups of stories that open alike at about the same time."""
    vectors = telling.vectors
    columns = vectors.indptr, vectors.indices, vectors.data, vectors.shape[1]
    return _single_pass(*columns, telling.event, telling.days, weights["least similarity"], weights["more each day"])


def reporter_signals(telling: Telling, group: np.ndarray) -> Signals:
    """What marks the report that broke a development, among its stories."""
    sizes = np.bincount(group)
    delay = telling.days - _per_group(np.minimum, telling.days, group)[group]
    return {
        "straight": np.log(telling.straightness + 0.01),
        "typical": _typicality(telling.vectors, group),
        "delay": np.log1p(24 * delay),
        "stories before it": np.log1p(_earlier(telling.days, group)),
        "share before it": _earlier(telling.days, group) / sizes[group],
        "copy": telling.is_copy,
    }


def broke_signals(telling: Telling, group: np.ndarray) -> Signals:
    """What marks the report that broke an event, among the reports that broke its developments."""
    event = telling.event
    return {
        "straight": np.log(telling.straightness + 0.01),
        "typical": _typicality(telling.vectors, event),
        "size": np.log(np.bincount(group))[group],
        "share before it": _earlier(telling.days, event) / np.bincount(event)[event],
        "stories before it": np.log1p(_earlier(telling.days, event)),
    }


def best_in_group(scores: np.ndarray, group: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """For each group, the place of its best allowed member (the earliest, on a tie), or -1."""
    places = np.flatnonzero(allowed)
    places = places[np.lexsort((-scores[places].round(5), group[places]))]
    groups, firsts = np.unique(group[places], return_index=True)
    best = np.full(group.max() + 1, -1)
    best[groups] = places[firsts]
    return best


def _openings(analysis: Analysis, rows: np.ndarray) -> csr_array:
    emphasis = analysis.emphasis[rows]
    early = select(emphasis, emphasis.data & PLACE < OPENING_PLACES)
    rarity = np.log((getattr(analysis, "population", len(analysis.event)) + 1) / (analysis.df[early.indices] + 0.5))
    values, story = rarity / (1 + (early.data & PLACE) / 10), entry_rows(early)
    return with_data(early, values / np.sqrt(np.bincount(story, values**2) + 1e-12)[story])


def _per_group(reduce: np.ufunc, values: np.ndarray, group: np.ndarray) -> np.ndarray:
    order = np.argsort(group, kind="stable")
    return reduce.reduceat(values[order], np.flatnonzero(np.diff(group[order], prepend=-1)))


def _earlier(days: np.ndarray, group: np.ndarray) -> np.ndarray:
    """How many stories of its group are strictly earlier than each."""
    order = np.lexsort((days, group))
    place = np.arange(len(order))
    new_group, new_time = np.diff(group[order], prepend=-1) != 0, np.diff(days[order], prepend=0) != 0
    earlier = np.empty(len(order), np.int64)
    earlier[order] = np.maximum.accumulate(place * (new_group | new_time)) - np.maximum.accumulate(place * new_group)
    return earlier


def _typicality(vectors: csr_array, group: np.ndarray) -> np.ndarray:
    """Each story's mean similarity to the others of its group, over the group's best."""
    story = entry_rows(vectors)
    cell = np.unique(group[story].astype(np.int64) * vectors.shape[1] + vectors.indices, return_inverse=True)[1]
    others = np.bincount(cell, vectors.data)[cell] - vectors.data
    fit = np.bincount(story, vectors.data * others, len(group))
    return fit / (_per_group(np.maximum, fit, group)[group] + 1e-6)


def _adopted(telling: Telling, reporter: np.ndarray) -> np.ndarray:
    """Stories whose burst has no report go with the report of their event that is nearest in time."""
    place, has = np.arange(len(reporter)), reporter >= 0
    before = np.maximum.accumulate(np.where(has, place, 0))
    after = np.minimum.accumulate(np.where(has, place, place[-1])[::-1])[::-1]
    sides = np.stack([before, after])
    usable = has[sides] & (telling.event[sides] == telling.event)
    gaps = np.where(usable, np.abs(telling.days[sides] - telling.days), np.inf)
    return np.where(usable.any(axis=0), reporter[sides[gaps.argmin(axis=0), place]], -1)


@kernel
def _single_pass(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    vocabulary: int,
    event: np.ndarray,
    days: np.ndarray,
    least: float,
    each_day: float,
) -> np.ndarray:
    """Each story joins the group that it is most like on average, if that beats a bar which rises with the group's age."""
    group, began = np.empty(len(event), np.int64), np.empty(len(event))
    total, compared, own = np.zeros(len(event)), np.zeros(len(event)), np.zeros(vocabulary)
    groups = oldest = 0
    for story in range(len(event)):
        while event[oldest] != event[story] or story - oldest > LOOK_BACK:
            oldest += 1
        for entry in range(starts[story], starts[story + 1]):
            own[terms[entry]] = values[entry]
        for other in range(oldest, story):
            compared[group[other]] += 1
            for entry in range(starts[other], starts[other + 1]):
                total[group[other]] += own[terms[entry]] * values[entry]
        best, best_margin = groups, 0.0
        for other in range(oldest, story):
            candidate = group[other]
            if compared[candidate]:
                margin = total[candidate] / compared[candidate] - least - each_day * (days[story] - began[candidate])
                if margin > best_margin:
                    best, best_margin = candidate, margin
                total[candidate] = compared[candidate] = 0
        group[story] = best
        if best == groups:
            began[best], groups = days[story], groups + 1
        for entry in range(starts[story], starts[story + 1]):
            own[terms[entry]] = 0
    return group
