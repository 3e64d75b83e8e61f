"""Word search by BM25, over the postings of a query's terms."""

from typing import NamedTuple

import numpy as np

from storygraph.model.corpus import MARKS
from storygraph.model.story import Story
from storygraph.text.languages import Language
from storygraph.text.tokens import Tokeniser, term_keys

ALL = 0.999  # of a query's words, less rounding
TITLE_WEIGHT = 1.0  # a word in the title counts this much again
COVERAGE_WEIGHT = 1.0  # and so does having the word at all
COPY_WEIGHT = 0.9  # an original comes before its copies


class Matches(NamedTuple):
    """Stories with any of the query's words, best first."""

    numbers: np.ndarray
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


def query_keys(query: str, language: Language) -> np.ndarray:
    """The keys of the query's distinct terms."""
    tokenise = Tokeniser(language)
    tokenise([Story(text=query)])
    keys = np.unique(term_keys(tokenise.forms_from(MARKS), language))
    return keys[keys != 0]
