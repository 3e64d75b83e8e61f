"""Pairs of numbers or keys as single keys, so that they can be sorted, compared and looked up."""

import numpy as np

from storygraph.model.arrays import run_starts

_SCATTER = np.uint64(0xD6E8FEB86659FD93)  # any large odd number would do


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    scattered = (first.astype(np.uint64) + np.uint64(1)) * _SCATTER
    return (scattered ^ scattered >> np.uint64(32)) * _SCATTER + second.astype(np.uint64)


def distinct_pairs(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct pair first comes, and which of them each pair is."""
    keys = pair_keys(first, second)
    order = np.argsort(keys)
    starts, which = run_starts(keys[order]), np.empty(len(keys), np.int64)
    which[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
    return (np.minimum.reduceat(order, starts) if len(keys) else order), which
