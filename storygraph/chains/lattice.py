"""The concept lattice of the stories' key terms, by CHARM-L (Zaki and Hsiao 2005).

As in CHARM, the search walks (termset, story set) pairs, closes a termset with every term that leaves its story set
unchanged, and knows a closed set that it has met before by a hash of its stories. A story has few key terms, so one
pass over a concept's stories does all of that concept's intersections at once, and gives its cover edges too.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from storygraph.compiled import kernel
from storygraph.model.analysis import Lattice

KEY_TERMS = 15
SMOOTHING = 100  # stories: without it, a small store's stray words would outweigh the subjects that fill it
# Many rewrites of one story make a concept of almost every subset of its terms. When the lattice outgrows its
# allowance, stories that lie in more than 2**CROWDED_TERMS concepts are cut to CROWDED_TERMS terms.
CROWDED_TERMS = 7
CONCEPTS_PER_STORY = 12
SPARE_CONCEPTS = 20_000


def key_terms(counts: csr_array, df: np.ndarray, stories: int, usable: np.ndarray) -> csr_array:
    """Each row's heaviest usable terms by tf·idf.

    A term that no other story holds yet is kept for stories to come, but does not take one of the places.
    """
    idf = np.where(usable, np.log((stories + SMOOTHING + 1) / (df + SMOOTHING)), 0).astype(np.float32)
    weights = counts.data * idf[counts.indices]
    chosen = _heaviest(counts.indptr.astype(np.int64), weights, (df > 1)[counts.indices], KEY_TERMS)
    return _keep(counts, chosen)


def default_support(stories: int) -> int:
    """The fewest stories that make a concept: 2 up to a few thousand stories, 5 at 20,000, 10 at a million."""
    return max(2, round(1.3 * math.log(max(stories, 1) / 450)))


def build_lattice(key_terms: csr_array, support: int | None = None) -> Lattice:
    """Every non-empty closed termset that `support` stories share, with the cover edges between them."""
    stories, terms = key_terms.shape
    support = support or default_support(int(np.count_nonzero(np.diff(key_terms.indptr))))
    df = np.bincount(key_terms.indices, minlength=terms)
    context = _keep(key_terms, (df >= support)[key_terms.indices])
    frequent = np.flatnonzero(df >= support)
    renumbered = (np.cumsum(df >= support) - 1).astype(np.int32)  # so that the kernel's tallies stay in cache
    codes = np.random.default_rng(0).integers(-(2**63), 2**63, stories)
    allowance = SPARE_CONCEPTS + CONCEPTS_PER_STORY * stories
    while True:
        starts = context.indptr.astype(np.int64)
        *found, crowded = _mine(starts, renumbered[context.indices], len(frequent), codes, support, allowance)
        if not crowded.any():
            break
        commonness = df[context.indices].astype(np.float32)  # keep what the rewrites agree on
        common = _heaviest(starts, commonness, np.ones(context.nnz, bool), CROWDED_TERMS)
        context = _keep(context, common | ~np.repeat(crowded, np.diff(starts)))

    sizes, intents, candidates, members = found
    concept, term = intents.reshape(-1, 2).T
    child, parent, added = candidates.reshape(-1, 3).T
    story, home = members.reshape(-1, 2).T
    # A child covers its parent when each of the terms that it adds leads to it; otherwise a concept lies between.
    width = np.bincount(concept, minlength=len(sizes))
    covers = width[child] - width[parent] == added
    skip = int(width[0] == 0)  # the top concept counts only if all the stories share a term
    count = len(sizes) - skip
    return Lattice(
        intents=_relation(concept - skip, frequent[term], (count, terms)),
        support=sizes[skip:],
        parents=_relation(child[covers] - skip, parent[covers] - skip, (count, count)),
        members=_relation(story, home - skip, (stories, count)),
    )


def _keep(matrix: csr_array, entries: np.ndarray) -> csr_array:
    """The chosen entries of a matrix, as True."""
    kept = np.flatnonzero(entries)
    starts = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    return csr_array((np.ones(len(kept), bool), matrix.indices[kept].astype(np.int32), starts), shape=matrix.shape)


def _relation(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """True at each (row, column), leaving out the column -1 of a skipped top concept."""
    real = columns >= 0
    return csr_array((real[real], (rows[real], columns[real].astype(np.int32))), shape=shape)


@kernel
def _heaviest(starts: np.ndarray, weights: np.ndarray, counted: np.ndarray, places: int) -> np.ndarray:
    """Mark each row's positive entries, from the heaviest down, until `places` counted ones are marked."""
    chosen = np.zeros(len(weights), np.bool_)
    best = np.empty(places + 1, np.int64)
    for row in range(len(starts) - 1):
        held = 0
        for entry in range(starts[row], starts[row + 1]):
            if counted[entry] and weights[entry] > 0:
                place = held
                while place and weights[best[place - 1]] < weights[entry]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = entry
                held += held < places
        for place in range(held):
            chosen[best[place]] = True
        lightest = weights[best[places - 1]] if held == places else 0
        for entry in range(starts[row], starts[row + 1]):
            if weights[entry] > lightest:
                chosen[entry] = True
    return chosen


@kernel
def _mine(
    starts: np.ndarray, terms: np.ndarray, vocabulary: int, codes: np.ndarray, support: int, allowance: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each concept's size; flat (concept, term), (child, parent, terms that lead there) and (story, concept) tuples;
    and the stories to cut down before trying again, if the search was cut short.
    """
    stories = len(starts) - 1
    sizes = [np.int32(stories)]
    intents, candidates, members = [np.int32(0)][:0], [np.int32(0)][:0], [np.int32(0)][:0]
    known = {np.int64(0): np.int32(0)}  # concepts by the sum of their stories' codes
    latest = [-1]  # where each concept last stood in `candidates`
    waiting = [np.int32(0)]  # a stack of concepts, whose stories lie in the same order in `extents`
    extents = np.arange(stories, dtype=np.int32)
    top = stories
    rows = np.empty(stories, np.int32)
    load = np.zeros(stories, np.int32)  # the concepts found so far that hold each story
    count = np.zeros(vocabulary, np.int32)
    hashes = np.zeros(vocabulary, np.int64)
    seen = np.empty(vocabulary + 1, np.int32)
    slot = np.full(vocabulary, -2, np.int64)  # where a new child's next story goes; -1 for a known child
    cut_short = False

    while waiting:
        concept = waiting.pop()
        size = int(sizes[concept])
        top -= size
        distinct, crowded = 0, True
        for i in range(size):
            row = rows[i] = extents[top + i]
            load[row] += 1
            crowded &= load[row] > 2**CROWDED_TERMS + 1
            for entry in range(starts[row], starts[row + 1]):
                term = seen[distinct] = terms[entry]
                distinct += count[term] == 0
                count[term] += 1
                hashes[term] += codes[row]
        stop = crowded and len(sizes) > allowance
        cut_short |= stop

        first_candidate = len(candidates)
        for i in range(distinct):
            term = seen[i]
            if count[term] < support or stop:
                continue
            if count[term] == size:
                intents.append(concept)
                intents.append(term)
                continue
            if hashes[term] in known:
                child = known[hashes[term]]
                slot[term] = -1
            else:
                child = known[hashes[term]] = np.int32(len(sizes))
                sizes.append(count[term])
                latest.append(-1)
                waiting.append(child)
                slot[term] = top
                top += count[term]
            if latest[child] >= first_candidate:
                candidates[latest[child]] += 1
            else:
                candidates.append(child)
                candidates.append(concept)
                latest[child] = len(candidates)
                candidates.append(np.int32(1))

        if top > len(extents):
            extents = np.concatenate((extents, np.empty(top, np.int32)))
        for i in range(size):
            row, most_specific = rows[i], True
            if len(candidates) > first_candidate:
                for entry in range(starts[row], starts[row + 1]):
                    term = terms[entry]
                    most_specific &= slot[term] == -2
                    if slot[term] >= 0:
                        extents[slot[term]] = row
                        slot[term] += 1
            if most_specific:
                members.append(row)
                members.append(concept)
        for i in range(distinct):
            term = seen[i]
            count[term], hashes[term], slot[term] = 0, 0, -2

    to_cut = np.zeros(stories, np.bool_)
    for row in range(stories):
        to_cut[row] = cut_short and load[row] > 2**CROWDED_TERMS + 1
    return np.array(sizes), np.array(intents), np.array(candidates), np.array(members), to_cut
