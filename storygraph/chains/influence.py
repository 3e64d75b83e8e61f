"""How much each word does to join two stories, on the graph of stories and words.

Both measures are products of one factor from each story: influence(i, j | w) = reach[i, w] · reach[j, w].
"""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.chain import Influence
from storygraph.model.sets import unique
from storygraph.model.sparse import entries_by_column, with_data

RESTART = 0.25
ROUND_TRIPS = 12  # story to word to story; a thousandth of the walk's mass is left after these


def word_reach(
    counts: csr_array, df: np.ndarray, rows: np.ndarray, influence: Influence
) -> tuple[np.ndarray, np.ndarray]:
    """The terms that these stories reach, and the factor of each story (row) for each of them (column).

    `counts` may be a sample of the store, over which `df` is counted.
    """
    frequencies = with_data(counts, counts.data.astype(np.float32))
    per_token = 1 / np.maximum(frequencies @ np.ones(counts.shape[1], np.float32), 1)
    mass = frequencies.T @ per_token  # the sum of p(w|d) over the sample
    own = frequencies[rows]
    if influence == "direct":  # eq. 3: p(w|i)·p(j|w), where p(j|w) = p(w|j) / mass[w]
        terms = unique(own.indices)
        whole = mass[terms] * df[terms] / entries_by_column(counts)[terms]
        return terms, own[:, terms].toarray() * per_token[rows, None] / np.sqrt(whole, dtype=float)
    terms = np.flatnonzero(mass)
    choices = with_data(counts, frequencies.data * np.repeat(per_token, np.diff(counts.indptr)))[:, terms]
    return terms, _walk_reach(choices, rows, mass[terms])


def _walk_reach(choices: csr_array, rows: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Shahaf and Guestrin's influence: what a restarting walk from i loses at j when w is made a sink.

    With G the walk's expected visits, the loss is ε·G[i,w]·G[w,j] / G[w,w], and G[w,j] = G[j,w] / mass[w].
    1 / G[w,w] is taken as one less the chance of coming straight back to w.
    """
    onward = 1 - RESTART
    arriving = onward * choices[rows].toarray().T
    visits = arriving.copy()
    for _ in range(ROUND_TRIPS):
        arriving = onward**2 * (choices.T @ (choices @ (arriving / mass[:, None])))
        visits += arriving
    leaving = 1 - onward**2 * with_data(choices, choices.data**2).sum(axis=0) / mass
    return np.ascontiguousarray(visits.T * np.sqrt(RESTART * leaving / mass, dtype=float))
