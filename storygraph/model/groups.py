"""Values that come in numbered groups, such as the terms of each story."""

import numpy as np
from numpy.typing import ArrayLike


def group_of(sizes: ArrayLike) -> np.ndarray:
    """The group of each value, where groups of these sizes lie end to end."""
    return np.repeat(np.arange(np.size(sizes)), np.asarray(sizes, np.intp))


def greatest(values: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    """The greatest value of each group, or 0 if that is greater."""
    found = np.zeros(groups, values.dtype)
    np.maximum.at(found, group, values)
    return found
