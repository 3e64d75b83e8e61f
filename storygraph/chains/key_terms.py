"""The few terms that say what a story is about, which are its attributes in the lattice."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.distance import prominence
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus, Shape
from storygraph.model.emphasis import places
from storygraph.model.heaviest import heaviest
from storygraph.model.sparse import select, with_data

KEY_TERMS = 7  # a story lies in at most 2**KEY_TERMS concepts, however often it is rewritten
FOR_LATER = 3  # its very heaviest terms are kept even if no other story has them yet
SMOOTHING = 100  # stories: without it, a small store's stray words would outweigh the subjects that fill it
HEADLINED = 0.1  # a term that is in the titles of this share of its stories is as good a subject as any


def key_terms(corpus: Corpus, analysis: Analysis, rows: np.ndarray, usable: np.ndarray) -> csr_array:
    """The heaviest of the `usable` terms in each of these rows."""
    counts, emphasis, df = analysis.counts[rows], analysis.emphasis[rows], analysis.df
    rarity = np.log((analysis.population + SMOOTHING + 1) / (df + SMOOTHING))
    aptness = (subjecthood(corpus, analysis) * usable).astype(np.float32)
    weights = prominence(counts, emphasis, rarity) * aptness[counts.indices]
    chosen = _among_heaviest(counts, weights * (df > 1)[counts.indices], KEY_TERMS)
    chosen |= _among_heaviest(counts, weights, FOR_LATER)
    return select(with_data(counts, chosen), chosen)


def subjecthood(corpus: Corpus, analysis: Analysis) -> np.ndarray:
    """How far each term behaves as a subject does.

    Editors put a subject in titles, a story that has it repeats it, and unlike a unit it seldom stands by a figure.
    """
    counts, size = analysis.counts, analysis.counts.shape[1]
    held, uses = np.bincount(counts.indices, minlength=size), np.bincount(counts.indices, counts.data, size)
    titled = np.bincount(counts.indices[places(analysis.emphasis) == 0], minlength=size)
    repeated = np.bincount(counts.indices[counts.data > 1], minlength=size)
    figures = np.flatnonzero((corpus.form_shapes == Shape.NUMBER)[corpus.tokens[1:-1]])
    beside = corpus.form_terms[corpus.tokens[np.append(figures, figures + 2)]]
    measuring = np.minimum(np.bincount(beside[beside >= 0], minlength=size) / (uses + 3), 0.9)
    headlined = np.minimum((titled + HEADLINED) / (held + 20), HEADLINED)
    return np.sqrt(headlined) * (repeated + 1) / (held + 6) * (1 - measuring) ** 2


def _among_heaviest(counts: csr_array, weights: np.ndarray, most: int) -> np.ndarray:
    """Whether each entry is one of the `most` heaviest of its row."""
    chosen = np.zeros(len(weights), bool)
    chosen[heaviest(counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False), weights, most)[1]] = (
        True
    )
    return chosen
