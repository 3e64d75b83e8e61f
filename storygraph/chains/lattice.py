"""The concept lattice of the developments' key terms, mined around the developments that changed."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from storygraph.chains.charm import mine

LEAST_SUPPORT = 2  # the same at any size, or a growing store would have to drop its old concepts


class Lattice(NamedTuple):
    """Closed termsets. A concept's intent is its terms, and its extent is the developments that have them all."""

    intents: csr_array  # bool, concepts x terms
    support: np.ndarray  # the size of each extent
    last: np.ndarray  # the last row in each extent
    parents: csr_array  # bool, concepts x concepts: a row holds the concepts that it directly specialises
    members: csr_array  # bool, developments x concepts: only each one's most specific concepts


def lattice_around(context: csr_array, wanted: int) -> Lattice:
    """The concepts of the first `wanted` rows, with their cover edges.

    A row's concepts are subsets of its own terms. So they are those of the whole store, as long as the context has a
    column for each of these terms and a row for every development that holds one.
    """
    mined = mine(context, LEAST_SUPPORT, wanted)
    (concept, term), (child, parent), (row, home) = mined.intents.T, mined.covers.T, mined.members.T
    skip = int(0 not in concept[:1])  # the top concept counts only if all the rows share a term
    count = len(mined.sizes) - skip
    return Lattice(
        intents=_relation(concept - skip, term, (count, context.shape[1])),
        support=mined.sizes[skip:],
        last=mined.last[skip:],
        parents=_relation(child - skip, parent - skip, (count, count)),
        members=_relation(row, home - skip, (wanted, count)),
    )


def _relation(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """True at each (row, column), leaving out the column -1 of a skipped top concept."""
    real = columns >= 0
    pairs = coo_array((real[real], (rows[real], columns[real])), shape=shape)
    pairs.has_canonical_format = True  # the pairs are distinct, and going by columns sorts each row for free
    return pairs.tocsc().tocsr()
