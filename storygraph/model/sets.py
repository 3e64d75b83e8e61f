"""Arrays as sets, in ascending order. NumPy's own functions hash, which is ten times slower than sorting."""

import numpy as np
from numpy.typing import ArrayLike

from storygraph.model.arrays import run_starts


def unique(values: ArrayLike) -> np.ndarray:
    """For anything but NaN."""
    ordered = np.sort(values, axis=None)
    return ordered[run_starts(ordered)]


def union(one: ArrayLike, other: ArrayLike) -> np.ndarray:
    return unique(np.concatenate([one, other], axis=None))


def difference(one: ArrayLike, other: ArrayLike) -> np.ndarray:
    kept = unique(one)
    return kept[np.isin(kept, unique(other), assume_unique=True, invert=True)]


def intersection(one: ArrayLike, other: ArrayLike) -> np.ndarray:
    return np.intersect1d(unique(one), unique(other), assume_unique=True)
