"""Small array idioms that several layers need."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np


def hashes(texts: Iterable[str]) -> np.ndarray:
    """A uint64 for each text that is the same on every machine."""
    return np.frombuffer(b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts]), "<u8")


def positions(wanted: np.ndarray, held: np.ndarray) -> np.ndarray:
    """Where each wanted value is among the distinct `held` values, or -1."""
    shared = min(len(wanted), len(held))
    if np.array_equal(wanted[:shared], held[:shared]):  # the usual case: one side has only grown
        return np.append(np.arange(shared), np.full(len(wanted) - shared, -1)).astype(np.int32)
    order = np.argsort(held)
    found = order[np.minimum(np.searchsorted(held, wanted, sorter=order), len(held) - 1)]
    return np.where(held[found] == wanted, found, -1).astype(np.int32)


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each of a run of pieces starts, and where the last one ends."""
    return np.append(0, np.cumsum(lengths, dtype=np.int64))


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """range(start, start + length) for each pair, end to end."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def rank_in_group(groups: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... along each run of equal values."""
    index = np.arange(len(groups))
    return index - np.maximum.accumulate(np.where(np.diff(groups, prepend=groups[:1]) != 0, index, 0))
