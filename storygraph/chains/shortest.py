"""The chain of Hossain et al. (2011): A* for the least total Soergel distance, through shared concepts."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.astar import astar
from storygraph.chains.distance import soergel
from storygraph.model.sets import unique

MAX_DISTANCE = 0.92
CLIQUE = 20


def shortest_path(
    vectors: csr_array, terms: csr_array, max_distance: float, clique: int, forward: bool
) -> tuple[list[int], bool]:
    """The path from the first story to the last, given each story's vector and its key terms.

    A story's successors are its `clique` nearest that share a concept, lie within `max_distance` and, if the path
    goes `forward`, come later.
    Returns the path and True; or, failing that, the path to the story reached that is nearest the goal, and False.
    """
    goal = vectors.shape[0] - 1
    holders = terms.T.tocsr()
    to_goal = soergel(vectors, vectors[[goal]])  # Soergel distance is a metric, so this estimate is consistent
    expanded: dict[int, list[tuple[int, float, float]]] = {}

    def successors(story: int) -> Iterator[tuple[int, float, float]]:
        if story not in expanded:
            sharing = unique(holders[terms[[story]].indices].indices)
            later = sharing[sharing > story if forward else sharing != story]
            distances = soergel(vectors[later], vectors[[story]])
            nearest = np.argsort(distances, kind="stable")[:clique]
            nearest = nearest[distances[nearest] <= max_distance]
            expanded[story] = list(zip(later[nearest].tolist(), distances[nearest], to_goal[later[nearest]]))
        yield from expanded[story]

    if path := astar(0, goal, successors):
        return path, True
    return astar(0, min(expanded, key=lambda story: to_goal[story]), successors) or [0], False
