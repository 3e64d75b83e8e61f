from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.chains.distance import soergel_table
from storygraph.chains.route import LEAP, UNUSED_STEP, Route
from storygraph.chains.shortest import shortest_path
from storygraph.model.vectors import unit_rows


@pytest.mark.parametrize("seed", range(40))
def test_the_shortest_path_matches_exhaustive_search(seed):
    random = np.random.default_rng(seed)
    weights = random.random((10, 8)) * (random.random((10, 8)) < 0.5)
    terms, limit, clique, forward = weights > 0.3, random.uniform(0.6, 0.9), random.integers(2, 6), seed % 4 > 0
    vectors = unit_rows(csr_array(weights))
    distances, graph = soergel_table(vectors), nx.empty_graph(10, nx.DiGraph)
    for i in range(10):
        sharing = [j for j in range(10) if (j > i if forward else j != i) and (terms[i] & terms[j]).any()]
        graph.add_edges_from(
            (i, j) for j in sorted(sharing, key=distances[i].item)[:clique] if distances[i, j] <= limit
        )
    lengths = [sum(distances[link] for link in pairwise(path)) for path in nx.all_simple_paths(graph, 0, 9)]

    path, arrived = shortest_path(vectors, csr_array(terms), limit, clique, forward)
    assert arrived == bool(lengths)
    assert nx.is_path(graph, path)
    if arrived:
        assert sum(distances[link] for link in pairwise(path)) == pytest.approx(min(lengths))
    else:
        assert distances[path[-1], 9] == distances[[0, *nx.descendants(graph, 0)], 9].min()


@pytest.mark.parametrize("seed", range(60))
def test_the_default_search_matches_exhaustive_search(seed):
    random = np.random.default_rng(seed)
    worth, costs, in_concept = random.random(9), random.random((9, 9)) / 2, random.random((9, 9)) < 0.6
    costs[random.random((9, 9)) < 0.1] = np.inf
    is_stop = (random.random(9) < 0.15) | np.isin(np.arange(9), [0, 8])
    price, middles = random.uniform(0.02, 0.3), [None, None, 2, 5][seed % 4]

    def cost(path):
        steps, links = len(path) - 2, list(pairwise(path))
        is_allowed = all(in_concept[link] or is_stop[link[1]] for link in links) and steps <= (middles or 9)
        if not is_allowed or not set(np.flatnonzero(is_stop)) <= set(path):
            return np.inf
        length = price * sum(range(steps + 1)) if middles is None else UNUSED_STEP * (middles - steps)
        return length + np.delete(worth, path).sum() + sum(costs[link] + LEAP * ~in_concept[link] for link in links)

    cheapest = min(cost([0, *middle, 8]) for size in range(8) for middle in combinations(range(1, 8), size))
    path = Route(worth, is_stop, in_concept, costs, price).cheapest(middles)
    assert (cost(path) if path else np.inf) == pytest.approx(cheapest)


def test_length_follows_the_number_of_turning_points():
    def steps(turning_points):
        worth = np.r_[0, np.ones(turning_points), np.full(30 - turning_points, 0.05), 0]
        ends = np.isin(np.arange(32), [0, 31])
        return len(Route(worth, ends, np.ones((32, 32), bool), np.zeros((32, 32)), 0.06).cheapest()) - 2

    assert [steps(count) for count in (2, 6, 12)] == [2, 6, 12]
