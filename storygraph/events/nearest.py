"""Each story's most similar stories, at a bounded cost per story and with no all-pairs matrix.

A query reads a fixed budget of postings from an inverted index. Heavier terms get more of the budget, and spend it
on the rows nearest in order. A rare term needs little, so it reaches back any distance. The rows that score best on
what was read are then scored in full.
"""

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import THREADS, in_parallel, kernel

EXACT_ROWS = 2000  # a query with no more rows than this to choose from reads every posting
BUDGET = 3000  # postings read by any other query
SPARE = 24  # candidates scored in full, beyond the k asked for


def nearest(vectors: csr_array, queries: np.ndarray, k: int, earlier: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each query row, the k other rows with the greatest positive dot product, and those products.

    Best first, then by row; rows are padded with -1 and products with 0. Weights must not be negative.
    With `earlier`, only rows before the query count, and later rows have no effect on its result.
    """
    rows, similarities = np.full((len(queries), k), -1, np.int32), np.zeros((len(queries), k), np.float32)
    if not len(queries):
        return rows, similarities
    vectors = vectors.astype(np.float32, copy=False)
    by_row, by_term = _arrays(vectors), _arrays(vectors.tocsc())
    queries = np.asarray(queries, np.int64)

    def search(places: np.ndarray) -> None:
        _search(by_row, by_term, queries, places, earlier, EXACT_ROWS, BUDGET, k + SPARE, rows, similarities)

    in_parallel(search, np.array_split(np.argsort(queries), min(1 + len(queries) // 256, 4 * THREADS)))
    return rows, similarities


Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]


def _arrays(matrix: csr_array) -> Sparse:
    # Unsigned indices spare the kernels a test for negative ones.
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False).view(np.uint32), matrix.data


@kernel
def _search(
    by_row: Sparse,
    by_term: Sparse,
    queries: np.ndarray,
    places: np.ndarray,
    earlier: bool,
    exact_rows: int,
    budget: int,
    candidates: int,
    rows: np.ndarray,
    similarities: np.ndarray,
) -> None:
    """Fill the given places of `rows` and `similarities`. Their queries must come in ascending order."""
    row_starts, terms, weights = by_row
    term_starts, holders, held = by_term
    size = len(row_starts) - 1
    cursors = term_starts.copy()  # where the latest query stands in each term's postings
    scores, touched = np.zeros(size, np.float32), np.empty(size + 1, np.uint32)
    query_weights = np.zeros(len(term_starts), np.float32)
    best, best_scores = np.empty(candidates, np.int32), np.empty(candidates, np.float32)
    for place in places:
        query = queries[place]
        first, last = row_starts[query], row_starts[query + 1]
        available = np.empty(last - first, np.int64)
        for entry in range(first, last):
            term = terms[entry]
            while holders[cursors[term]] < query:
                cursors[term] += 1
            available[entry - first] = (cursors[term] if earlier else term_starts[term + 1]) - term_starts[term]
        exact = (query if earlier else size) <= exact_rows
        rate = 1e30 if exact else _postings_per_weight(weights[first:last], available, budget)

        found = 0
        for entry in range(first, last):
            term, weight = terms[entry], weights[entry]
            query_weights[term] = weight
            share = int(min(available[entry - first], rate * weight))
            end = term_starts[term] + available[entry - first]
            start = max(term_starts[term], min(cursors[term] - share // 2, end - share))
            for posting in range(np.uint64(start), np.uint64(start + share)):
                row = holders[posting]
                touched[found] = row
                found += scores[row] == 0
                scores[row] += weight * held[posting] + np.float32(1e-30)  # never 0, which means untouched
        scores[query] = 0

        best_scores[:] = 0
        for row in touched[:found]:
            if scores[row] > best_scores[-1]:
                _insert(best, best_scores, row, scores[row])
            scores[row] = 0
        for candidate in range(candidates):
            if best_scores[candidate] > 0:
                other, product = best[candidate], np.float32(0)
                for other_entry in range(np.uint64(row_starts[other]), np.uint64(row_starts[other + 1])):
                    product += weights[other_entry] * query_weights[terms[other_entry]]
                if product > 0:
                    _insert(rows[place], similarities[place], other, product)
        for entry in range(first, last):
            query_weights[terms[entry]] = 0


@kernel
def _postings_per_weight(weights: np.ndarray, available: np.ndarray, budget: int) -> float:
    """Share the budget out by weight; what a rare term cannot use goes to the others."""
    rate = 0.0
    for _ in range(4):  # each round comes closer from below
        left, wanting = budget, 0.0
        for term in range(len(weights)):
            if available[term] <= rate * weights[term]:
                left -= available[term]
            else:
                wanting += weights[term]
        if wanting == 0:
            return 1e30
        rate = left / wanting
    return rate


@kernel
def _insert(rows: np.ndarray, scores: np.ndarray, row: int, score: float) -> None:
    """Put a row in its place in a ranking of fixed length, if it has one."""
    place = len(rows)
    while place and (scores[place - 1] < score or (scores[place - 1] == score and rows[place - 1] > row)):
        place -= 1
        if place + 1 < len(rows):
            rows[place + 1], scores[place + 1] = rows[place], scores[place]
    if place < len(rows):
        rows[place], scores[place] = row, score
