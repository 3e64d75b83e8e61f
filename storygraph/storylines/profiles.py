"""All that storylines need to know of an event, so that its stories are not read again."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel
from storygraph.model.analysis import NAME, Analysis
from storygraph.model.arrays import offsets, spans
from storygraph.model.corpus import Corpus
from storygraph.model.describe import salience
from storygraph.model.kind import Kind
from storygraph.model.sparse import entry_rows, with_data
from storygraph.model.storyline import ENTRY, TRAITS

EVENT_TERMS = 50
SIZE_POWER = 0.75  # in a group, an event weighs its stories to this power
PLAIN_WORDS = 20  # added to each story, so that one figure does not make a bare headline a table
NAME_WEIGHT = 0.7  # the same people turn up in many affairs, so what is said of them counts for more


@dataclass(frozen=True)
class Profiles:
    """One row for each event, in the order of their first stories."""

    ends: np.ndarray  # row r is entries[ends[r] : ends[r + 1]], heaviest first and of unit length
    entries: np.ndarray  # of ENTRY: a term's column, its weight, and how many of the event's stories have it
    traits: np.ndarray  # of TRAITS
    sizes: np.ndarray  # stories
    starts: np.ndarray  # in days, NaN if undated
    df: np.ndarray  # how many stories of the whole store have each term

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def masses(self) -> np.ndarray:
        return self.sizes**SIZE_POWER

    @property
    def is_routine(self) -> np.ndarray:
        return self.traits["routine"] > 0.5

    def matrix(self, field: str = "weight") -> csr_array:
        """Events x terms."""
        parts = self.entries[field].astype(np.float32), self.entries["term"].astype(np.int32), self.ends
        return csr_array(parts, (len(self), len(self.df)))

    def take(self, rows: np.ndarray) -> "Profiles":
        widths = np.diff(self.ends)[rows]
        entries = self.entries[spans(self.ends[rows], widths)]
        return Profiles(offsets(widths), entries, self.traits[rows], self.sizes[rows], self.starts[rows], self.df)


def profile(corpus: Corpus, analysis: Analysis, rows: np.ndarray, event: np.ndarray) -> Profiles:
    """The events of these ascending rows, where `event` numbers them from 0."""
    counts, sizes = analysis.counts[rows], np.bincount(event)
    named = (analysis.emphasis[rows].data >= NAME).astype(np.float32)
    is_name = 2 * np.bincount(counts.indices, named, counts.shape[1]) > np.bincount(
        counts.indices, None, counts.shape[1]
    )

    vectors = salience(corpus, analysis, rows)
    weights = vectors.data * np.where(is_name, NAME_WEIGHT, 1)[vectors.indices]
    # A sum of complex numbers adds up the weights and counts the stories in one pass.
    sums = summed(event, with_data(vectors, (weights + 1j).astype(np.complex64)))
    ends, kept = heaviest(sums.indptr, sums.indices, np.ascontiguousarray(sums.data.real), EVENT_TERMS)
    terms, weights, owner = sums.indices[kept], sums.data.real[kept], np.repeat(np.arange(len(sizes)), np.diff(ends))
    entries = np.empty(len(kept), ENTRY)
    entries["term"], entries["is_name"] = terms, is_name[terms]
    entries["weight"] = weights / np.sqrt(np.bincount(owner, weights**2))[owner]
    entries["stories"] = np.minimum(sums.data.imag[kept], np.iinfo(np.uint16).max)

    by_story = {
        "routine": analysis.kind[rows] == Kind.ROUTINE,
        "figures": counts @ (~corpus.is_word).astype(np.int32) / (counts.sum(axis=1) + PLAIN_WORDS),
    }
    traits = np.empty(len(sizes), TRAITS)
    for name, values in by_story.items():
        traits[name] = np.bincount(event, values) / sizes
    starts = corpus.times[rows[np.unique(event, return_index=True)[1]]] / 86400
    return Profiles(ends, entries, traits, sizes, starts, analysis.df)


def summed(group: np.ndarray, vectors: csr_array, weights: np.ndarray | None = None) -> csr_array:
    """The weighted sum of each group's rows."""
    weights = np.ones(len(group), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((weights, (group, np.arange(len(group)))), (group.max(initial=-1) + 1, len(group))) @ vectors


def cut_to(matrix: csr_array, most: int) -> csr_array:
    """Each row's `most` heaviest entries, heaviest first."""
    ends, kept = heaviest(matrix.indptr, matrix.indices, matrix.data, most)
    return csr_array((matrix.data[kept], matrix.indices[kept], ends), matrix.shape)


def lengths(matrix: csr_array) -> np.ndarray:
    """Of each row, and never quite zero."""
    return np.sqrt(np.bincount(entry_rows(matrix), matrix.data**2, matrix.shape[0])) + 1e-9


@kernel
def heaviest(starts: np.ndarray, terms: np.ndarray, weights: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of each row's `most` heaviest positive entries, and where each row ends among those places."""
    ends, kept = np.zeros(len(starts), np.int64), np.empty(len(terms) + 1, np.int64)
    for row in range(len(starts) - 1):
        first = end = ends[row]
        for entry in range(starts[row], starts[row + 1]):
            if weights[entry] <= 0:
                continue
            at = end
            while at > first and (weights[kept[at - 1]], terms[entry]) < (weights[entry], terms[kept[at - 1]]):
                kept[at] = kept[at - 1]
                at -= 1
            kept[at] = entry
            end = min(end + 1, first + most)
        ends[row + 1] = end
    return ends, kept[: ends[-1]]
