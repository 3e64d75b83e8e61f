"""Each story's most similar stories, at a bounded cost per story and with no all-pairs matrix.

A query reads a fixed budget of postings from an inverted index. Heavy and rare terms get most of it. A term that
cannot read all its postings takes those nearest in order; a rare term needs few, so it reaches back any distance.
The rows that score best on what was read are then scored in full.
"""

import numpy as np
from scipy.sparse import csc_array, csr_array

from storygraph.compiled import kernel
from storygraph.threads import THREADS, in_parallel

EXACT_ROWS = 2000  # a query with no more rows than this to choose from reads every posting
BUDGET = 8000  # postings read by any other query
SPARE = 32  # rows scored in full, beyond the k asked for
UNLIMITED = 1e300

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]


def nearest(
    vectors: csr_array, queries: np.ndarray, k: int, earlier: bool, index: csc_array | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each query row, the k other rows with the greatest positive dot product, and those products.

    Best first, then by row; rows are padded with -1 and products with 0. `vectors` has no negative weights, and rows
    of about unit length. With `earlier`, only rows before the query count, and later rows have no effect on it.
    `index` is the same float32 matrix by columns, for callers that search more than once.
    """
    until = queries if earlier else np.full(len(queries), vectors.shape[0])
    return nearest_between(vectors, queries, k, np.zeros(len(queries), int), until, index, BUDGET, EXACT_ROWS)


def nearest_between(
    vectors: csr_array,
    queries: np.ndarray,
    k: int,
    since: np.ndarray,
    until: np.ndarray,
    index: csc_array | None,
    budget: int,
    exact_rows: int = 0,
    spare: int = SPARE,
) -> tuple[np.ndarray, np.ndarray]:
    """As `nearest`, among each query's own range of rows. A later query's range must not begin or end earlier."""
    rows, similarities = np.full((len(queries), k), -1, np.int32), np.zeros((len(queries), k), np.float32)
    if not len(queries):
        return rows, similarities
    vectors, ranges = vectors.astype(np.float32, copy=False), np.column_stack([since, queries, until]).astype(np.int64)
    by_row, by_term = _arrays(vectors), _arrays(vectors.tocsc() if index is None else index)

    def search(places: np.ndarray) -> None:
        _search(by_row, by_term, ranges, places, exact_rows, budget, spare, rows, similarities)

    in_parallel(search, np.array_split(np.argsort(queries), min(1 + len(queries) // 256, 4 * THREADS)))
    return rows, similarities


def _arrays(matrix: csr_array) -> Sparse:
    # Unsigned indices spare numba a test for negative ones.
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False).view(np.uint32), matrix.data


@kernel
def _search(
    by_row: Sparse,
    by_term: Sparse,
    ranges: np.ndarray,
    places: np.ndarray,
    exact_rows: int,
    budget: int,
    spare: int,
    rows: np.ndarray,
    similarities: np.ndarray,
) -> None:
    """Fill the given places of `rows` and `similarities`. Their queries must come in ascending order."""
    row_starts, terms, weights = by_row
    term_starts, holders, held = by_term
    size = len(row_starts) - 1
    # Where the latest query's `since`, its own row and its `until` stand in each term's postings.
    cursors = np.empty((len(term_starts), 3), np.int64)
    for term in range(len(term_starts)):
        cursors[term] = term_starts[term]
    scores, query_weights = np.zeros(size, np.float32), np.zeros(len(term_starts), np.float32)
    touched, touched_scores = np.empty(size + 1, np.uint32), np.empty(size, np.float32)
    for place in places:
        since, query, until = ranges[place, 0], ranges[place, 1], ranges[place, 2]
        first, length = row_starts[query], row_starts[query + 1] - row_starts[query]
        available, claims = np.empty(length, np.int64), np.empty(length, np.float64)
        for own in range(length):
            term, weight = terms[first + own], weights[first + own]
            query_weights[term] = weight
            for mark in range(3):
                at = cursors[term, mark]
                while at < term_starts[term + 1] and holders[at] < ranges[place, mark]:
                    at += 1
                cursors[term, mark] = at
            available[own] = cursors[term, 2] - cursors[term, 0]
            squared = np.float64(weight) * weight
            claims[own] = squared * squared / (available[own] + 1)
        is_exact = until - since <= exact_rows
        rate = UNLIMITED if is_exact else _postings_per_claim(claims, available, budget)

        found = np.uint64(0)
        for own in range(length):
            term, weight = terms[first + own], weights[first + own]
            share = available[own] if available[own] <= rate * claims[own] else np.int64(rate * claims[own])
            start = max(cursors[term, 0], min(cursors[term, 1] - share // 2, cursors[term, 2] - share))
            for posting in range(np.uint64(start), np.uint64(start + share)):
                row = holders[posting]
                touched[found] = row
                found += np.uint64(scores[row] == 0)
                scores[row] += weight * held[posting] + np.float32(1e-30)  # never 0, which means untouched
        scores[query] = 0
        for candidate in range(found):
            touched_scores[candidate], scores[touched[candidate]] = scores[touched[candidate]], 0

        bar = _bar(touched_scores[:found], rows.shape[1] + spare)
        for candidate in range(found):
            if touched_scores[candidate] > bar:
                row, product = touched[candidate], np.float32(0)
                for entry in range(np.uint64(row_starts[row]), np.uint64(row_starts[row + 1])):
                    product += weights[entry] * query_weights[terms[entry]]
                _rank(rows[place], similarities[place], row, product)
        for own in range(length):
            query_weights[terms[first + own]] = 0


@kernel
def _postings_per_claim(claims: np.ndarray, available: np.ndarray, budget: int) -> float:
    """Share the budget out by claim; what one term cannot use goes to the others."""
    rate = 0.0
    for _ in range(16):  # each round comes closer from below
        left, wanting, previous = budget, 0.0, rate
        for term in range(len(claims)):
            if available[term] <= rate * claims[term]:
                left -= available[term]
            else:
                wanting += claims[term]
        if wanting == 0:
            return UNLIMITED
        rate = left / wanting
        if rate <= previous:
            break
    return rate


@kernel
def _bar(scores: np.ndarray, wanted: int) -> np.float32:
    """A score that `wanted` or a few more exceed, or 0. Bisecting is quicker than a heap, as counting vectorises."""
    low, high = np.float32(0), np.float32(1)
    for _ in range(16):
        middle, above = (low + high) * np.float32(0.5), 0
        for place in range(len(scores)):
            above += scores[place] > middle
        if above < wanted:
            high = middle
        else:
            low = middle
            if above <= 1.2 * wanted:
                break
    return low


@kernel
def _rank(rows: np.ndarray, scores: np.ndarray, row: np.uint32, score: np.float32) -> None:
    """Put a row in its place in a ranking of fixed length, if it has one. A score of 0 never beats the padding."""
    place = len(rows)
    while place and (scores[place - 1] < score or (scores[place - 1] == score and rows[place - 1] > row)):
        place -= 1
        if place + 1 < len(rows):
            rows[place + 1], scores[place + 1] = rows[place], scores[place]
    if place < len(rows):
        rows[place], scores[place] = row, score
