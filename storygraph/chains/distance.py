"""Stories as unit vectors, and the Soergel distance between them."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.emphasis import are_names, earliness
from storygraph.model.rarity import rarity
from storygraph.model.sparse import with_data
from storygraph.model.vectors import unit_rows


def story_vectors(counts: csr_array, df: np.ndarray, stories: int) -> csr_array:
    """Cosine-normalised (1 + log tf)·log(M/df), the weights of Hossain et al. (2012)."""
    # Never quite 0, so that even a store of identical stories has weights.
    idf = np.log(stories / np.maximum(df[counts.indices], 1)) + 1e-12
    return unit_rows(with_data(counts, (1 + np.log(counts.data, dtype=float)) * idf))


def prominence(counts: csr_array, emphasis: csr_array, idf: np.ndarray) -> np.ndarray:
    """For each entry, a tf·idf that favours the lead, and in which even a common name counts."""
    telling = idf.astype(np.float32)[counts.indices] + are_names(emphasis)
    return np.log1p(counts.data, dtype=np.float32) * telling * earliness(emphasis)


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
