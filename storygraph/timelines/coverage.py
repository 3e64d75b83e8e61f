"""The stories that a timeline is drawn from, and how far each belongs to its subject."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Analysis
from storygraph.model.arrays import hashes
from storygraph.model.corpus import Corpus
from storygraph.model.days import DAY
from storygraph.model.emphasis import places
from storygraph.model.kind import Kind
from storygraph.model.rarity import rarity
from storygraph.model.sparse import select, with_data
from storygraph.model.vectors import unit_rows

EPOCH = date(1970, 1, 1).toordinal()
LEAST_BELONGING = 0.3  # a timeline is left short before it is filled with less
SHORTEST_HISTORY = 7  # days
OPENING_PLACES, OFTEN = 30, 3  # a story is about the terms that it opens with, and those that it uses this often


@dataclass
class Coverage:
    """Dated stories of a window. Every array of a coverage has one value for each of its `rows`, which ascend."""

    corpus: Corpus
    analysis: Analysis
    rows: np.ndarray
    belonging: np.ndarray  # from 0 to 1
    stands_for: np.ndarray  # stories: itself, its copies, and others of its development that were left out

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.corpus.numbers[self.rows]

    @cached_property
    def mass(self) -> np.ndarray:
        """How much coverage of the subject each story is."""
        return self.belonging * self.stands_for

    @cached_property
    def quotable(self) -> np.ndarray:
        """Which stories may stand in a timeline: the subject's reports or, if it has none, any of its stories."""
        belongs = self.belonging >= LEAST_BELONGING
        reports = belongs & (self.analysis.kind[self.rows] == Kind.REPORT)
        return reports if reports.any() else belongs

    @cached_property
    def times(self) -> np.ndarray:
        """In days, of which the whole part is `date.toordinal`."""
        return self.corpus.times[self.rows] / DAY + EPOCH

    @cached_property
    def days(self) -> np.ndarray:
        return np.floor(self.times).astype(np.int32)

    @cached_property
    def gaps(self) -> np.ndarray:
        """At [i, j], the days from story i to story j."""
        return self.days - self.days[:, None]

    @cached_property
    def follows(self) -> np.ndarray:
        """At [i, j], whether story j came out no earlier than story i."""
        return self.times >= self.times[:, None]

    @cached_property
    def openings(self) -> csr_array:
        """1 for each term that a story opens with."""
        emphasis = self.analysis.emphasis[self.rows]
        return select(with_data(emphasis, np.ones(emphasis.nnz)), places(emphasis) < OPENING_PLACES)

    @cached_property
    def common_terms(self) -> set[int]:
        """Those that most of the coverage opens with."""
        return set(np.flatnonzero(self.mass @ self.openings > self.mass.sum() / 2).tolist())

    @property
    def is_one_history(self) -> bool:
        """Whether it follows one subject over time. If not, the days that its stories recall are only asides."""
        return bool(self.common_terms) and np.ptp(self.days) >= SHORTEST_HISTORY

    @cached_property
    def term_of(self) -> Callable[[str], int]:
        """From a stem to the window's term, or -1."""
        terms = {key: term for term, key in enumerate(self.corpus.term_keys.tolist())}
        return cache(lambda stem: terms.get(int(hashes([stem])[0]), -1))

    @cached_property
    def likeness(self) -> np.ndarray:
        """The cosine of each two different stories, by the words that set them apart within this coverage."""
        vectors = gists(self.analysis, self.rows)
        held = np.bincount(vectors.indices)[vectors.indices]
        rarity_here = rarity(held, len(self.rows)) / rarity(self.analysis.df[vectors.indices], self.analysis.population)
        vectors = unit_rows(with_data(vectors, (vectors.data * np.sqrt(rarity_here)).astype(np.float32)))
        likeness = (vectors @ vectors.T).toarray()
        np.fill_diagonal(likeness, 0)
        return likeness


def gists(analysis: Analysis, rows: np.ndarray) -> csr_array:
    """What each story is about, as a unit row over a few dozen of its terms."""
    counts, place = analysis.counts[rows], places(analysis.emphasis[rows])
    values = (
        np.log1p(counts.data, dtype=np.float32)
        * rarity(analysis.df[counts.indices], analysis.population)
        * (1 + 3 / (1 + place / 8))
    )
    return unit_rows(
        select(with_data(counts, values.astype(np.float32)), (place < OPENING_PLACES) | (counts.data >= OFTEN))
    )
