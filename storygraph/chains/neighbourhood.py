"""The stories around two ends, and how far each belongs to either end's storyline."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.describe import salience

MARGIN = 3000  # stories looked at before the start and after the goal
NEAREST = 20  # stories that fill out an end into its storyline
SHORTLIST = 100  # stories weighed properly to find those
POOL = 1200
WITNESSES = 400


@dataclass(frozen=True)
class Neighbourhood:
    rows: np.ndarray  # in the order in which a chain may visit them, from the start to the goal
    vectors: csr_array  # unit salience rows
    from_start: np.ndarray  # each story's cosine with the start's storyline
    to_goal: np.ndarray
    on_subject: np.ndarray  # its cosine with the words that the two storylines share
    witnesses: np.ndarray
    credit: np.ndarray

    @property
    def bridging(self) -> np.ndarray:
        """How far each story belongs to both storylines at once."""
        return np.minimum(self.from_start, self.to_goal)


def neighbourhood(corpus: Corpus, analysis: Analysis, start: int, goal: int, allowed: np.ndarray) -> Neighbourhood:
    """The `allowed` stories between two ends that have most to do with them. Only one scan grows with the store."""
    undated = np.isnan(corpus.times[[start, goal]]).all()
    first, last = (np.isnan(corpus.times).argmax(), len(corpus) - 1) if undated else (start, goal)
    low, high = max(first - MARGIN, 0), min(last + MARGIN + 1, len(corpus))
    scan = _Scan(corpus, analysis, low, high)
    ends = [_storyline(corpus, analysis, scan, end) for end in (start, goal)]

    one, other = (scan(end) for end in ends)
    rows = np.arange(low, high)
    between = (rows >= first) & (rows <= last) & (rows != start) & (rows != goal) & allowed[low:high]
    rows = np.concatenate([[start], low + np.sort(_best(one * other * between, POOL)), [goal]])
    vectors = salience(corpus, analysis, rows)
    if undated:  # ids say nothing about time, so go from what is most like the start to what is most like the goal
        drift = (vectors @ (ends[1] - ends[0]))[1:-1]
        order = np.concatenate([[0], 1 + np.argsort(drift, kind="stable"), [len(rows) - 1]])
        rows, vectors = rows[order], vectors[order]
    both = np.sqrt(one * other) * (np.arange(low, high) >= first)
    witnesses = _best(both, WITNESSES)
    credit = np.minimum(both[witnesses] / (0.6 * both[witnesses[:10]].mean()), 1) ** 2
    witnesses, credit = witnesses[credit > 0.2], credit[credit > 0.2]
    return Neighbourhood(rows, vectors, vectors @ ends[0], vectors @ ends[1], vectors @ _unit(ends[0] * ends[1]), low + witnesses, credit)


class _Scan:
    """A rough cosine of every story in a range of rows with a vector over terms. Copies score 0."""

    def __init__(self, corpus: Corpus, analysis: Analysis, low: int, high: int) -> None:
        counts, self.low = analysis.counts, low
        starts = counts.indptr[low : high + 1]
        entries = slice(starts[0], starts[-1])
        roots = np.sqrt(counts.data[entries], dtype=np.float32)
        self._roots = csr_array((roots, counts.indices[entries], starts - starts[0]), (high - low, counts.shape[1]))
        self._scale = (corpus.copy_of[low:high] < 0) / np.sqrt(np.diff(starts) + 10)
        self._rarity = np.log((len(corpus) + 1) / (analysis.df + 0.5))

    def __call__(self, vector: np.ndarray) -> np.ndarray:
        return self._roots @ (vector * self._rarity).astype(np.float32) * self._scale


def _storyline(corpus: Corpus, analysis: Analysis, scan: _Scan, end: int) -> np.ndarray:
    """A story blended with those most like it, which brings out its subject and drowns its incidental words."""
    own = salience(corpus, analysis, np.array([end])).toarray()[0]
    rows = scan.low + _best(scan(own), SHORTLIST)
    vectors = salience(corpus, analysis, rows[rows != end])
    similarity = vectors @ own
    nearest = _best(similarity, NEAREST)
    return _unit(own * 2 * similarity.max(initial=1e-9) + similarity[nearest] @ vectors[nearest])


def _best(scores: np.ndarray, most: int) -> np.ndarray:
    """Where the highest positive scores are."""
    floor = np.partition(scores, -most)[-most] if len(scores) > most else 0
    found = np.flatnonzero((scores >= floor) & (scores > 0))
    return found[np.argsort(-scores[found], kind="stable")[:most]]


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.sqrt(np.square(vector).sum()) or 1)
