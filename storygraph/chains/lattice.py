"""The concept lattice of the stories' key terms."""

import math

import numpy as np
from scipy.sparse import coo_array, csr_array

from storygraph.chains.charm import mine
from storygraph.compiled import kernel
from storygraph.model.analysis import Lattice
from storygraph.model.arrays import rank_in_group
from storygraph.model.sparse import entries_by_column, entry_rows, select, with_data

KEY_TERMS = 15
SMOOTHING = 100  # stories: without it, a small store's stray words would outweigh the subjects that fill it
# Many rewrites of one story make a concept of almost every subset of its terms. When the lattice outgrows its
# allowance, stories that lie in more than 2**CROWDED_TERMS concepts are cut to CROWDED_TERMS terms.
CROWDED_TERMS = 7
CONCEPTS_PER_STORY = 12
SPARE_CONCEPTS = 20_000


def key_terms(counts: csr_array, df: np.ndarray, stories: int, usable: np.ndarray) -> csr_array:
    """Each row's heaviest usable terms by tf·idf.

    A term that no other story holds yet is kept for stories to come, but does not take one of the places.
    """
    idf = np.where(usable, np.log((stories + SMOOTHING + 1) / (df + SMOOTHING)), 0).astype(np.float32)
    weights = counts.data * idf[counts.indices]
    chosen = _heaviest(counts.indptr.astype(np.int64), weights, (df > 1)[counts.indices], KEY_TERMS)
    return select(with_data(counts, chosen), chosen)


def default_support(stories: int) -> int:
    """The fewest stories that make a concept: 2 up to a few thousand stories, 5 at 20,000, 10 at a million."""
    return max(2, round(1.3 * math.log(max(stories, 1) / 450)))


def build_lattice(key_terms: csr_array, support: int | None = None) -> Lattice:
    """Every non-empty closed termset that `support` stories share, with the cover edges between them."""
    stories, terms = key_terms.shape
    support = support or default_support(int(np.count_nonzero(np.diff(key_terms.indptr))))
    df = entries_by_column(key_terms)
    # Numbered afresh, commonest first: the search's tallies stay in cache, and it tends to start from small extents.
    frequent = np.argsort(-df, kind="stable")[: np.count_nonzero(df >= support)].astype(np.int32)
    context = key_terms[:, frequent]
    context.sort_indices()
    allowance = SPARE_CONCEPTS + CONCEPTS_PER_STORY * stories
    while (mined := mine(context, support, allowance, crowd=2**CROWDED_TERMS + 1)).crowded.any():
        rows = entry_rows(context)  # the commonest terms are what the rewrites agree on
        context = select(context, (rank_in_group(rows) < CROWDED_TERMS) | ~mined.crowded[rows])

    (concept, term), (child, parent), (story, home) = mined.intents.T, mined.covers.T, mined.members.T
    skip = int(0 not in concept[:1])  # the top concept counts only if all the stories share a term
    count = len(mined.sizes) - skip
    return Lattice(
        intents=_relation(concept - skip, frequent[term], (count, terms)),
        support=mined.sizes[skip:],
        parents=_relation(child - skip, parent - skip, (count, count)),
        members=_relation(story, home - skip, (stories, count)),
    )


def _relation(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """True at each (row, column), leaving out the column -1 of a skipped top concept."""
    real = columns >= 0
    pairs = coo_array((real[real], (rows[real], columns[real])), shape=shape)
    pairs.has_canonical_format = True  # the pairs are distinct, and going by columns sorts each row for free
    return pairs.tocsc().tocsr()


@kernel
def _heaviest(starts: np.ndarray, weights: np.ndarray, counted: np.ndarray, places: int) -> np.ndarray:
    """Mark each row's positive entries, from the heaviest down, until `places` counted ones are marked."""
    chosen = np.zeros(len(weights), np.bool_)
    best = np.empty(places + 1, np.int64)
    for row in range(len(starts) - 1):
        held = 0
        for entry in range(starts[row], starts[row + 1]):
            if counted[entry] and weights[entry] > 0:
                place = held
                while place and weights[best[place - 1]] < weights[entry]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = entry
                held += held < places
        for place in range(held):
            chosen[best[place]] = True
        lightest = weights[best[places - 1]] if held == places else 0
        for entry in range(starts[row], starts[row + 1]):
            if weights[entry] > lightest:
                chosen[entry] = True
    return chosen
