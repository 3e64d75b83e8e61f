"""How well a chain holds together: minedge, its rank among random chains, dispersion and redundancy."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.influence import word_reach
from storygraph.chains.program import Program
from storygraph.model.chain import Scoring

WORDS_PER_LINK = 20  # offered to the program; weaker words than these seldom change its optimum
RANDOM_CHAINS = 100
RANDOM_STORIES = 30  # beyond twice the chain's length: random chains come from one sample, so they share its walks
NEGLIGIBLE = 0.01  # a word that never gives this share of a link's strength only takes up slack, and is not shown
TIE_BREAK = 1e-5  # spends spare activation on the stronger links, where the optimum leaves it free


@dataclass(frozen=True)
class Coherence:
    strengths: np.ndarray  # each link's sum of activation times influence
    active: list[dict[int, float]]  # each link's activation by term
    rank: float | None

    @property
    def minedge(self) -> float:
        return float(self.strengths.min())


def coherence(counts: csr_array, rows: list[int], scoring: Scoring) -> Coherence:
    """Solve the minedge program for a chain, and compare it with random chains of the same length."""
    random = np.random.default_rng(0)
    worded = np.flatnonzero(np.diff(counts.indptr))
    sample = np.sort(random.choice(worded, min(len(worded), 2 * len(rows) + RANDOM_STORIES), replace=False))
    terms, reach = word_reach(counts, np.concatenate([rows, sample]), scoring.influence)
    own, others = reach[: len(rows)], reach[len(rows) :]
    limits = scoring.k_total or len(rows) - 1, scoring.k_trans

    influence = own[:-1] * own[1:]
    activation = activate(influence, *limits)
    parts = activation * influence
    strengths = parts.sum(axis=1)
    activation *= (parts > NEGLIGIBLE * strengths[:, None]).any(axis=0)
    active = [{int(terms[column]): float(link[column]) for column in np.flatnonzero(link)} for link in activation]
    if len(sample) < 2 * len(rows):
        return Coherence(strengths, active, None)
    chains = (np.sort(random.choice(len(sample), len(rows), replace=False)) for _ in range(RANDOM_CHAINS))
    lower = sum(_falls_below(strengths.min(), others, chain, *limits) for chain in chains)
    return Coherence(strengths, active, lower / RANDOM_CHAINS)


def _falls_below(minedge: float, reach: np.ndarray, chain: np.ndarray, k_total: float, k_trans: float) -> bool:
    """Whether a chain's minedge is under this one. Most random chains have a link that settles it without a solver."""
    if minedge == 0:
        return False
    words = min(math.ceil(min(k_total, k_trans)), reach.shape[1])
    if any(np.partition(reach[i] * reach[j], -words)[-words:].sum() < minedge * (1 - 1e-6) for i, j in pairwise(chain)):
        return True
    influence = reach[chain[:-1]] * reach[chain[1:]]
    return bool((activate(influence, k_total, k_trans) * influence).sum(axis=1).min() < minedge * (1 - 1e-6))


def activate(influence: np.ndarray, k_total: float, k_trans: float) -> np.ndarray:
    """The activation of each word (column) on each link (row) that makes the weakest link as strong as it can be.

    This is the linear program of Shahaf and Guestrin (2010). A word is switched on at most once in all, `k_total`
    words are switched on along the chain, and `k_trans` are active on any link.
    """
    activation = np.zeros(influence.shape)
    if not influence.any():
        return activation
    best = influence.max(axis=1)
    scaled = influence / best[best > 0].min()  # raw influences are smaller than the solver's tolerances
    offered = min(max(WORDS_PER_LINK, 2 * math.ceil(k_trans)), influence.shape[1])
    strongest = np.argsort(-influence, axis=1, kind="stable")[:, :offered]
    words = np.unique(strongest[np.take_along_axis(influence, strongest, 1) > 0])
    # A word has variables from the first link that it can help to the last.
    helps = influence[:, words].T > 0
    word, link = np.nonzero(
        np.maximum.accumulate(helps, axis=1) & np.maximum.accumulate(helps[:, ::-1], axis=1)[:, ::-1]
    )
    place = np.arange(len(word))
    active, initiated, weakest = place, len(word) + place, 2 * len(word)
    carried = np.flatnonzero(np.diff(word) == 0)  # each is followed by the same word's next link
    sharing = np.flatnonzero(best)  # a link that shares no word scores 0 whatever is active; the rest are explained

    program = Program(upper=np.append(np.ones(weakest), np.inf))
    program.at_most(0, (place, active, 1), (place, initiated, -1), (carried + 1, active[carried], -1))
    program.at_most(1, (word, initiated, 1))
    program.at_most(k_total, (0, initiated, 1))
    program.at_most(k_trans, (link, active, 1))
    program.at_most(0, (sharing, weakest, 1), (link, active, -scaled[link, words[word]]))
    spare = TIE_BREAK * influence[link, words[word]] / np.where(best > 0, best, 1)[link]
    activation[link, words[word]] = program.maximise(np.concatenate([spare, np.zeros(len(word)), [1]]))[active]
    return np.where(activation > 1e-9, np.minimum(activation, 1), 0)


def dispersion(distances: np.ndarray, theta: float) -> float | None:
    """Eq. 5: one, less a penalty for each two stories that are within `theta` but not adjacent."""
    length = len(distances)
    if length < 3:
        return None
    i, j = np.triu_indices(length, 2)
    return max(0.0, float(1 - ((distances[i, j] <= theta) / (length + i - j)).sum() / (length - 2)))


def redundancy(originals: np.ndarray, events: np.ndarray) -> float:
    """The share of steps that are a copy of an earlier step, or in the same event as one."""
    same = (originals[:, None] == originals) | (events[:, None] == events)
    return float(np.tril(same, -1).any(axis=1).mean())
