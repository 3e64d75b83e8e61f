"""Weights and scores: scaling them to unit length, and finding the highest."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.sparse import entry_rows, with_data


def row_lengths(matrix: csr_array) -> np.ndarray:
    """Euclidean, and never quite zero, so that they can be divided by."""
    return np.maximum(np.sqrt(np.bincount(entry_rows(matrix), matrix.data**2, matrix.shape[0])), 1e-30)


def unit_rows(matrix: csr_array) -> csr_array:
    """Rows of floats, scaled to length 1 in the same precision. A row of zeros stays so."""
    scaled = matrix.data / row_lengths(matrix).repeat(np.diff(matrix.indptr))
    return with_data(matrix, scaled.astype(matrix.dtype, copy=False))


def highest(scores: np.ndarray, most: int) -> np.ndarray:
    """Where the highest positive scores are, the highest first. Of equal ones, the earlier wins."""
    found = np.flatnonzero(scores > 0)
    return found[np.argsort(-scores[found], kind="stable")[:most]]
