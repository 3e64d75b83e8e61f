"""Cutting sparse rows to their heaviest entries. It imports numba, so it is for `detect` and not for questions."""

import numpy as np

from storygraph.compiled import kernel


@kernel
def heaviest(starts: np.ndarray, terms: np.ndarray, weights: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of each row's `most` heaviest positive entries, and where each row ends among those places.

    They come heaviest first, and of equal weights the lower term wins.
    """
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
