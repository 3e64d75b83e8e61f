"""Small array idioms that several layers need."""

from collections.abc import Hashable, Iterable, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np


def hashes(texts: Iterable[str]) -> np.ndarray:
    """A uint64 for each text that is the same on every machine."""
    start, digests = blake2b(digest_size=8).copy, []  # a copy is quicker than a new one
    for text in texts:
        (state := start()).update(text.encode())
        digests.append(state.digest())
    return np.frombuffer(b"".join(digests), "<u8")


def positions(wanted: np.ndarray, held: np.ndarray) -> np.ndarray:
    """Where each wanted value is among the distinct `held` values, or -1."""
    found = np.full(len(wanted), -1, np.int32)
    shared = min(len(wanted), len(held))
    found[:shared] = np.where(wanted[:shared] == held[:shared], np.arange(shared), -1)  # usually nearly all of them
    if len(held) and len(moved := np.flatnonzero(found < 0)):
        order, moved = np.argsort(held), moved[np.argsort(wanted[moved])]  # searches in order stay in the cache
        places = order[np.minimum(np.searchsorted(held[order], wanted[moved]), len(held) - 1)]
        found[moved] = np.where(held[places] == wanted[moved], places, -1)
    return found


def numbered(labels: Iterable[Hashable]) -> np.ndarray:
    """A number for each label, from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each of a run of pieces starts, and where the last one ends."""
    ends = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=ends[1:])
    return ends


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """range(start, start + length) for each pair, end to end."""
    ends = offsets(lengths)
    places = (starts - ends[:-1]).repeat(lengths)
    places += np.arange(ends[-1])
    return places


def rank_in_group(groups: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... along each run of equal values."""
    index = np.arange(len(groups))
    return index - np.maximum.accumulate(np.where(np.diff(groups, prepend=groups[:1]) != 0, index, 0))


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.append(True, values[1:] != values[:-1])[: len(values)])


def tied(ordered: np.ndarray) -> np.ndarray:
    """Where a value equals one beside it."""
    same = ordered[1:] == ordered[:-1]
    return np.flatnonzero(np.append(same, False) | np.append(False, same))


def best_of_each(owners: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each distinct owner in ascending order, where it has its greatest score; on a tie, the first place."""
    order = np.lexsort((-scores, owners))
    return order[run_starts(owners[order])]


def distinct(numbers: np.ndarray) -> np.ndarray:
    """`np.unique` without sorting, for many small numbers from 0 up."""
    used = np.zeros(numbers.max(initial=-1) + 1, bool)
    used[numbers] = True
    return np.flatnonzero(used)


def places_of(numbers: np.ndarray, held: np.ndarray) -> np.ndarray:
    """`positions` without sorting, for many small numbers from -1 up."""
    place = np.full(max(numbers.max(initial=0), held.max(initial=0)) + 2, -1, np.int32)
    place[held] = np.arange(len(held))
    return place[numbers]


def pieces(values: Sequence[Any] | np.ndarray, size: int) -> list[Any]:
    """Slices of at most `size` values."""
    return [values[start : start + size] for start in range(0, len(values), size)]
