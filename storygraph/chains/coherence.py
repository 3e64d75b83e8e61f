"""How well a chain holds together: minedge, its rank among rival chains, dispersion and redundancy."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.influence import word_reach
from storygraph.errors import StorygraphError
from storygraph.model.chain import Scoring
from storygraph.model.sets import unique

WORDS_PER_LINK = 20  # offered to the program; weaker words than these seldom change its optimum
CLEARLY = 0.8  # a rival is beaten if its minedge is under this share of the chain's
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


def coherence(counts: csr_array, df: np.ndarray, rows: np.ndarray, rivals: np.ndarray, scoring: Scoring) -> Coherence:
    """Solve the minedge program for a chain, and for its rivals.

    A rival is a pair: the place of a step, and the row of a look-alike that is put there instead.
    """
    terms, reach = word_reach(counts, df, np.append(rows, rivals[:, 1]), scoring.influence)
    own = reach[: len(rows)]
    limits = scoring.k_total or len(rows) - 1, scoring.k_trans

    influence = own[:-1] * own[1:]
    activation = activate(influence, *limits)
    parts = activation * influence
    strengths = parts.sum(axis=1)
    activation *= (parts > NEGLIGIBLE * strengths[:, None]).any(axis=0)
    active = [{int(terms[column]): float(link[column]) for column in np.flatnonzero(link)} for link in activation]
    bar, beaten = CLEARLY * strengths.min(), []
    for look_alike, place in zip(reach[len(rows) :], rivals[:, 0]):
        rival = np.vstack([own[:place], look_alike, own[place + 1 :]])
        beaten.append(_falls_below(bar, rival[:-1] * rival[1:], activation, *limits))
    return Coherence(strengths, active, round(sum(beaten) / len(beaten), 4) if beaten else None)


def _falls_below(bar: float, influence: np.ndarray, known: np.ndarray, k_total: float, k_trans: float) -> bool:
    """Whether a chain's minedge is under the bar. Most are settled by a `known` activation, or by one poor link."""
    if (known * influence).sum(axis=1).min() >= bar:
        return False
    words = min(math.ceil(min(k_total, k_trans)), influence.shape[1])
    if np.partition(influence, -words)[:, -words:].sum(axis=1).min() < bar:
        return True
    return bool((activate(influence, k_total, k_trans) * influence).sum(axis=1).min() < bar)


def activate(influence: np.ndarray, k_total: float, k_trans: float) -> np.ndarray:
    """The activation of each word (column) on each link (row) that makes the weakest link as strong as it can be.

    This is the linear program of Shahaf and Guestrin (2010). A word is switched on at most once in all, `k_total`
    words are switched on along the chain, and `k_trans` are active on any link.
    """
    import pulp

    activation = np.zeros(influence.shape)
    if not influence.any():
        return activation
    best = influence.max(axis=1)
    scaled = influence / best[best > 0].min()  # raw influences are smaller than the solver's tolerances
    offered = min(max(WORDS_PER_LINK, 2 * math.ceil(k_trans)), influence.shape[1])
    strongest = np.argsort(-influence, axis=1, kind="stable")[:, :offered]

    program = pulp.LpProblem("minedge", pulp.LpMaximize)
    weakest = program.add_variable("weakest", 0)
    active: list[dict[int, pulp.LpVariable]] = [{} for _ in influence]
    switches = []
    for word in unique(strongest[np.take_along_axis(influence, strongest, 1) > 0]).tolist():
        useful = np.flatnonzero(influence[:, word])
        before, initiations = 0, []
        for link in range(useful[0], useful[-1] + 1):
            active[link][word] = program.add_variable(f"active_{word}_{link}", 0, 1)
            initiations.append(program.add_variable(f"init_{word}_{link}", 0, 1))
            program += active[link][word] <= before + initiations[-1]
            before = active[link][word]
        program += pulp.lpSum(initiations) <= 1
        switches += initiations
    program += pulp.lpSum(switches) <= k_total
    objective = [weakest]
    for link, words in enumerate(active):
        if words:
            program += pulp.lpSum(words.values()) <= k_trans
        if best[link]:  # a link that shares no word scores 0 whatever is active, so the others are still explained
            program += pulp.lpSum(words[word] * float(scaled[link, word]) for word in words) >= weakest
            objective += [words[word] * float(TIE_BREAK * influence[link, word] / best[link]) for word in words]
    program.setObjective(pulp.lpSum(objective))
    # HiGHS fixes its number of threads at its first use in a process, and fails if another is asked for later.
    program.solve(pulp.HiGHS(msg=False))
    if program.sol_status != pulp.LpSolutionOptimal:
        raise StorygraphError(f"The chain could not be scored: the solver answered {pulp.LpStatus[program.status]!r}.")

    for link, words in enumerate(active):
        activation[link, list(words)] = [variable.value() for variable in words.values()]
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
