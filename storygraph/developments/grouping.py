"""Split each event into developments, and find the report that broke each development and each event."""

from typing import NamedTuple

import numpy as np

from storygraph.developments.retelling import Pairs, group_retellings, recent_pairs, retelling_signals
from storygraph.developments.telling import Telling, best_in_group, per_group, sum_of_others
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.fitted import Signals, chance, fitted_weights, log_odds
from storygraph.model.kind import NO_DEVELOPMENT
from storygraph.model.sparse import entry_rows, with_data

UNTITLED_PLACES = 4  # a story without a title is shown by its first words


class Developments(NamedTuple):
    """One value for each row of the window. Rows outside the chosen ones have NO_DEVELOPMENT."""

    development: np.ndarray  # int32 row of the report that broke the story's development, or NO_DEVELOPMENT
    broke: np.ndarray  # int32 row of the report that broke the story's event, or NO_DEVELOPMENT
    headline: np.ndarray  # int32 row of the story whose title says best what happened in the story's event

    @property
    def sizes(self) -> np.ndarray:
        """At a development's report, how many stories it has, copies included. Elsewhere 0."""
        return np.bincount(self.development[self.development >= 0], minlength=len(self.development))


def find_developments(
    corpus: Corpus,
    analysis: Analysis,
    kind: np.ndarray,
    straightness: np.ndarray,
    rows: np.ndarray | None = None,
) -> Developments:
    """`rows` are ascending and make up whole events; by default, every analysed story."""
    rows = np.flatnonzero(analysis.event) if rows is None else rows
    development, broke, headline = np.full((3, len(corpus.times)), NO_DEVELOPMENT, np.int32)
    if not len(rows):
        return Developments(development, broke, headline)
    weights, telling = fitted_weights(__package__), Telling.of(corpus, analysis, kind, straightness, rows)
    pairs = recent_pairs(telling)
    chances = chance(log_odds(weights["retelling"], retelling_signals(telling, pairs)))
    group = group_retellings(pairs, chances)
    odds = log_odds(weights["reporter"], reporter_signals(telling, group))
    reporter = with_orphans(best_in_group(odds, group, telling.is_report, len(rows))[group], pairs, chances)
    odds = log_odds(weights["broke"], broke_signals(telling, reporter))
    breaker = best_in_group(odds, telling.event, reporter == np.arange(len(rows)), len(rows))
    row_or_none = np.append(telling.rows, NO_DEVELOPMENT)
    development[telling.rows], broke[telling.rows] = row_or_none[reporter], row_or_none[breaker[telling.event]]
    odds = log_odds(weights["headline"], headline_signals(telling, reporter, breaker[telling.event]))
    allowed = telling.is_report | (breaker[telling.event] < 0)
    headline[telling.rows] = telling.rows[best_in_group(odds, telling.event, allowed, len(rows))[telling.event]]
    return Developments(development, broke, headline)


def reporter_signals(telling: Telling, group: np.ndarray) -> Signals:
    """What marks the report that broke a development, among its stories."""
    return {
        "straight": np.log(telling.straightness + 0.01),
        "typical": _typicality(telling, group),
        "delay": np.log1p(24 * (telling.days - per_group(np.minimum, telling.days, group)[group])),
        "share before it": _share_before(telling.days, group),
        "copy": telling.is_copy,
    }


def broke_signals(telling: Telling, reporter: np.ndarray) -> Signals:
    """What marks the report that broke an event, among the reports that broke its developments."""
    return {
        "straight": np.log(telling.straightness + 0.01),
        "typical": _typicality(telling, telling.event),
        "size": np.log(np.bincount(reporter[reporter >= 0], minlength=len(reporter)).clip(min=1)),
        "share before it": _share_before(telling.days, telling.event),
    }


def headline_signals(telling: Telling, reporter: np.ndarray, breaker: np.ndarray) -> Signals:
    """What marks the title that says what happened. A side angle or a mistake shares little with the other titles."""
    depth, story = telling.openings.data, entry_rows(telling.openings)
    has_title = np.bincount(story, depth == 0, len(reporter)) > 0
    in_title = with_data(telling.openings, (depth <= np.where(has_title, 0, UNTITLED_PLACES)[story]).astype(float))
    support = sum_of_others(in_title, telling.event) * in_title.data * np.sqrt(telling.rarity.clip(min=0))
    # Dividing by less than the whole length lets a title that says more beat one that is only a name.
    agreed = np.bincount(story, support, len(reporter)) / (np.bincount(story, in_title.data, len(reporter)) + 4)
    return {
        "titles agree": agreed / (per_group(np.maximum, agreed, telling.event)[telling.event] + 1e-6),
        "straight": np.log(telling.straightness + 0.01),
        "tells the breaking news": reporter == breaker,
        "broke it": breaker == np.arange(len(reporter)),
    }


def with_orphans(reporter: np.ndarray, pairs: Pairs, chances: np.ndarray) -> np.ndarray:
    """A story whose group has no report goes with the story nearest to it that has one."""
    orphan, other = np.append(pairs.later, pairs.earlier), np.append(pairs.earlier, pairs.later)
    usable = (reporter[orphan] < 0) & (reporter[other] >= 0)
    best = best_in_group(np.tile(chances, 2), orphan, usable, len(reporter))
    adopted = reporter.copy()
    adopted[best >= 0] = reporter[other[best[best >= 0]]]
    return adopted


def _share_before(days: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The share of its group that is strictly earlier than each story."""
    order, place = np.lexsort((days, group)), np.arange(len(days))
    new_group, new_time = np.diff(group[order], prepend=-1) != 0, np.diff(days[order], prepend=0) != 0
    earlier = np.empty(len(order))
    earlier[order] = np.maximum.accumulate(place * (new_group | new_time)) - np.maximum.accumulate(place * new_group)
    return earlier / np.bincount(group)[group]


def _typicality(telling: Telling, group: np.ndarray) -> np.ndarray:
    """How much each story is like the others of its group, over the most that any of them is."""
    vectors = telling.vectors
    fit = np.bincount(entry_rows(vectors), vectors.data * sum_of_others(vectors, group), len(group))
    return fit / (per_group(np.maximum, fit, group)[group] + 1e-6)
