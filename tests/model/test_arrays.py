import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.model.arrays import positions, rank_in_group, spans
from storygraph.model.sparse import overlay, select


@pytest.mark.parametrize("seed", range(20))
def test_idioms_match_plain_loops(seed):
    rng = np.random.default_rng(seed)
    held = rng.permutation(12)[: rng.integers(8)]
    wanted = np.append(held[: rng.integers(8)], rng.integers(12, size=rng.integers(6)))
    assert positions(wanted, held).tolist() == [held.tolist().index(w) if w in held else -1 for w in wanted]

    starts, lengths = rng.integers(9, size=(2, rng.integers(5)))
    assert spans(starts, lengths).tolist() == [at for s, n in zip(starts, lengths) for at in range(s, s + n)]

    groups = np.sort(rng.integers(4, size=rng.integers(9)))
    assert rank_in_group(groups).tolist() == [groups[:at].tolist().count(group) for at, group in enumerate(groups)]


@pytest.mark.parametrize("seed", range(10))
def test_sparse_rows_match_dense_ones(seed):
    rng = np.random.default_rng(seed)
    dense, rows = rng.integers(3, size=(6, 5)), np.flatnonzero(rng.random(6) < 0.6)
    matrix, replacement = csr_array(dense), rng.integers(3, size=(len(rows), 5))
    assert np.array_equal(select(matrix, matrix.data == 2).toarray(), dense * (dense == 2))
    dense[rows] = replacement
    assert np.array_equal(overlay(matrix, rows, csr_array(replacement)).toarray(), dense)
