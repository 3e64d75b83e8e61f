"""LDA topics, with the paper's priors: alpha = 50 / K and beta = 0.01."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.events import gibbs
from storygraph.events.gibbs import BETA


def fit_topics(
    counts: csr_array,
    topics: int,
    sweeps: int,
    background: np.ndarray | None = None,
    seed: int = 0,
    totals: np.ndarray | None = None,
    vocabulary: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens of each story and of each term that went to each topic."""
    stories, terms = counts.shape
    if background is None:
        background = np.zeros((terms, topics), np.int32)
    totals = (background.sum(axis=0) if totals is None else totals).astype(np.int64)
    story_topics, word_topics = np.zeros((stories, topics), np.int32), background.astype(np.int32)
    assigned = np.full(counts.data.sum(dtype=np.int64), -1, np.int16)
    for state in np.random.SeedSequence(seed).generate_state(sweeps, np.uint64):
        gibbs.sweep(
            counts.indptr,
            counts.indices,
            counts.data,
            assigned,
            story_topics,
            word_topics,
            totals,
            BETA * (vocabulary or terms),
            True,
            state,
        )
    return story_topics, word_topics - background.astype(np.int32)


def infer_topics(
    counts: csr_array, word_topics: np.ndarray, totals: np.ndarray, vocabulary: int, sweeps: int, seeds: np.ndarray
) -> np.ndarray:
    """Fold stories into a frozen model. Each story's result depends only on its own words and seed."""
    story_topics = np.zeros((counts.shape[0], len(totals)), np.int32)
    for row, seed in enumerate(seeds):
        indptr = counts.indptr[row : row + 2]
        assigned = np.full(counts.data[slice(*indptr)].sum(dtype=np.int64), -1, np.int16)
        for state in np.random.SeedSequence(int(seed)).generate_state(sweeps, np.uint64):
            gibbs.sweep(
                indptr,
                counts.indices,
                counts.data,
                assigned,
                story_topics[row : row + 1],
                word_topics,
                totals.astype(np.int64),
                BETA * vocabulary,
                False,
                state,
            )
    return story_topics


def topical_association(
    counts: csr_array, story_topics: np.ndarray, word_topics: np.ndarray, totals: np.ndarray, vocabulary: int
) -> np.ndarray:
    """p(word | story) through the topics (eqs. 9, 11 and 12), for each stored entry of `counts`."""
    association = np.empty(counts.nnz, np.float32)
    gibbs.associate(counts.indptr, counts.indices, story_topics, word_topics, totals + BETA * vocabulary, association)
    return association
