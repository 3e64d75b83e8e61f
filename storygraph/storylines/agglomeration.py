"""The kernels that merge groups of events, and the signals that say how likely two groups are to be one affair."""

import heapq
from typing import NamedTuple

import numpy as np

from storygraph.compiled import kernel

# What `_signals` gives, in its order.
SIGNALS = (
    "breadth",
    "words but the best",
    "words but names",
    "cosine by size",
    "main word",
    "same names",
    "have names",
    "tightness",
    "smaller",
    "larger",
    "time apart",
    "bias",
    "upheaval",
)

THREAD_TERMS = 128  # a group keeps so many terms,
KEY_TERMS = 14  # looks for partners under so many of them,
POSTINGS = 48  # reads so many groups under each, the nearest in time,
PARTNERS = 12  # and scores so many of those in full
LONE_EFFORT = 0.4  # a lone story, which most groups are, uses this share of those terms and partners
STILL_GOOD = 0.8  # it looks again once its partner's likeness falls to this share

UPHEAVAL_DAYS, LONG_APART_DAYS = 2.0, 200.0  # what is at once, and what is months apart
LARGE_MASS = 80.0  # a larger group draws others no more strongly, or the largest affairs would swallow each other
UNKNOWN_DAYS = 10.0  # how far apart two groups are taken to be if either has no dates


class Groups(NamedTuple):
    """A group that has merged lives on in its owner's row."""

    terms: np.ndarray  # groups x THREAD_TERMS, heaviest first
    weights: np.ndarray  # the sum of its events' profiles, each times its mass, padded with zeros
    length: np.ndarray  # of that sum
    mass: np.ndarray  # of its events
    named: np.ndarray  # the part of that mass that lies in names
    day: np.ndarray  # the mean of its events' days, NaN if none is dated
    spread: np.ndarray  # their standard deviation
    owner: np.ndarray
    is_name: np.ndarray  # for each term


Postings = tuple[np.ndarray, np.ndarray, np.ndarray]  # where each term's begin; the groups; the term's weight in each


@kernel
def agglomerate(
    groups: Groups, index: Postings, model: np.ndarray, levels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each group offers to merge with its best partner, and the best offer wins. Returns a `Merging`'s parts."""
    size = len(groups.owner)
    by_term, by_group = np.zeros(len(index[0]), np.float32), np.zeros(size, np.float32)  # zero between uses
    changed = np.zeros(size, np.int64)  # after how many merges each group last changed
    merges, offers = 0, [(-np.inf, group, -1, 0) for group in range(size)]
    owners = np.empty((len(levels), size), np.int64)
    pairs, signals = np.empty((size, 2), np.int64), np.empty((size, len(model)))
    for level in range(len(levels)):
        while offers and -offers[0][0] > levels[level]:
            negated, one, other, made = heapq.heappop(offers)
            if changed[one] > made:
                continue
            _spread_out(groups, one, by_term)
            if other >= 0 and changed[other] <= made:
                pairs[merges, 0], pairs[merges, 1] = one, other
                for place, signal in enumerate(_signals(groups, one, other, by_term)):
                    signals[merges, place] = signal
                _merge(groups, one, other, by_term)
                merges += 1
                changed[one] = changed[other] = merges
                other = -1
            best = 0.0
            if other >= 0:  # the partner has grown, and is seldom worth replacing unless it has become less alike
                other = _owner(groups.owner, other)
                best = _likeness(model, _signals(groups, one, other, by_term))
            if best < -negated * STILL_GOOD:
                for partner in _partners(groups, index, one, by_group):
                    likeness = _likeness(model, _signals(groups, one, partner, by_term))
                    if likeness > best:
                        best, other = likeness, partner
            for term in groups.terms[one]:
                by_term[term] = 0
            heapq.heappush(offers, (-best, one, other, merges))
        for group in range(size):
            owners[level, group] = _owner(groups.owner, group)
    return owners, pairs[:merges], signals[:merges]


@kernel
def _likeness(model: np.ndarray, signals: tuple[float, ...]) -> float:
    """The chance that two groups are of one affair."""
    odds = 0.0
    for place, signal in enumerate(signals):
        odds += model[place] * signal
    return 1 / (1 + np.exp(-odds))


@kernel
def _signals(groups: Groups, one: int, other: int, ones_weights: np.ndarray) -> tuple[float, ...]:
    """Many shared words count for more than one heavy one, which is often chance: Baker the minister, Baker the firm.

    Names that are not shared count against, or strikes in any two countries would be one affair.
    """
    terms, weights, length, mass = groups.terms[other], groups.weights[other], groups.length, groups.mass
    total = best = roots = names = ones_main = np.float32(0)
    for place in range(THREAD_TERMS):
        if weights[place] == 0:
            break
        product = ones_weights[terms[place]] * weights[place]
        if product > 0:
            total, best, roots = total + product, max(best, product), roots + np.sqrt(product)
            names += product * groups.is_name[terms[place]]
            if terms[place] == groups.terms[one, 0]:
                ones_main = weights[place]
    scale, smaller = length[one] * length[other], np.log(min(mass[one], mass[other]))
    gap, spread, others_spread = groups.day[one] - groups.day[other], groups.spread[one], groups.spread[other]
    if np.isnan(gap):
        gap = UNKNOWN_DAYS
    # The Wasserstein distance between two normal distributions, so affairs that run side by side are close.
    days = np.sqrt(gap**2 + (spread - others_spread) ** 2)
    at_once = np.exp(-(abs(gap) + max(spread, others_spread)) / UPHEAVAL_DAYS)
    long_apart = 1 - np.exp(-abs(gap) / LONG_APART_DAYS)
    return (
        np.log(0.1 + roots / np.sqrt(scale)),
        np.log(0.01 + (total - best) / scale),
        np.log(0.01 + max(total - names, 0) / scale),
        np.log(0.01 + total / scale) * smaller,
        np.sqrt(max(ones_main / length[other], ones_weights[terms[0]] / length[one])),
        np.sqrt(names / scale),
        groups.named[one] / mass[one] * groups.named[other] / mass[other],
        np.log(scale / (mass[one] * mass[other])),
        smaller,
        np.log(min(max(mass[one], mass[other]), LARGE_MASS)),
        np.log1p(days / 10),
        1.0,
        max(_upheaval(groups, one), _upheaval(groups, other)) * (at_once - long_apart),
    )


@kernel
def _upheaval(groups: Groups, group: int) -> float:
    """How far a group is many unlike events on the same two days."""
    return np.exp(-groups.spread[group] / UPHEAVAL_DAYS) * np.log(groups.mass[group] / groups.length[group])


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
        first = max(first, min(first + _place(holders[first:end], one) - POSTINGS // 2, end - POSTINGS))
        for posting in range(first, min(first + POSTINGS, end)):
            other = holders[posting]
            while owner[other] != other:
                other = owner[other]
            if other != one:
                met[count] = other
                count += overlaps[other] == 0
                overlaps[other] += weight * held[posting]
    for other in met[:count]:
        overlaps[other] /= groups.length[other]
    return _take_best(met[:count], overlaps, int(PARTNERS * effort))[0]


@kernel
def _merge(groups: Groups, one: int, other: int, by_term: np.ndarray) -> None:
    """`by_term` has the weights of the one, both before and after."""
    met, count = np.empty(2 * THREAD_TERMS, np.int64), 0
    for group in (one, other):
        for place in range(THREAD_TERMS):
            met[count] = groups.terms[group, place]
            count += groups.weights[group, place] > 0 and (group == one or by_term[met[count]] == 0)
    _spread_out(groups, other, by_term)
    terms, weights = _take_best(met[:count], by_term, THREAD_TERMS)
    squares = 0.0
    for place in range(len(terms)):
        groups.terms[one, place], groups.weights[one, place] = terms[place], weights[place]
        squares += weights[place] ** 2
    _spread_out(groups, one, by_term)

    mass = groups.mass[one] + groups.mass[other]
    if np.isnan(groups.day[one]):
        groups.day[one], groups.spread[one] = groups.day[other], groups.spread[other]
    elif not np.isnan(groups.day[other]):
        share, gap = groups.mass[other] / mass, groups.day[other] - groups.day[one]
        within = (1 - share) * groups.spread[one] ** 2 + share * groups.spread[other] ** 2
        groups.spread[one] = np.sqrt(within + share * (1 - share) * gap**2)
        groups.day[one] += share * gap
    groups.length[one], groups.mass[one], groups.owner[other] = np.sqrt(squares), mass, one
    groups.named[one] += groups.named[other]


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


@kernel
def _place(ascending: np.ndarray, value: int) -> int:
    """As `np.searchsorted`, which is slow for numba to load."""
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[middle] < value else (low, middle)
    return low
