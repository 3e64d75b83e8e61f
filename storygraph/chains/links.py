"""What each two of some stories share, and how likely it is that a reader would accept that as a link."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.distance import soergel_table, story_vectors, subject_vectors
from storygraph.chains.scales import logged, nearness
from storygraph.chains.threads import Threads
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.days import DAY
from storygraph.model.emphasis import are_names
from storygraph.model.fitted import Signals, Weights, chance, log_odds
from storygraph.model.rarity import rarity
from storygraph.model.sets import intersection
from storygraph.model.sparse import with_data

WEAK = 0.5  # a link with a lower chance is marked


@dataclass
class Links:
    """Every table has a row and a column for each of `rows`."""

    corpus: Corpus
    analysis: Analysis
    threads: Threads  # of `rows`
    rows: np.ndarray
    weights: Weights

    @cached_property
    def vectors(self) -> csr_array:
        return subject_vectors(self.corpus, self.analysis, self.rows)

    @cached_property
    def days(self) -> np.ndarray:
        return self.corpus.times[self.rows] / DAY

    @cached_property
    def distances(self) -> np.ndarray:
        """Soergel's, as the chain paper has them."""
        return soergel_table(story_vectors(self.analysis.counts[self.rows], self.analysis.df, self.analysis.population))

    @cached_property
    def likeness(self) -> np.ndarray:
        return _products(self.vectors)

    @cached_property
    def key_terms(self) -> csr_array:
        return self.analysis.key_terms[self.rows]

    @cached_property
    def in_concept(self) -> np.ndarray:
        """Whether a concept holds both. The key terms that two developments share are always one."""
        return _products(self.key_terms)

    @cached_property
    def signals(self) -> Signals:
        analysis, terms = self.analysis, self.key_terms
        telling = with_data(terms, np.sqrt(rarity(analysis.df[terms.indices], analysis.population)))
        names = with_data(self.vectors, self.vectors.data * are_names(analysis.emphasis[self.rows]))
        storyline, sources, _, strengths = self.threads
        leads = ((sources == analysis.event[self.rows, None, None]) * strengths).max(axis=2)
        return {
            "likeness": logged(self.likeness),
            "names": logged(_products(names)),
            "concept": np.log1p(_products(telling)),
            "same storyline": (storyline == storyline[:, None]) & (storyline > 0),
            "leads to": np.sqrt(np.maximum(leads, leads.T)),
        }

    @cached_property
    def chances(self) -> np.ndarray:
        return chance(log_odds(self.weights, self.signals))

    @cached_property
    def is_weak(self) -> np.ndarray:
        return (self.chances < WEAK) | ~self.in_concept

    @cached_property
    def repetition(self) -> np.ndarray:
        """From 0 to 1: how far the two tell the same news."""
        return self.likeness**2 * nearness(self.days - self.days[:, None])

    def concept(self, one: int, other: int) -> np.ndarray:
        """The columns of the terms of the most specific concept that holds both."""
        return intersection(self.key_terms[[one]].indices, self.key_terms[[other]].indices)


def _products(vectors: csr_array) -> np.ndarray:
    return (vectors @ vectors.T).toarray()
