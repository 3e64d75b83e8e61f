"""The stories around two ends, and how far each belongs to either end's storyline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.distance import rarity, subject_vectors
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.sparse import with_data

MARGIN = 3000  # stories looked at before the start and after the goal
SHORTLIST = 150  # stories weighed properly to find an end's nearest
NEAREST = (20, 40)  # stories that fill out an end into its storyline, in a first round and a second
KIN = 0.1  # the least cosine of such a story: in a small store, most of the nearest are unrelated
POOL = 1200
WITNESSES = 400
FIGURES, TABLE_TERMS = 0.3, 15  # a story of this many terms, with this share of them numbers, is a table


@dataclass(frozen=True)
class Neighbourhood:
    rows: np.ndarray  # in the order in which a chain may visit them, from the start to the goal
    vectors: csr_array  # their subject vectors
    from_start: np.ndarray  # their cosines with the start's storyline
    to_goal: np.ndarray
    witnesses: np.ndarray  # rows, those after the goal included, that may look back on the steps of a chain

    @cached_property
    def relevance(self) -> np.ndarray:
        """How far each story is on the way from one end to the other, where the best between them score about 1."""
        both = np.sqrt(self.from_start * self.to_goal)
        return both / (_top_mean(both[1:-1]) or 1)

    @cached_property
    def bridge(self) -> float:
        """How far the stories that best belong to both storylines at once do so. One stray round-up is not enough."""
        return _top_mean(np.minimum(self.from_start, self.to_goal))


def neighbourhood(corpus: Corpus, analysis: Analysis, start: int, goal: int, allowed: np.ndarray) -> Neighbourhood:
    """The `allowed` stories between two ends that have most to do with them. Only a rough scan grows with the span."""
    undated = np.isnan(corpus.times[[start, goal]]).all()
    first, last = (int(np.isnan(corpus.times).argmax()), len(corpus) - 1) if undated else (start, goal)
    scan = _Scan(corpus, analysis, max(first - MARGIN, 0), min(last + MARGIN + 1, len(corpus)))
    one, other = (_Storyline(corpus, analysis, scan, end) for end in (start, goal))

    both = np.sqrt(scan(one.vector) * scan(other.vector)) * (scan.rows >= first)
    between = (scan.rows <= last) & (scan.rows != start) & (scan.rows != goal) & allowed[scan.rows]
    inner = np.sort(scan.rows[_best(both * between, POOL)])
    rows = np.concatenate([[start], inner[~_is_table(corpus, analysis, inner)], [goal]])
    vectors = subject_vectors(corpus, analysis, rows)
    if undated:  # ids say nothing about time, so go from what is most like the start to what is most like the goal
        order = np.concatenate(
            [[0], 1 + np.argsort((vectors @ (other.vector - one.vector))[1:-1], kind="stable"), [len(rows) - 1]]
        )
        rows, vectors = rows[order], vectors[order]
    witnesses = scan.rows[_best(both * (both > _top_mean(both) / 4), WITNESSES)]
    return Neighbourhood(rows, vectors, one.affinity(rows, vectors), other.affinity(rows, vectors), witnesses)


class _Scan:
    """A rough cosine of every story in a range of rows with a vector over terms. Copies score 0."""

    def __init__(self, corpus: Corpus, analysis: Analysis, low: int, high: int) -> None:
        self.rows = np.arange(low, high)
        counts = analysis.counts
        starts = counts.indptr[low : high + 1]
        entries = slice(starts[0], starts[-1])
        roots = np.sqrt(counts.data[entries], dtype=np.float32)
        self._roots = csr_array((roots, counts.indices[entries], starts - starts[0]), (high - low, counts.shape[1]))
        self._scale = (corpus.copy_of[low:high] < 0) / np.sqrt(np.diff(starts) + 10)
        self._rarity = rarity(analysis.df, len(corpus)) + 0.5

    def __call__(self, vector: np.ndarray) -> np.ndarray:
        return self._roots @ (vector * self._rarity).astype(np.float32) * self._scale


class _Storyline:
    """A story blended with those most like it, which brings out its subject and drowns its incidental words."""

    def __init__(self, corpus: Corpus, analysis: Analysis, scan: _Scan, end: int) -> None:
        self.vector = own = subject_vectors(corpus, analysis, np.array([end])).toarray()[0]
        self._shares: dict[int, float] = {}
        for count in NEAREST:
            rows = scan.rows[_best(scan(self.vector), SHORTLIST)]
            rows = rows[rows != end]
            vectors = subject_vectors(corpus, analysis, rows)
            similarity = self.affinity(rows, vectors)
            nearest = _best(similarity * (similarity > KIN), count)
            blend = own * 2 * similarity.max(initial=KIN) + similarity[nearest] @ vectors[nearest]
            length = np.sqrt(np.square(blend).sum()) or 1
            self.vector, self._shares = blend / length, dict(zip(rows[nearest].tolist(), similarity[nearest] / length))

    def affinity(self, rows: np.ndarray, vectors: csr_array) -> np.ndarray:
        """These stories' cosines with the storyline, leaving out their own part in it: none vouches for itself."""
        return np.maximum(vectors @ self.vector - [self._shares.get(row, 0) for row in rows.tolist()], 0)


def _is_table(corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
    """Results and price lists are alike whatever they are about, so they would join anything to anything."""
    counts = analysis.counts[rows]
    terms, figures = np.diff(counts.indptr), with_data(counts, ~corpus.is_word[counts.indices]).sum(axis=1)
    return (terms >= TABLE_TERMS) & (figures > FIGURES * terms)


def _best(scores: np.ndarray, most: int) -> np.ndarray:
    """Where the highest positive scores are, the highest first."""
    floor = np.partition(scores, -most)[-most] if len(scores) > most else 0
    found = np.flatnonzero((scores >= floor) & (scores > 0))
    return found[np.argsort(-scores[found], kind="stable")[:most]]


def _top_mean(scores: np.ndarray) -> float:
    """The mean of the three highest."""
    return float(np.sort(scores)[-3:].mean()) if len(scores) else 0
