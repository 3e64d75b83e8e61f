"""The words that tell a reader what some stories are about. Listing events needs no SciPy, so none is imported here."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from storygraph.model.analysis import PLACE, Analysis
from storygraph.model.arrays import rank_in_group
from storygraph.model.corpus import Corpus
from storygraph.model.groups import group_of
from storygraph.model.ranking import highest_first
from storygraph.model.rarity import rarity

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TOPIC_WORDS = 10  # that are kept of each topic


def salience(corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> "csr_array":
    """`entry_salience` of these stories of a window."""
    found = analysis.counts[rows]
    idf = rarity(analysis.df[found.indices], analysis.population) * corpus.is_word[found.indices]
    found.data = entry_salience(np.diff(found.indptr), found.data, analysis.emphasis[rows].data, idf)
    return found


def entry_salience(lengths: np.ndarray, counts: np.ndarray, emphasis: np.ndarray, idf: np.ndarray) -> np.ndarray:
    """How well each word would tell a reader what its story is about: unit rows of TF-IDF that favour the lead."""
    values, story = np.log1p(counts) * idf * (1 + 2 / (1 + (emphasis & PLACE) / 4)), group_of(lengths)
    return values / np.sqrt(np.bincount(story, values**2) + 1e-12)[story]


def top_terms(corpus: Corpus, scores: "csr_array", most: int) -> list[np.ndarray]:
    """`best_terms` for each row of a matrix over the window's terms."""
    return best_terms(np.diff(scores.indptr), corpus.terms[scores.indices], scores.data, most)


def best_terms(lengths: np.ndarray, terms: np.ndarray, scores: np.ndarray, most: int) -> list[np.ndarray]:
    """For groups of terms, given end to end: those with positive scores, highest first. Of equals, the earlier wins."""
    group = group_of(lengths)
    order = highest_first(group, scores)
    order = order[(scores[order] > 0) & (rank_in_group(group) < most)]
    best, starts = terms[order], group[order].searchsorted(np.arange(len(lengths) + 1))
    return [best[start:end] for start, end in pairwise(starts.tolist())]
