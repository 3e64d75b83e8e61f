"""Split each event into developments, and find the report that broke each development and each event."""

from typing import NamedTuple

import numpy as np

from storygraph.developments.leading import (
    broke_signals,
    headline_signals,
    is_fair_title,
    is_old_news,
    reporter_signals,
)
from storygraph.developments.retelling import Pairs, group_retellings, recent_pairs, retelling_signals
from storygraph.developments.telling import Telling, best_in_group
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.fitted import Signals, chance, fitted_weights, log_odds
from storygraph.model.kind import NO_DEVELOPMENT, Kind


class Developments(NamedTuple):
    """A row for each row of the window, or NO_DEVELOPMENT."""

    development: np.ndarray  # the report that broke the story's development
    broke: np.ndarray  # the report that broke its event
    headline: np.ndarray  # the story whose title says best what happened in its event

    @property
    def sizes(self) -> np.ndarray:
        """At a development's report, how many stories it has, copies included. Elsewhere 0."""
        return np.bincount(self.development[self.development >= 0], minlength=len(self.development))


def find_developments(corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> Developments:
    """For these rows, which ascend and make up whole events."""
    found = Developments(*np.full((3, len(corpus)), NO_DEVELOPMENT, np.int32))
    _, event, sizes = np.unique(analysis.event[rows], return_inverse=True, return_counts=True)
    alone, together = rows[sizes[event] == 1], rows[sizes[event] > 1]  # most events have nothing to compare
    found.development[alone] = found.broke[alone] = np.where(analysis.kind[alone] == Kind.REPORT, alone, NO_DEVELOPMENT)
    found.headline[alone] = alone
    if len(together):
        telling = Telling(corpus, analysis, together)
        reporter = reporters(telling)
        breaker, row_or_none = breakers(telling, reporter), np.append(telling.rows, NO_DEVELOPMENT)
        may_head = is_fair_title(telling, telling.is_report | (breaker < 0))
        heading = _best("headline", headline_signals(telling, breaker), telling.event, may_head)
        for column, places in zip(found, (reporter, breaker, heading)):
            column[telling.rows] = row_or_none[places]
    return found


def groups(telling: Telling) -> tuple[np.ndarray, Pairs, np.ndarray]:
    """The group of each place, and the pairs and their chances that it rests on."""
    pairs = recent_pairs(telling)
    chances = chance(log_odds(fitted_weights(__package__)["retelling"], retelling_signals(telling, pairs)))
    return group_retellings(pairs, chances), pairs, chances


def reporters(telling: Telling) -> np.ndarray:
    """For each place, that of the report that broke its development, or -1."""
    group, pairs, chances = groups(telling)
    reporter = _best("reporter", reporter_signals(telling, group), group, telling.is_report)
    # A story whose group has no report goes with the story most like it that has one.
    orphan, other = np.append(pairs.later, pairs.earlier), np.append(pairs.earlier, pairs.later)
    best = best_in_group(np.tile(chances, 2), orphan, (reporter[orphan] < 0) & (reporter[other] >= 0), len(telling))
    reporter[best >= 0] = reporter[other[best[best >= 0]]]
    return reporter


def breakers(telling: Telling, reporter: np.ndarray) -> np.ndarray:
    """For each place, that of the report that broke its event, or -1."""
    signals, leads = broke_signals(telling, reporter), reporter == np.arange(len(telling))
    timely = _best("broke", signals, telling.event, leads & ~is_old_news(telling))
    return np.where(timely >= 0, timely, _best("broke", signals, telling.event, leads))


def _best(model: str, signals: Signals, group: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    return best_in_group(log_odds(fitted_weights(__package__)[model], signals), group, allowed, len(group))[group]
