"""Inverse document frequency."""

import numpy as np


def rarity(df: np.ndarray, stories: int) -> np.ndarray:
    """The LGT paper's global element (eq. 8), which is positive even for a term that every story holds."""
    return np.log((stories + 1) / (df + 0.5))
