"""Stories as unit vectors, and the Soergel distance between them."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import NAME, PLACE, Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.rarity import rarity
from storygraph.model.sparse import with_data

_EARLINESS = (1 + 2 / (1 + (np.arange(256) & PLACE) / 4)).astype(
    np.float32
)  # by emphasis: 3 in the title, then towards 1


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1))
    return with_data(matrix, matrix.data / np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr)))


def story_vectors(counts: csr_array, df: np.ndarray, stories: int) -> csr_array:
    """Cosine-normalised (1 + log tf)·log(M/df), the weights of Hossain et al. (2012)."""
    idf = (
        np.log(stories / np.maximum(df[counts.indices], 1)) + 1e-12
    )  # so that a store of identical stories has weights
    return unit_rows(with_data(counts, (1 + np.log(counts.data, dtype=float)) * idf))


def prominence(counts: csr_array, emphasis: csr_array, idf: np.ndarray) -> np.ndarray:
    """For each entry, a tf·idf that favours the lead, and in which even a common name counts."""
    telling = idf.astype(np.float32)[counts.indices] + (emphasis.data >= NAME)
    return np.log1p(counts.data, dtype=np.float32) * telling * _EARLINESS[emphasis.data]


def subject_vectors(corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> csr_array:
    """What stories are about, as unit rows."""
    counts = analysis.counts[rows]
    weights = prominence(counts, analysis.emphasis[rows], rarity(analysis.df, analysis.population))
    return unit_rows(with_data(counts, weights * corpus.is_word[counts.indices]))


def soergel(vectors: csr_array, one: csr_array) -> np.ndarray:
    """Eq. 4 from the single row `one` to each row of `vectors`. A story without weights is at 1 from all others."""
    shared = with_data(vectors, np.minimum(vectors.data, one.toarray()[0][vectors.indices])).sum(axis=1)
    either = vectors.sum(axis=1) + one.data.sum() - shared
    return np.clip(1 - shared / np.where(either > 0, either, 1), 0, 1)


def soergel_table(vectors: csr_array) -> np.ndarray:
    """The distance between every two of a few stories."""
    return np.array([soergel(vectors, vectors[[row]]) for row in range(vectors.shape[0])])


def highest(scores: np.ndarray, most: int) -> np.ndarray:
    """Where the highest positive scores are, the highest first. Of equal ones, the earlier wins."""
    found = np.flatnonzero(scores > 0)
    return found[np.argsort(-scores[found], kind="stable")[:most]]
