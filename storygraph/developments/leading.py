"""What marks the story that leads a development or an event. Each function gives signals for every place."""

import numpy as np

from storygraph.developments.telling import Telling, count_earlier, per_group, sum_of_others
from storygraph.model.days import DAY
from storygraph.model.fitted import Signals

STRAYS = 0.05
OLD_NEWS = 8  # reports
SECOND = 1 / DAY
FAIR_AGREEMENT = 0.5  # of the most that any title of the event has
SHORT_TITLE = 4  # terms added to each title's length, so that one that says more beats one that is only a name


def reporter_signals(telling: Telling, group: np.ndarray) -> Signals:
    """The report that broke a development, among its stories."""
    share_before = count_earlier(telling.days, group) / np.bincount(group)[group]
    # Among hundreds of stories the very first is often a stray, so the clock starts once a few have come.
    began = per_group(np.maximum, np.where(share_before <= STRAYS, telling.days, -np.inf), group)
    return {
        "straight": _straight(telling),
        "typical": _typicality(telling, group, telling.cells(group)),
        "delay": np.log1p(24 * (telling.days - began[group]).clip(min=0)),
        "share before it": share_before,
        "copy": telling.is_copy,
    }


def broke_signals(telling: Telling, reporter: np.ndarray) -> Signals:
    """The report that broke an event, among those that broke its developments."""
    cells, title = telling.event_cells, telling.weight * telling.in_title
    since = np.bincount(cells)[cells] - count_earlier(telling.days[telling.story], cells) - 1
    repeats = telling.by_story(title * since) / (telling.by_story(title) + 1e-6)
    reports = np.append(0, np.cumsum(telling.straightness, dtype=np.float64))
    start, end = (telling.clock.searchsorted(telling.clock + days) for days in (-SECOND / 2, 1 + SECOND / 2))
    return {
        "straight": _straight(telling),
        "typical": _typicality(telling, telling.event, cells),
        "size": np.log(np.bincount(reporter[reporter >= 0], minlength=len(telling)).clip(min=1)),
        "later stories repeat its title": np.log(0.3 + repeats),
        "reports within a day": np.log(reports[end] - reports[start] + 0.01),
    }


def is_old_news(telling: Telling) -> np.ndarray:
    """Whether more of its event's reports than could be strays came over a day before each story."""
    reports = np.append(0, np.cumsum(telling.is_report))
    first, end = (telling.event.searchsorted(telling.event, side) for side in ("left", "right"))
    before = reports[np.maximum(telling.clock.searchsorted(telling.clock - 1), first)] - reports[first]
    return before >= np.maximum(OLD_NEWS, STRAYS * (reports[end] - reports[first]))


def headline_signals(telling: Telling, breaker: np.ndarray) -> Signals:
    """The title that says what happened."""
    return {
        "titles agree": _of_best(_agreement(telling), telling.event),
        "straight": _straight(telling),
        "broke it": breaker == np.arange(len(telling)),
    }


def is_fair_title(telling: Telling, allowed: np.ndarray) -> np.ndarray:
    """Those of the allowed stories whose title is no side angle or mistake, which shares little with the others."""
    agreement = _agreement(telling) * allowed
    return allowed & (agreement >= FAIR_AGREEMENT * per_group(np.maximum, agreement, telling.event)[telling.event])


def _agreement(telling: Telling) -> np.ndarray:
    """How much each title's words recur in the other titles of its event."""
    support = sum_of_others(telling.in_title, telling.event_cells) * telling.in_title * np.sqrt(telling.rarity)
    return telling.by_story(support) / (telling.by_story(telling.in_title) + SHORT_TITLE)


def _straight(telling: Telling) -> np.ndarray:
    return np.log(telling.straightness + 0.01)


def _typicality(telling: Telling, group: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """How much each story is like the others of its group."""
    return _of_best(telling.by_story(telling.weight * sum_of_others(telling.weight, cells)), group)


def _of_best(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The log of each value's share of its group's best, which tells hardest against one far below the rest."""
    return np.log(0.1 + values / (per_group(np.maximum, values, group)[group] + 1e-6))
