"""The evidence that some words mean a development, and that the archive reports such a thing at all."""

from typing import NamedTuple

import numpy as np

from storygraph.developments.matching import Match
from storygraph.developments.wording import Sense
from storygraph.model.days import DAY
from storygraph.model.fitted import Signals
from storygraph.model.groups import greatest

BURST_DAYS = 3.0
HEADLINE_TOKENS = 40  # a story no longer than this is a bare headline


class Asked(NamedTuple):
    senses: list[Sense]
    shares: np.ndarray  # how much each counts. They sum to 1
    is_name: np.ndarray


class Pool(NamedTuple):
    """The stories that were read, by row of their window."""

    match: Match
    rough: np.ndarray  # how well each matches by its postings
    in_event: np.ndarray  # senses x stories: how much the story's event uses each sense, from 0 to 1
    report: np.ndarray  # the row of the report that broke its development
    is_report: np.ndarray
    straightness: np.ndarray
    times: np.ndarray
    lengths: np.ndarray


def meaning_signals(asked: Asked, pool: Pool) -> tuple[np.ndarray, Signals]:
    """The rows that the words may stand for, and their signals: each development's reports from its first day."""
    is_fresh = pool.is_report & (np.abs(pool.times - pool.times[pool.report]) < DAY)
    reports = np.flatnonzero(is_fresh | (pool.report == np.arange(len(pool.report))))

    def best(values: np.ndarray) -> np.ndarray:
        """Over the report's development, whose stories supply each other's words."""
        return greatest(values, pool.report, len(pool.report))[pool.report[reports]]

    overall, in_event = asked.shares @ pool.match.strength, pool.in_event[:, reports]
    actions = asked.shares * np.array([sense.is_action for sense in asked.senses])
    actions = actions if actions.any() else asked.shares
    decisive = [best(done) for done, sense in zip(pool.match.done, asked.senses) if sense.is_decisive]
    # Many stories say a thing just after it happens, and few before.
    saying = (pool.match.sentence / (pool.match.sentence.max() + 1e-9)) ** 4  # near 0 at half the best
    days_later = np.nan_to_num((pool.times - pool.times[reports, None]) / DAY, nan=np.inf)
    return reports, {
        "report's match": overall[reports],
        "rough match": best(pool.rough),
        "words in its stories": asked.shares @ np.array([best(strength) for strength in pool.match.strength]),
        "words in its event": np.log(in_event + 0.05).sum(axis=0),
        "a name is missing": (in_event[asked.is_name] == 0).any(axis=0),
        "action is done": best(actions @ pool.match.done / actions.sum()),
        "report has the action": (actions @ pool.match.done / actions.sum())[reports],
        "decisive act is buried": (1 - np.min([np.ones(len(reports)), *decisive], axis=0)) ** 2,
        "straight": np.log(pool.straightness[reports] + 0.02),
        "bare headline": pool.lengths[reports] <= HEADLINE_TOKENS,
        "said just after": _log_count(((days_later >= 0) * np.exp(-np.abs(days_later) / BURST_DAYS)) @ saying),
        "said before": _log_count((days_later < 0) @ saying),
    }


def _log_count(counts: np.ndarray) -> np.ndarray:
    return np.log(counts + 0.3)
