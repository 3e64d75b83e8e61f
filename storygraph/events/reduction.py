"""The paper's four ways to drop terms by document frequency (section 3.2.2)."""

import numpy as np

from storygraph.model.settings import Reduction

DEFAULT_PROPORTIONS = {"dfr": 0.001, "dfc": 0.3}


def kept_terms(strategy: Reduction, df: np.ndarray, stories: int, proportion: float | None = None) -> np.ndarray:
    """Which terms stay. Terms that no story holds take no part in the statistics."""
    held = df[df > 0]
    if strategy == "none" or not len(held):
        return np.ones(len(df), bool)
    if strategy in DEFAULT_PROPORTIONS:
        common = df / stories > (proportion or DEFAULT_PROPORTIONS[strategy])
        return common if strategy == "dfr" else ~common
    if held.min() == held.max():  # no term is an outlier, though the strict bounds below would drop them all
        return np.ones(len(df), bool)
    if strategy == "dfmd":
        return np.abs(df - held.mean()) < held.std()
    return _inside_whiskers(df, held)


def _inside_whiskers(df: np.ndarray, held: np.ndarray) -> np.ndarray:
    """Eqs. 18 and 19. Terms on the lower bound go too: only then does the paper's share of dropped terms come out."""
    logs = np.log(held, dtype=float)
    first, third = np.percentile(logs, [25, 75])
    if first == third:  # a box without height says nothing about outliers
        return np.ones(len(df), bool)
    reach = 1.5 * (third - first)
    position = np.log(np.maximum(df, 1), dtype=float)
    return (position > max(logs.min(), first - reach)) & (position <= third + reach)
