"""Looking things up in the concept lattice."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Lattice
from storygraph.model.corpus import Corpus
from storygraph.model.sparse import entry_rows


def columns(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def originals(corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    """Each story, or the story that it is a copy of. Copies are not in the lattice."""
    return np.where(corpus.copy_of[rows] >= 0, corpus.copy_of[rows], rows)


def terms_in_concepts(corpus: Corpus, lattice: Lattice, rows: np.ndarray) -> csr_array:
    """The terms of all of each story's concepts. Two stories share a concept exactly when they share one of these."""
    return lattice.members[originals(corpus, rows)] @ lattice.intents


def shared_concept(lattice: Lattice, one: int, other: int) -> int | None:
    """The concept with the most terms that holds both stories; of several, the one with the fewest stories."""
    ours, theirs = (
        [frozenset(columns(lattice.intents, concept).tolist()) for concept in columns(lattice.members, row)]
        for row in (one, other)
    )
    common = {a & b for a in ours for b in theirs if not a.isdisjoint(b)}  # closed sets intersect in a closed set
    widest = max(map(len, common), default=0)
    found = _with_intents(lattice, [terms for terms in common if len(terms) == widest])
    return min(found, key=lambda concept: lattice.support[concept], default=None)


def _with_intents(lattice: Lattice, termsets: list[frozenset[int]]) -> list[int]:
    """The concepts that have exactly these termsets, which are all of one size."""
    if not termsets:
        return []
    starts, size = lattice.intents.indptr, len(termsets[0])
    sized = np.flatnonzero(starts[1:] - starts[:-1] == size)
    likely = sized[np.isin(lattice.intents.indices[starts[sized]], [min(terms) for terms in termsets])]
    return [concept for concept in likely.tolist() if frozenset(columns(lattice.intents, concept).tolist()) in termsets]


def holding(lattice: Lattice, terms: list[int]) -> np.ndarray:
    """The concepts that have all these terms, the largest first. The first is the terms' closure."""
    wanted = np.zeros(lattice.intents.shape[1], np.int32)
    wanted[terms] = 1
    return largest_first(lattice, np.flatnonzero(lattice.intents @ wanted == wanted.sum()))


def largest_first(lattice: Lattice, concepts: np.ndarray) -> np.ndarray:
    return concepts[np.argsort(-lattice.support[concepts], kind="stable")]


def narrower(lattice: Lattice, concept: int) -> np.ndarray:
    return largest_first(lattice, entry_rows(lattice.parents)[lattice.parents.indices == concept])


def broader(lattice: Lattice, concept: int) -> np.ndarray:
    return largest_first(lattice, columns(lattice.parents, concept))


def extent(lattice: Lattice, concept: int) -> np.ndarray:
    """A concept's stories: those that are members of it or of any concept below it."""
    below = np.zeros(len(lattice.support), bool)
    below[holding(lattice, columns(lattice.intents, concept).tolist())] = True
    return np.flatnonzero(lattice.members @ below)
