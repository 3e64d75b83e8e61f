"""The stories around the two ends of a chain, and how far each is on the way from one to the other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.affairs import Affair
from storygraph.chains.distance import subject_vectors
from storygraph.chains.scales import top_mean
from storygraph.chains.threads import Threads
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.days import DAY
from storygraph.model.vectors import highest

RELEVANT = 0.25  # the least `relevance` of a step
SLIGHT = 0.05  # where even the best stories have less affinity with both ends, none is fully relevant
TRAIL, OWN = 2, 0.3  # the developments that a refusal shows for each end, and their least affinity with it


@dataclass
class Surroundings:
    """A window that the lattice led to. Every array has a value for each of its rows."""

    corpus: Corpus
    analysis: Analysis
    in_lattice: np.ndarray
    threads: Threads
    start: int  # a row
    goal: int

    @cached_property
    def vectors(self) -> csr_array:
        return subject_vectors(self.corpus, self.analysis, np.arange(len(self.corpus)))

    @cached_property
    def days(self) -> np.ndarray:
        """Undated stories come last, so they take the latest day that there is."""
        days = self.corpus.times / DAY
        return np.nan_to_num(days, nan=np.nanmax(days, initial=0))

    @cached_property
    def is_original(self) -> np.ndarray:
        return self.corpus.copy_of < 0

    @cached_property
    def affairs(self) -> tuple[Affair, Affair]:
        """The start's and the goal's."""
        first, last = (Affair.of(end, self.vectors, self.days, self.is_original) for end in (self.start, self.goal))
        return first, last

    @cached_property
    def is_timeless(self) -> bool:
        return bool(np.isnan(self.corpus.times[[self.start, self.goal]]).all())

    @cached_property
    def is_between(self) -> np.ndarray:
        """The developments that a chain could pass through, less those that the ends are part of."""
        rows, ends = np.arange(len(self.corpus)), [self.start, self.goal]
        in_span = np.isnan(self.corpus.times) if self.is_timeless else (rows > self.start) & (rows < self.goal)
        return in_span & self.in_lattice & ~np.isin(rows, [*ends, *self.analysis.development[ends]])

    @cached_property
    def relevance(self) -> np.ndarray:
        """How far each story belongs to both affairs, where the best between the ends score about 1."""
        both = np.sqrt(self.affairs[0].affinity * self.affairs[1].affinity)
        return both / max(top_mean(both[self.is_between]), SLIGHT)

    @cached_property
    def candidates(self) -> np.ndarray:
        """The rows that could be steps, ascending."""
        return np.flatnonzero(self.is_between & (self.relevance > RELEVANT))

    def in_visiting_order(self, rows: np.ndarray) -> np.ndarray:
        """Without dates, a chain goes from what is most like the start to what is most like the goal."""
        first, last = self.affairs
        rows = np.sort(rows)
        return rows[np.argsort((last.affinity - first.affinity)[rows], kind="stable")] if self.is_timeless else rows

    def trails(self) -> list[np.ndarray]:
        """Each end, with the developments of its affair that come nearest to the other's."""
        found = []
        for end, (own, other) in zip((self.start, self.goal), (self.affairs, self.affairs[::-1])):
            nearest = highest(other.affinity * (own.affinity >= OWN) * self.is_between, TRAIL)
            found.append(np.append(end, np.sort(nearest)) if end == self.start else np.append(np.sort(nearest), end))
        return found
