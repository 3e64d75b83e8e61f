"""What `detect` found, as columns over the rows and terms of a Corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import positions
from storygraph.model.corpus import Corpus
from storygraph.model.sparse import entries_by_column, select

PENDING = 0  # the event of a story that is not analysed yet

# An `emphasis` byte: NAME if the story always capitalises the term, plus where it first comes: 0 in the title,
# else 1 + half the number of terms before it in the text, up to PLACE.
NAME, PLACE = 128, 127


@dataclass
class Lattice:
    """Closed termsets. A concept's intent is its terms and its extent is its stories."""

    intents: csr_array  # bool, concepts x terms
    support: np.ndarray  # int32 size of each extent
    parents: csr_array  # bool, concepts x concepts: a row holds the concepts that it directly specialises
    members: csr_array  # bool, stories x concepts: only each story's most specific concepts


@dataclass
class Analysis:
    """Sparse rows have sorted indices, and are empty for pending stories."""

    ids: list[str]  # these three are the Corpus's at the time, to follow rows and terms as stories come and go
    keys: np.ndarray
    term_keys: np.ndarray
    counts: csr_array  # uint16, stories x terms, boilerplate left out
    df: np.ndarray  # int32 number of analysed stories that hold each term
    weights: csr_array  # float32 weights of the store's scheme (LGT for blend and pz), same entries as counts
    emphasis: csr_array  # uint8, same entries as counts: how early a term first comes, and whether it is a name
    key_terms: csr_array  # bool, stories x terms: what the lattice is mined from, copies aside
    story_topics: csr_array  # int32 tokens, stories x topics
    word_topics: csr_array  # int32 tokens, terms x topics
    event: np.ndarray  # int32 number of each story's event, from 1, or PENDING; shown as "E12"
    former_event: np.ndarray  # int32: for a pending story that was analysed before, its event then; else PENDING
    novelty: np.ndarray  # float32 from 0 to 1
    nearest: np.ndarray  # int32 row of the most similar earlier story, or -1
    lattice: Lattice
    fitted: int  # how many stories there were when the topics were last fitted
    last_event: int  # the highest event number ever given out

    @cached_property
    def event_sizes(self) -> np.ndarray:
        """Stories in each event, copies included, by event number."""
        return np.bincount(self.event, minlength=self.last_event + 1)

    @cached_property
    def first(self) -> np.ndarray:
        """Whether each story is the earliest of its event."""
        first = np.zeros(len(self.event), bool)
        first[np.unique(self.event, return_index=True)[1]] = True
        return first & (self.event != PENDING)

    @classmethod
    def blank(cls, topics: int) -> "Analysis":
        """The analysis of no stories."""

        def matrix(dtype: type, columns: int = 0) -> csr_array:
            return csr_array((0, columns), dtype=dtype)

        no_keys, no_rows = np.empty(0, np.uint64), np.empty(0, np.int32)
        return cls(
            ids=[],
            keys=no_keys,
            term_keys=no_keys,
            counts=matrix(np.uint16),
            df=no_rows,
            weights=matrix(np.float32),
            emphasis=matrix(np.uint8),
            key_terms=matrix(bool),
            story_topics=matrix(np.int32, topics),
            word_topics=matrix(np.int32, topics),
            event=no_rows,
            former_event=no_rows,
            novelty=np.empty(0, np.float32),
            nearest=no_rows,
            lattice=Lattice(matrix(bool), no_rows, matrix(bool), matrix(bool)),
            fitted=0,
            last_event=0,
        )

    def aligned(self, corpus: Corpus) -> "Analysis":
        """The same findings on the rows and terms of a corpus that has since gained or lost stories."""
        old_rows, old_terms = positions(corpus.keys, self.keys), positions(corpus.term_keys, self.term_keys)
        new_rows, new_terms = positions(self.keys, corpus.keys), positions(self.term_keys, corpus.term_keys)
        terms_kept_their_numbers = np.array_equal(new_terms, np.arange(len(new_terms)))

        def by_story(values: np.ndarray, missing: int) -> np.ndarray:
            return np.append(values, values.dtype.type(missing))[old_rows]

        def take(matrix: csr_array, rows: np.ndarray) -> csr_array:
            ends = np.append(matrix.indptr, matrix.indptr[-1])  # row -1 is then an empty one
            padded = csr_array((matrix.data, matrix.indices, ends), shape=(len(ends) - 1, matrix.shape[1]))
            return padded[rows]

        def renumber(matrix: csr_array) -> csr_array:
            shape = matrix.shape[0], len(old_terms)
            if terms_kept_their_numbers:
                return csr_array((matrix.data, matrix.indices, matrix.indptr), shape=shape)
            kept = select(matrix, (new_terms >= 0)[matrix.indices])
            return csr_array((kept.data, new_terms[kept.indices], kept.indptr), shape=shape).sorted_indices()

        former_event = by_story(self.former_event, PENDING)
        for row in np.flatnonzero(new_rows < 0).tolist():
            if self.ids[row] in corpus.row_of:  # corrected, not removed
                former_event[corpus.row_of[self.ids[row]]] = self.event[row] or self.former_event[row]
        novelty, nearest = self._handed_on(new_rows >= 0)
        df = self.df - entries_by_column(self.counts[np.flatnonzero(new_rows < 0)])
        lattice = self.lattice
        return Analysis(
            ids=corpus.ids,
            keys=corpus.keys,
            term_keys=corpus.term_keys,
            counts=renumber(take(self.counts, old_rows)),
            df=np.append(df, np.int32(0))[old_terms],
            weights=renumber(take(self.weights, old_rows)),
            emphasis=renumber(take(self.emphasis, old_rows)),
            key_terms=renumber(take(self.key_terms, old_rows)),
            story_topics=take(self.story_topics, old_rows),
            word_topics=take(self.word_topics, old_terms),
            event=by_story(self.event, PENDING),
            former_event=former_event,
            novelty=by_story(novelty, 1),
            nearest=np.append(new_rows, np.int32(-1))[by_story(nearest, -1)],
            lattice=Lattice(
                renumber(lattice.intents), lattice.support, lattice.parents, take(lattice.members, old_rows)
            ),
            fitted=self.fitted,
            last_event=self.last_event,
        )

    def _handed_on(self, stays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`novelty` and `nearest` after a removal: where an event's first story goes, the next is as new as it was."""
        novelty, nearest = self.novelty.copy(), self.nearest.copy()
        if not stays.all():
            gone, left = np.flatnonzero(self.first & ~stays), np.flatnonzero(stays)
            events, earliest = np.unique(self.event[left], return_index=True)
            heirs = positions(self.event[gone], events)
            gone, heirs = gone[heirs >= 0], left[earliest[heirs[heirs >= 0]]]
            novelty[heirs], nearest[heirs] = novelty[gone], nearest[gone]
        return novelty, nearest
