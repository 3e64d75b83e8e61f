"""Row operations on CSR matrices that keep stored zeros, so that matrices with the same entries stay in step."""

import numpy as np
from scipy.sparse import csr_array, vstack


def with_data(pattern: csr_array, data: np.ndarray) -> csr_array:
    """The entries of `pattern` with other values."""
    return csr_array((data, pattern.indices, pattern.indptr), shape=pattern.shape)


def from_dense(table: np.ndarray) -> csr_array:
    """As `csr_array(table)`, in a fifth of the time."""
    filled = np.flatnonzero(table != 0)
    starts = filled.searchsorted(np.arange(len(table) + 1) * table.shape[1])
    columns = (filled % table.shape[1]).astype(np.int32)
    return csr_array((table.ravel()[filled], columns, starts.astype(np.int32)), table.shape)


def overlay(matrix: csr_array, rows: np.ndarray, replacement: csr_array) -> csr_array:
    """`matrix` with the given ascending rows replaced."""
    if len(rows) == matrix.shape[0]:
        return replacement
    source = np.arange(matrix.shape[0])
    source[rows] = matrix.shape[0] + np.arange(len(rows))
    return vstack([matrix, replacement], "csr")[source]


def entry_rows(matrix: csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def select(matrix: csr_array, kept: np.ndarray) -> csr_array:
    """Only the entries for which `kept` is true."""
    if kept.all():
        return matrix
    ends = np.append(0, np.cumsum(kept))[matrix.indptr].astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)


def entries_by_column(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.int32)
