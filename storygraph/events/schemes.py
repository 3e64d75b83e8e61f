"""The paper's term weighting schemes, each with its own similarity."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel
from storygraph.events.gibbs import PRIOR_TOKENS
from storygraph.events.nearest import nearest
from storygraph.model.rarity import rarity
from storygraph.model.sparse import with_data
from storygraph.threads import in_parallel

# The novelty above which a story is new, unless the user says otherwise.
DEFAULT_THRESHOLDS = {"lgt": 0.6, "tfidf": 0.8, "pidf": 0.6, "pz": 0.6}
RECENT = 4000  # pz tries all of this many rows before a query,
DISTANT = 32  # and up to this many beyond them
QUERIES_PER_TASK = 512


def weigh(scheme: str, counts: csr_array, df: np.ndarray, stories: int, association: np.ndarray) -> csr_array:
    """Weights for the entries of `counts`. `association` is eq. 9 for each of them; tfidf ignores it.

    pidf is eq. 1, and tfidf is eq. 14 without the topics. Every other scheme gets LGT, eq. 14.
    """
    if scheme == "pidf":
        idf = np.log(max(stories, 1) / np.maximum(df, 1)).astype(np.float32)
        return with_data(counts, np.multiply(idf[counts.indices], association, dtype=np.float32))
    idf = rarity(df, stories).astype(np.float32)
    weights = np.log1p(counts.data, dtype=np.float32) * idf[counts.indices]
    if scheme != "tfidf":
        weights *= association
    return with_data(counts, _shares(weights, counts.indptr))


def vectors(scheme: str, weights: csr_array) -> csr_array:
    """Unit rows whose dot product is the cosine (eq. 4) for pidf, and else the Hellinger similarity (eq. 17)."""
    mass = np.square(weights.data) if scheme == "pidf" else weights.data
    return with_data(weights, np.sqrt(_shares(mass, weights.indptr)))


def nearest_by_topics(story_topics: np.ndarray, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """pz: each query's nearest earlier row by symmetric KL divergence (eq. 6), and the similarity exp(-KL).

    Shaped like `nearest` with k = 1, and as free of later rows. A story without words is near nothing.
    To bound the cost, rows more than RECENT back are tried only if their main topics are much like the query's.
    """
    lengths = story_topics.sum(axis=1)
    shares = np.array(story_topics.T, np.float32, order="C")
    shares += PRIOR_TOKENS / len(shares)
    shares /= (lengths + PRIOR_TOKENS).astype(np.float32)
    logs, queries = np.log(shares), np.array(queries, np.int64)
    distant, far = np.full((len(queries), DISTANT), -1, np.int32), queries > RECENT
    if far.any():
        mixes = vectors("pidf", csr_array(story_topics, dtype=np.float32))
        distant[far], _ = nearest(mixes, queries[far], DISTANT, earlier=True)
    rows, divergences = np.full(len(queries), -1, np.int32), np.full(len(queries), np.inf, np.float32)

    def search(start: int) -> None:
        span = slice(start, start + QUERIES_PER_TASK)
        _least_divergent(shares, logs, lengths, queries[span], RECENT, distant[span], rows[span], divergences[span])

    in_parallel(search, range(0, len(queries), QUERIES_PER_TASK))
    return rows[:, None], np.exp(-divergences)[:, None]


@kernel
def _least_divergent(
    shares: np.ndarray,
    logs: np.ndarray,
    lengths: np.ndarray,
    queries: np.ndarray,
    recent: int,
    distant: np.ndarray,
    rows: np.ndarray,
    least: np.ndarray,
) -> None:
    """`shares` and `logs` are topics x stories, so that the loop over stories vectorises without reordering a sum."""
    for place, query in enumerate(queries):
        first = max(0, query - recent)
        for candidate in range(distant.shape[1] + 1 if lengths[query] else 0):
            start = distant[place, candidate - 1] if candidate else first
            if candidate and not 0 <= start < first:
                continue
            twice = np.zeros(1 if candidate else query - first, np.float32)
            for topic in range(len(shares)):
                share, log = shares[topic, query], logs[topic, query]
                for step in range(len(twice)):
                    other = np.uint64(start + step)
                    twice[step] += (share - shares[topic, other]) * (log - logs[topic, other])
            for step in range(len(twice)):
                if twice[step] / 2 < least[place] and lengths[start + step]:
                    rows[place], least[place] = start + step, twice[step] / 2


def _shares(values: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    """Each value as a share of its row's sum."""
    sizes = np.diff(indptr)
    sums = np.add.reduceat(values, indptr[:-1][sizes > 0])
    return values / np.repeat(np.where(sums > 0, sums, 1), sizes[sizes > 0])
