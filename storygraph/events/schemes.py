"""The paper's term weighting schemes, each with its own similarity."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.events.gibbs import PRIOR_TOKENS

# The novelty above which a story is new, unless the user says otherwise.
DEFAULT_THRESHOLDS = {"lgt": 0.7, "tfidf": 0.8, "pidf": 0.6, "pz": 0.1}
BLOCK = 1024


def weigh(scheme: str, counts: csr_array, df: np.ndarray, stories: int, association: np.ndarray | None) -> csr_array:
    """Weights for the entries of `counts`. `association` is eq. 9 for each of them; tfidf does without.

    pidf is eq. 1, and tfidf is eq. 14 without the topics. Every other scheme gets LGT, eq. 14.
    """
    if scheme == "pidf":
        rarity = np.log(max(stories, 1) / np.maximum(df, 1)).astype(np.float32)
        return _with_data(counts, rarity[counts.indices] * association)
    rarity = np.log((stories + 1) / (df + 0.5)).astype(np.float32)
    weights = np.log1p(counts.data, dtype=np.float32) * rarity[counts.indices]
    if scheme != "tfidf":
        weights *= association
    return _with_data(counts, _shares(weights, counts.indptr))


def vectors(scheme: str, weights: csr_array) -> csr_array:
    """Unit rows whose dot product is the cosine (eq. 4) for pidf, and else the Hellinger similarity (eq. 17)."""
    mass = np.square(weights.data) if scheme == "pidf" else weights.data
    return _with_data(weights, np.sqrt(_shares(mass, weights.indptr)))


def nearest_by_topics(story_topics: np.ndarray, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """pz: each query's nearest earlier row by symmetric KL divergence (eq. 6), and the similarity exp(-KL).

    Shaped like `nearest` with k = 1. A story without words is near nothing.
    """
    lengths = story_topics.sum(axis=1, keepdims=True)
    shares = (story_topics + PRIOR_TOKENS / story_topics.shape[1]) / (lengths + PRIOR_TOKENS)
    logs = np.log(shares)
    own = np.where(lengths[:, 0] > 0, (shares * logs).sum(axis=1), np.inf)
    rows, least = np.full(len(queries), -1, np.int32), np.full(len(queries), np.inf)
    for start in range(0, len(queries), BLOCK):
        span = slice(start, start + BLOCK)
        asked = queries[span]
        for first in range(0, asked.max(), BLOCK):
            others = np.arange(first, min(first + BLOCK, asked.max()))
            twice = own[asked, None] + own[others] - shares[asked] @ logs[others].T - logs[asked] @ shares[others].T
            twice[others >= asked[:, None]] = np.inf
            closer = twice.min(axis=1) < least[span]
            rows[span][closer] = first + twice.argmin(axis=1)[closer]
            least[span][closer] = twice.min(axis=1)[closer]
    return rows[:, None], np.exp(-np.maximum(least, 0) / 2).astype(np.float32)[:, None]


def _shares(values: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    """Each value as a share of its row's sum."""
    sizes = np.diff(indptr)
    sums = np.add.reduceat(values, indptr[:-1][sizes > 0])
    return values / np.repeat(np.where(sums > 0, sums, 1), sizes[sizes > 0])


def _with_data(pattern: csr_array, data: np.ndarray) -> csr_array:
    return csr_array((data.astype(np.float32, copy=False), pattern.indices, pattern.indptr), shape=pattern.shape)
