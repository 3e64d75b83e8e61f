"""Permanent numbers for things that are known by a key."""

import numpy as np

from storygraph.store.index import Index
from storygraph.store.snapshot import Snapshot


def numbered(snapshot: Snapshot, index: Index, numbering: str, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of each key, and where those that had none first come."""
    distinct, first, which = np.unique(keys, return_index=True, return_inverse=True)
    numbers = snapshot[index].lookup(distinct)
    new = np.flatnonzero(numbers < 0)
    new = new[np.argsort(first[new])]  # as they appear, so that what one story uses shares pages
    numbers[new] = snapshot.claim(numbering, len(new))
    snapshot[index].add(distinct[new], numbers[new])
    return numbers[which], first[new]
