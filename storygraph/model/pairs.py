"""Two numbers as one, so that pairs can be sorted, compared and looked up."""

import numpy as np

from storygraph.model.arrays import run_starts
from storygraph.model.groups import group_of

_HALF = 2**32
_ODD = np.uint64(0xD6E8FEB86659FD93)  # any large odd number would do


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For numbers from 0 that fit 32 bits. The results sort as the pairs do."""
    return first.astype(np.int64) * _HALF + second


def unpaired(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.divmod(pairs, _HALF)


def scattered(keys: np.ndarray) -> np.ndarray:
    """Other 64-bit keys, equal only where these are, whose top bits depend on all of theirs."""
    return (keys ^ keys >> np.uint64(32)) * _ODD


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A hash of each pair, for values that may be 64-bit keys themselves."""
    return scattered((first.astype(np.uint64) + np.uint64(1)) * _ODD) + second.astype(np.uint64)


def distinct_pairs(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct pair first comes, and which of them each pair is."""
    keys = pair_keys(first, second)
    order = np.argsort(keys)
    starts, which = run_starts(keys[order]), np.empty(len(keys), np.int64)
    which[order] = group_of(np.diff(starts, append=len(keys)))
    return (np.minimum.reduceat(order, starts) if len(keys) else order), which
