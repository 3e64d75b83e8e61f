"""Keeping `copy_of` true as stories come and go. Only stories whose fingerprints meet are looked at."""

from typing import NamedTuple

import numpy as np

from storygraph.model.days import DAY
from storygraph.model.pairs import paired, unpaired
from storygraph.model.sets import difference, union, unique
from storygraph.store.layout import stories
from storygraph.store.snapshot import Snapshot
from storygraph.text.copies import ARTICLE_SECONDS, BANDS, find_copies

MOST_DAYS = 2000


def band_keys(fingerprints: np.ndarray) -> np.ndarray:
    """The keys of `BY_BAND`, story by story."""
    return paired(np.arange(fingerprints.shape[1]), fingerprints).ravel()


class Traces(NamedTuple):
    """All that it takes to find the stories that some others may be copies of, or have as copies."""

    fingerprints: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, snapshot: Snapshot, numbers: np.ndarray) -> "Traces":
        return cls(snapshot[stories.FINGERPRINT][numbers], snapshot[stories.TIME][numbers])


def settle_copies(snapshot: Snapshot, *traces: Traces) -> None:
    """Judge again the stories that are linked by fingerprints to these traces, of stories that came or went."""
    numbers = reached = _near(snapshot, Traces(*map(np.concatenate, zip(*traces))))
    while len(reached):  # a copy's original may resemble only a third story
        reached = difference(_near(snapshot, Traces.of(snapshot, reached)), numbers)
        numbers = union(numbers, reached)
    gone = numbers[snapshot[stories.INGEST][snapshot[stories.COPY_OF][numbers]] == 0]
    _set_originals(snapshot, gone, np.full(len(gone), -1))
    if len(numbers):
        corpus = snapshot.window(numbers, tokens=True).corpus
        originals = find_copies(corpus)
        _set_originals(snapshot, corpus.numbers, np.where(originals >= 0, corpus.numbers[originals], -1))


def _near(snapshot: Snapshot, traces: Traces) -> np.ndarray:
    """The stories close in time that share two bands with a trace, unless one is alone in that and no copy."""
    whole = np.dtype((np.void, BANDS * traces.fingerprints.itemsize))
    _, first, alike = np.unique(traces.fingerprints.view(whole).ravel(), return_index=True, return_inverse=True)
    fingerprints = traces.fingerprints[first]  # each once, since a notice may recur for years
    earliest, latest = np.full(len(fingerprints), np.inf), np.full(len(fingerprints), -np.inf)
    np.minimum.at(earliest, alike, np.nan_to_num(traces.times, nan=-np.inf) - ARTICLE_SECONDS)
    np.maximum.at(latest, alike, np.nan_to_num(traces.times, nan=np.inf) + ARTICLE_SECONDS)
    which, holders = snapshot[stories.BY_BAND].find(band_keys(fingerprints), _between(snapshot, earliest, latest))
    pairs, bands = np.unique(paired(which // fingerprints.shape[1], holders), return_counts=True)
    owners, holders = unpaired(pairs[bands > 1])
    times = snapshot[stories.TIME][holders]
    is_close = ~((times < earliest[owners]) | (times > latest[owners]))  # true if undated
    owners, holders = owners[is_close], holders[is_close]
    return unique(holders[(np.bincount(owners)[owners] > 1) | (snapshot[stories.COPY_OF][holders] >= 0)])


def _between(snapshot: Snapshot, earliest: np.ndarray, latest: np.ndarray) -> np.ndarray | None:
    """The stories from the first of these days to the last, and the undated. None if that is too long to list."""
    if not len(earliest) or latest.max() - earliest.min() > MOST_DAYS * DAY:
        return None
    first, last = stories.day_keys(np.array([earliest.min(), latest.max()]))
    return snapshot[stories.BY_DAY].find(np.append(np.arange(first, last + 1), stories.UNDATED))[1]


def release(snapshot: Snapshot, numbers: np.ndarray) -> None:
    """These stories are copies no more."""
    _set_originals(snapshot, numbers, np.full(len(numbers), -1))


def _set_originals(snapshot: Snapshot, numbers: np.ndarray, originals: np.ndarray) -> None:
    before = snapshot[stories.COPY_OF][numbers]
    snapshot.tally(copies=int(np.count_nonzero(originals >= 0) - np.count_nonzero(before >= 0)))
    snapshot[stories.COPY_OF][numbers] = originals
