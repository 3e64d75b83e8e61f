"""The words that tell a reader what some stories are about."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import PLACE, Analysis
from storygraph.model.arrays import offsets, rank_in_group
from storygraph.model.corpus import Corpus
from storygraph.model.ranking import highest_first
from storygraph.model.rarity import rarity
from storygraph.model.sparse import entry_rows, with_data

TOPIC_WORDS = 10  # that are kept of each topic


def salience(corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> csr_array:
    """How well each word would tell a reader what these stories are about: unit rows of TF-IDF that favour the lead."""
    counts, place = analysis.counts[rows], analysis.emphasis[rows].data & PLACE
    idf = rarity(analysis.df[counts.indices], analysis.population)
    values = np.log1p(counts.data) * idf * (1 + 2 / (1 + place / 4)) * corpus.is_word[counts.indices]
    story = entry_rows(counts)
    values /= np.sqrt(np.bincount(story, values**2) + 1e-12)[story]
    return with_data(counts, values)


def telling_terms(
    corpus: Corpus, analysis: Analysis, rows: np.ndarray, sizes: np.ndarray, most: int
) -> list[np.ndarray]:
    """For groups of rows, given end to end: the numbers of each group's most salient terms."""
    groups = csr_array((np.ones(len(rows)), np.arange(len(rows)), offsets(sizes)), (len(sizes), len(rows)))
    return top_terms(corpus, (groups @ salience(corpus, analysis, rows)).sorted_indices(), most)


def top_terms(corpus: Corpus, scores: csr_array, most: int) -> list[np.ndarray]:
    """For each row of a matrix over the window's terms, the numbers of those with positive scores, highest first."""
    rows = entry_rows(scores)
    order = highest_first(rows, scores.data)
    order = order[(scores.data[order] > 0) & (rank_in_group(rows) < most)]
    terms, starts = corpus.terms[scores.indices[order]], rows[order].searchsorted(np.arange(scores.shape[0] + 1))
    return [terms[start:end] for start, end in pairwise(starts.tolist())]
