import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.model.groups import greatest, group_of
from storygraph.model.heaviest import heaviest
from storygraph.model.vectors import highest, unit_rows


@pytest.mark.parametrize("seed", range(10))
def test_groups_match_plain_loops(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(4, size=rng.integers(5)).tolist()
    group = group_of(sizes)
    assert group.tolist() == [number for number, size in enumerate(sizes) for _ in range(size)]
    values = rng.normal(size=len(group))
    assert greatest(values, group, len(sizes)).tolist() == [max([0, *values[group == n]]) for n in range(len(sizes))]


@pytest.mark.parametrize("seed", range(10))
def test_rows_are_scaled_and_cut_as_dense_ones_are(seed):
    dense = np.random.default_rng(seed).integers(3, size=(6, 5)).astype(np.float32)
    dense[0] = 0
    matrix = csr_array(dense)
    unit = unit_rows(matrix)
    assert unit.dtype == np.float32
    assert np.allclose(unit.toarray() * np.linalg.norm(dense, axis=1, keepdims=True), dense)

    best = [sorted(np.flatnonzero(row), key=lambda term: -row[term])[:2] for row in dense]
    assert [highest(row, 2).tolist() for row in dense] == best
    ends, kept = heaviest(matrix.indptr, matrix.indices, matrix.data, 2)
    assert [terms.tolist() for terms in np.split(matrix.indices[kept], ends[1:-1])] == best
