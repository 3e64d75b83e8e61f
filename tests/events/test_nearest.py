import numpy as np
import pytest
from scipy.sparse import csr_array

import storygraph.threads
from storygraph.events import nearest as module
from storygraph.events.nearest import nearest


def random_rows(stories, terms=400, seed=0):
    """Unit TF-IDF rows over Zipf's law, some of them empty."""
    rng, chances = np.random.default_rng(seed), 1 / np.arange(1, terms + 1)
    counts = rng.multinomial(rng.integers(0, 25, stories), chances / chances.sum())
    return unit(counts * np.log(np.arange(2, terms + 2)) * rng.uniform(0.5, 1, counts.shape))


def unit(table):
    return (table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)).astype(np.float32)


def products(table, earlier):
    every = table @ table.T
    np.fill_diagonal(every, 0)
    return np.tril(every) if earlier else every


@pytest.fixture
def tight_budget(monkeypatch):
    monkeypatch.setattr(module, "EXACT_ROWS", 50)
    monkeypatch.setattr(module, "BUDGET", 200)


@pytest.mark.parametrize("earlier", [True, False])
@pytest.mark.parametrize("k", [1, 20])
def test_a_small_store_matches_brute_force(earlier, k):
    table = random_rows(700)
    queries = np.random.default_rng(1).integers(0, 700, 600)  # in no order, and with repeats
    rows, similarities = nearest(csr_array(table), queries, k, earlier)
    expected = products(table, earlier)[queries]
    assert similarities == pytest.approx(-np.sort(-expected)[:, :k], abs=1e-6)
    assert ((rows == -1) == (similarities == 0)).all()
    assert np.take_along_axis(expected, rows, axis=1)[rows >= 0] == pytest.approx(similarities[rows >= 0], abs=1e-6)


def test_of_equal_rows_the_earliest_is_nearest():
    rows, _ = nearest(csr_array(np.ones((200, 1), np.float32)), np.arange(200), 2, earlier=True)
    assert rows.tolist() == [[-1, -1], [0, -1], *[[0, 1]] * 198]


def test_stored_zeros_join_nothing():
    vectors = csr_array((np.array([0, 1, 1, 0], np.float32), [0, 1, 0, 1], [0, 2, 4]))
    assert nearest(vectors, np.arange(2), 1, earlier=False)[0].tolist() == [[-1], [-1]]


@pytest.mark.parametrize("shape", [(0, 0), (0, 4), (1, 4), (3, 0)])
def test_nothing_to_find(shape):
    rows, similarities = nearest(csr_array(shape, dtype=np.float32), np.arange(shape[0]), 2, earlier=True)
    assert rows.tolist() == [[-1, -1]] * shape[0]
    assert not similarities.any()


@pytest.mark.usefixtures("tight_budget")
@pytest.mark.parametrize("earlier", [True, False])
def test_a_tight_budget_finds_most_and_reports_true_products(earlier):
    table = random_rows(1500)
    rows, similarities = nearest(csr_array(table), np.arange(1500), 1, earlier)
    expected = products(table, earlier)
    assert np.take_along_axis(expected, rows, axis=1)[rows >= 0] == pytest.approx(similarities[rows >= 0], abs=1e-6)
    assert 0.85 < np.mean(similarities[:, 0] > expected.max(axis=1) - 1e-6) < 1


@pytest.mark.usefixtures("tight_budget")
def test_later_rows_other_queries_and_threads_change_nothing(monkeypatch):
    vectors = csr_array(random_rows(1500))
    whole = nearest(vectors, np.arange(1500), 5, earlier=True)
    monkeypatch.setattr(storygraph.threads, "THREADS", 1)
    for size in (40, 51, 900):
        queries = np.arange(size)[::-3]
        for part, full in zip(nearest(vectors[:size], queries, 5, earlier=True), whole):
            assert (part == full[queries]).all()


@pytest.mark.usefixtures("tight_budget")
def test_an_event_that_returns_much_later_is_found():
    table = np.hstack([random_rows(3000), np.zeros((3000, 2))])
    table[[3, 2999], -2:] = 1.5  # two names that nothing in between has
    assert nearest(csr_array(unit(table)), np.array([2999]), 1, earlier=True)[0].tolist() == [[3]]
