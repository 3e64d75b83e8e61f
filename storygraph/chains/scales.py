"""The few scales that the signals of chains share."""

import numpy as np

WEEK = 7  # days, over which news fades
FEW = 5  # stories: the two ends and a stray round-up are not enough to go by
FLOOR = 0.01
CROWDED = 20  # stories closer than one part in this many of a chain's span are close


def logged(values: np.ndarray | float) -> np.ndarray:
    """A logarithm that stays finite at 0."""
    return np.log(np.add(values, FLOOR))


def top_mean(scores: np.ndarray) -> float:
    """The mean of the highest few, or 0 if there are none."""
    return float(np.sort(scores)[-FEW:].mean()) if len(scores) else 0


def nearness(days_apart: np.ndarray) -> np.ndarray:
    """1 at the same time or without a date, and falling towards 0."""
    return np.exp(-np.nan_to_num(np.abs(days_apart)) / WEEK)


def crowding(share_of_span: np.ndarray) -> np.ndarray:
    """The same for a gap that is measured against the whole chain."""
    return np.exp(-CROWDED * np.abs(share_of_span))
