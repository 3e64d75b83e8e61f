"""Events into threads: groups that use the same words at about the same time.

The two most alike groups merge, again and again, until none are alike enough. A thread may be an affair, a standing
subject or a routine series, and `affairs` tells them apart.
"""

import heapq
from typing import NamedTuple

import numpy as np

from storygraph.compiled import kernel
from storygraph.model.arrays import numbered, rank_in_group
from storygraph.model.sparse import entry_rows, select
from storygraph.storylines.profiles import Profiles

# The least likeness that merges two groups, from tight threads to loose ones.
LEVELS = (0.2, 0.135, 0.09, 0.058)
BEST_WORD_DOUBT = 0.75  # one word in common is often chance: Baker the minister, and Baker the company
FADED, FADING_DAYS = 0.22, 110.0  # likeness fades with distance in time, towards this share of itself

THREAD_TERMS = 128  # a group keeps so many terms,
KEY_TERMS = 14  # looks for partners under so many of them,
POSTINGS = 48  # reads so many groups under each, the nearest in time,
PARTNERS = 12  # and scores so many of those in full
LONE_EFFORT = 0.4  # a lone story, which most groups are, uses this share of those terms and partners
STILL_GOOD = 0.8  # it looks again once its partner's likeness falls to this share


class Groups(NamedTuple):
    """A group that has merged lives on in its owner's row."""

    terms: np.ndarray  # groups x THREAD_TERMS, heaviest first
    weights: np.ndarray  # the sum of its events' profiles, padded with zeros
    mass: np.ndarray  # the sum of its events' weights
    scale: np.ndarray  # what a dot product is divided by: see `_likeness`
    day: np.ndarray  # the mean of its events' days, NaN if none is dated
    spread: np.ndarray  # their standard deviation
    owner: np.ndarray


def find_threads(profiles: Profiles) -> list[np.ndarray]:
    """At each of the LEVELS, each event's thread, numbered from 0. A routine event stays alone."""
    size, mass, vectors = len(profiles), profiles.masses, profiles.matrix()
    rows = entry_rows(vectors)
    places = rank_in_group(rows)
    vectors.data *= (mass * ~profiles.is_routine)[rows]
    terms, weights = np.zeros((size, THREAD_TERMS), np.uint32), np.zeros((size, THREAD_TERMS), np.float32)
    terms[rows, places], weights[rows, places] = vectors.indices, vectors.data
    groups = Groups(terms, weights, mass.copy(), mass.copy(), profiles.starts.copy(), np.zeros(size), np.arange(size))
    index = select(vectors, (places < KEY_TERMS) & (vectors.data > 0)).tocsc()
    postings = index.indptr.astype(np.int64), index.indices.astype(np.int64), index.data
    return [numbered(owners.tolist()) for owners in _agglomerate(groups, postings, np.array(LEVELS))]


Postings = tuple[np.ndarray, np.ndarray, np.ndarray]  # where each term's begin; the groups; the term's weight in each


@kernel
def _agglomerate(groups: Groups, index: Postings, levels: np.ndarray) -> np.ndarray:
    """Every group's owner at each level. Each group offers to merge with its best partner, and the best offer wins."""
    size = len(groups.owner)
    by_term, by_group = np.zeros(len(index[0]), np.float32), np.zeros(size, np.float32)  # zero between uses
    changed = np.zeros(size, np.int64)  # after how many merges each group last changed
    merges, offers = 0, [(-np.inf, group, -1, 0) for group in range(size)]
    owners = np.empty((len(levels), size), np.int64)
    for level in range(len(levels)):
        while offers and -offers[0][0] > levels[level]:
            negated, one, other, made = heapq.heappop(offers)
            if changed[one] > made:
                continue
            if other >= 0 and changed[other] <= made:
                _merge(groups, one, other, by_term)
                merges += 1
                changed[one] = changed[other] = merges
                other = -1
            _spread_out(groups, one, by_term)
            best = 0.0
            if other >= 0:  # the partner has grown, and is seldom worth replacing unless it has become less alike
                other = _owner(groups.owner, other)
                best = _likeness(groups, one, other, by_term)
            if best < -negated * STILL_GOOD:
                for partner in _partners(groups, index, one, by_group):
                    likeness = _likeness(groups, one, partner, by_term)
                    if likeness > best:
                        best, other = likeness, partner
            for term in groups.terms[one]:
                by_term[term] = 0
            heapq.heappush(offers, (-best, one, other, merges))
        for group in range(size):
            owners[level, group] = _owner(groups.owner, group)
    return owners


@kernel
def _likeness(groups: Groups, one: int, other: int, ones_weights: np.ndarray) -> float:
    """The geometric mean of the groups' cosine and their average link, faded by time.

    The cosine alone lets a large, loose group swallow its neighbours, and average link alone splits a long affair.
    """
    total = greatest = np.float32(0)
    terms, weights = groups.terms[other], groups.weights[other]
    for place in range(THREAD_TERMS):
        if weights[place] == 0:
            break
        product = ones_weights[terms[place]] * weights[place]
        total, greatest = total + product, max(greatest, product)
    shared = total - greatest * BEST_WORD_DOUBT
    # The Wasserstein distance between two normal distributions, so affairs that run side by side are close.
    apart = np.hypot(groups.day[one] - groups.day[other], groups.spread[one] - groups.spread[other])
    fading = 1.0 if np.isnan(apart) else FADED + (1 - FADED) * np.exp(-apart / FADING_DAYS)
    return shared / (groups.scale[one] * groups.scale[other]) * fading


@kernel
def _partners(groups: Groups, index: Postings, one: int, overlaps: np.ndarray) -> np.ndarray:
    """The groups that share most of this one's key terms."""
    starts, holders, held = index
    owner, effort = groups.owner, 1 if groups.mass[one] > 1 else LONE_EFFORT
    met, count = np.empty(KEY_TERMS * POSTINGS, np.int64), 0
    for place in range(int(KEY_TERMS * effort)):
        term, weight = groups.terms[one, place], groups.weights[one, place]
        if weight == 0:
            break
        first, end = starts[term], starts[term + 1]
        first = max(first, min(first + np.searchsorted(holders[first:end], one) - POSTINGS // 2, end - POSTINGS))
        for posting in range(first, min(first + POSTINGS, end)):
            other = holders[posting]
            while owner[other] != other:
                other = owner[other]
            if other != one:
                met[count] = other
                count += overlaps[other] == 0
                overlaps[other] += weight * held[posting]
    for other in met[:count]:
        overlaps[other] /= groups.scale[other]
    return _take_best(met[:count], overlaps, int(PARTNERS * effort))[0]


@kernel
def _merge(groups: Groups, one: int, other: int, by_term: np.ndarray) -> None:
    met, count = np.empty(2 * THREAD_TERMS, np.int64), 0
    for group in (one, other):
        for place in range(THREAD_TERMS):
            met[count] = groups.terms[group, place]
            count += by_term[met[count]] == 0 < groups.weights[group, place]
        _spread_out(groups, group, by_term)
    terms, weights = _take_best(met[:count], by_term, THREAD_TERMS)
    squares = 0.0
    for place in range(len(terms)):
        groups.terms[one, place], groups.weights[one, place] = terms[place], weights[place]
        squares += weights[place] ** 2

    mass = groups.mass[one] + groups.mass[other]
    if np.isnan(groups.day[one]):
        groups.day[one], groups.spread[one] = groups.day[other], groups.spread[other]
    elif not np.isnan(groups.day[other]):
        share, gap = groups.mass[other] / mass, groups.day[other] - groups.day[one]
        within = (1 - share) * groups.spread[one] ** 2 + share * groups.spread[other] ** 2
        groups.spread[one] = np.sqrt(within + share * (1 - share) * gap**2)
        groups.day[one] += share * gap
    groups.mass[one], groups.owner[other] = mass, one
    groups.scale[one] = np.sqrt(mass * np.sqrt(squares))


@kernel
def _take_best(items: np.ndarray, scores: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The items that score highest, best first, and their scores. Every item's score is set back to zero."""
    best, values, count = np.empty(most + 1, np.int64), np.empty(most + 1, np.float32), 0
    for item in items:
        at = count
        while at and values[at - 1] < scores[item]:
            best[at], values[at] = best[at - 1], values[at - 1]
            at -= 1
        best[at], values[at], scores[item] = item, scores[item], 0
        count = min(count + 1, most)
    return best[:count], values[:count]


@kernel
def _spread_out(groups: Groups, group: int, by_term: np.ndarray) -> None:
    """Add a group's weights to a dense vector."""
    for place in range(THREAD_TERMS):
        by_term[groups.terms[group, place]] += groups.weights[group, place]


@kernel
def _owner(owner: np.ndarray, group: int) -> int:
    while owner[group] != group:
        owner[group] = owner[owner[group]]
        group = owner[group]
    return group
