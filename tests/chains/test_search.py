from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.chains import storyline
from storygraph.chains.archive import Archive
from storygraph.chains.distance import soergel_table, unit_rows
from storygraph.chains.neighbourhood import neighbourhood
from storygraph.chains.shortest import shortest_path
from storygraph.text.languages import language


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


@pytest.mark.parametrize("name", ["seawall", "battery", "oysters", "cup-run"])
@pytest.mark.parametrize("middles", [0, 1, 3])
def test_the_default_search_matches_exhaustive_search(analysed, sample, name, middles):
    rows = [row for row, story in enumerate(sample) if story["storyline"] == name]
    with analysed.reading() as snapshot:
        archive = Archive(snapshot.corpus, snapshot.analysis, language("english"), analysed.store.stories)
        near = neighbourhood(snapshot.corpus, snapshot.analysis, rows[2], rows[-3], snapshot.corpus.copy_of < 0)
        route = storyline.Route(archive, near, None, middles)
    steps, last = route.shortfalls, len(route.rows) - 1

    def cost(middle):
        links = sum(route.links[link] for link in pairwise([0, *middle, last]))
        return links + steps[list(middle)].sum() + storyline.UNUSED_STEP * (middles - len(middle))

    cheapest = min(cost(middle) for size in range(middles + 1) for middle in combinations(range(1, last), size))
    path = route.cheapest(middles, storyline.UNUSED_STEP, steps, route.links)
    found = cost(path[1:-1]) if path else np.inf
    assert found == pytest.approx(cheapest)
