"""Word search by BM25, straight over the token stream, so that it needs no index and is the same on every store."""

from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import positions
from storygraph.model.corpus import MARKS, Corpus
from storygraph.model.story import Story
from storygraph.text.languages import Language
from storygraph.text.tokens import Tokeniser, term_keys

ALL = 0.999  # of a query's words, less rounding
TITLE_WEIGHT = 1.0  # a word in the title counts this much again
COVERAGE_WEIGHT = 1.0  # and so does having the word at all
COPY_WEIGHT = 0.9  # an original comes before its copies


class Matches(NamedTuple):
    """Stories with any of the query's words, best first."""

    rows: np.ndarray
    scores: np.ndarray
    coverage: np.ndarray  # how much of the query each holds, from 0 to 1, with rare words counting most
    in_title: np.ndarray  # the same for its title alone

    @property
    def complete(self) -> np.ndarray:
        """Which of them hold every word."""
        return self.coverage >= ALL

    @property
    def fullest(self) -> np.ndarray:
        """Which of them hold as much of the query as any does."""
        return self.coverage >= ALL * self.coverage.max(initial=0)


def query_terms(corpus: Corpus, query: str, language: Language) -> np.ndarray:
    """The query's distinct terms, with -1 for each that no story has."""
    tokenise = Tokeniser(language)
    tokenise([Story(text=query)])
    return positions(np.unique(term_keys(tokenise.forms_from(MARKS), language)), corpus.term_keys)


def search(corpus: Corpus, query: str, language: Language) -> Matches:
    terms = query_terms(corpus, query, language)
    hits = np.flatnonzero(np.isin(corpus.form_terms, terms[terms >= 0])[corpus.tokens])
    hit_terms = corpus.form_terms[corpus.tokens[hits]]
    rows, hit_rows = np.unique(np.searchsorted(corpus.starts, hits, "right") - 1, return_inverse=True)
    titled = hits < corpus.title_ends[rows][hit_rows]
    lengths = np.diff(corpus.starts)[rows] * len(corpus) / max(len(corpus.tokens), 1)
    score, coverage, in_title = np.zeros((3, len(rows)))
    whole = 0.0
    for term in terms:
        count = np.bincount(hit_rows[hit_terms == term], minlength=len(rows))
        title = np.bincount(hit_rows[(hit_terms == term) & titled], minlength=len(rows)) > 0
        rarity = np.log1p(len(corpus) / (np.count_nonzero(count) + 1))
        score += rarity * (count / (count + 0.6 + 0.6 * lengths) + TITLE_WEIGHT * title)
        coverage += rarity * (count > 0)
        in_title += rarity * title
        whole += rarity
    score = (score + COVERAGE_WEIGHT * coverage) * np.where(corpus.copy_of[rows] < 0, 1, COPY_WEIGHT)
    order = np.argsort(-score, kind="stable")
    return Matches(rows[order], score[order], coverage[order] / whole, in_title[order] / whole)
