"""Ordering values inside their groups."""

import numpy as np


def highest_first(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`np.lexsort((-scores, groups))`, several times faster where the groups already ascend."""
    return np.argsort(groups - 1j * scores, kind="stable")  # complex numbers sort by their real part first
