"""The inner loops of collapsed Gibbs sampling for LDA.

Eq. 10 is written as (n_wz + beta) * q_z, where q_z = (n_dz + alpha) / (n_z + V * beta) belongs to the story. A draw
has three outcomes: the token stays, which changes nothing; it joins one of the few topics that hold its word; or,
rarely, beta sends it anywhere.
"""

from typing import NamedTuple

import numpy as np

from storygraph.compiled import kernel

PRIOR_TOKENS = 50.0  # alpha = 50 / K
BETA = 0.01
UNASSIGNED = 65535
UNIT = 2.0**38  # q is kept in fixed point: integers add faster than floats, and a running sum never drifts
STRIDE = np.uint64(0x9E3779B97F4A7C15)  # between the states of SplitMix64, the random generator
ONE = np.uint64(1)  # indices are unsigned, which spares numba a test for negative ones


class Tokens(NamedTuple):
    starts: np.ndarray  # int64: story d has the tokens from starts[d] to starts[d + 1]
    words: np.ndarray  # uint32
    topics: np.ndarray  # uint16, or UNASSIGNED


class WordLists(NamedTuple):
    """The topics that hold each word, roughly largest first. Each list has room to grow, and ends with a count of 0."""

    starts: np.ndarray  # uint64
    ends: np.ndarray  # uint64
    topics: np.ndarray  # uint16
    counts: np.ndarray  # int32


@kernel
def sweep(
    tokens: Tokens,
    lists: WordLists,
    story_topics: np.ndarray,
    sizes: np.ndarray,
    stories: tuple[int, int],
    seeds: np.ndarray,
    turn: int,
    beta: float,
    learn: bool,
) -> None:
    """Draw a topic for each token of a range of stories, and keep all the counts in step.

    `sizes` holds n_z + V * beta. Unless `learn`, it and `lists` are a frozen model that leaves these tokens out.
    A story's random numbers come from its seed and `turn` alone.
    """
    story_starts, words, assigned = tokens
    starts, ends, listed, counts = lists
    alpha, step = np.float32(PRIOR_TOKENS / len(sizes)), np.int64(learn)
    q, running = np.empty(len(sizes), np.int64), np.empty(len(sizes), np.int64)
    for story in range(*stories):
        own, q_sum = story_topics[story], 0
        for topic in range(len(sizes)):
            q[topic] = _q(own[topic], alpha, sizes[topic])
            q_sum += q[topic]
        state = _mix(seeds[story] + np.uint64(turn))
        for token in range(np.uint64(story_starts[story]), np.uint64(story_starts[story + 1])):
            word, old = words[token], assigned[token]
            start, length = starts[word], ends[word] - starts[word]
            q_old = q_without = np.int64(0)
            if old != UNASSIGNED:
                q_old, q[old] = q[old], 0  # keeps the old topic out of the two ways to move
                q_without = _q(own[old] - 1, alpha, sizes[old] - step)
            join, was = 0, length
            for place in range(length):
                other = listed[start + place]
                was = place if other == old else was
                join += counts[start + place] * q[other]
                running[place] = join
            stay = (counts[start + was] - step) * q_without + np.int64(beta * q_without)
            state += STRIDE
            draw = np.int64(_uniform(state) * (stay + join + np.int64(beta * (q_sum - q_old)))) - stay
            if draw < 0:
                q[old] = q_old
                continue

            now = np.uint64(0)
            if draw < join:
                while running[now] <= draw:
                    now += ONE
                new = listed[start + now]
            else:
                new = _pick(q, np.int64((draw - join) / beta))
                while now < length and listed[start + now] != new:
                    now += ONE

            assigned[token] = new
            own[new] += 1
            sizes[new] += step
            q_new = _q(own[new], alpha, sizes[new])
            q_sum += q_new - q[new] + q_without - q_old
            q[new] = q_new
            if old != UNASSIGNED:
                own[old] -= 1
                sizes[old] -= step
                q[old] = q_without
            if not learn:
                continue

            gained, lost = start + now, start + was
            listed[gained] = new
            counts[gained] += 1
            ends[word] += np.uint64(now == length)
            counts[lost] -= was < length
            if counts[lost] == 0 and was < length:
                ends[word] -= ONE
                _swap(listed, counts, lost, ends[word])
            elif now and counts[gained] > counts[gained - ONE]:
                _swap(listed, counts, gained, gained - ONE)


@kernel
def associate(
    indptr: np.ndarray,
    indices: np.ndarray,
    unseen: np.ndarray,
    story_topics: np.ndarray,
    word_topics: np.ndarray,
    sizes: np.ndarray,
    association: np.ndarray,
) -> None:
    """Fill in eq. 9 for each entry of the given rows. `unseen`, unless empty, counts tokens that the model lacks."""
    alpha, q = np.float32(PRIOR_TOKENS / len(sizes)), np.empty(len(sizes), np.int64)
    for story in range(len(story_topics)):
        q_sum = length = 0
        for topic in range(len(sizes)):
            q[topic] = _q(story_topics[story, topic], alpha, sizes[topic])
            q_sum += q[topic]
            length += story_topics[story, topic]
        for entry in range(indptr[story], indptr[story + 1]):
            word, mass = indices[entry], 0
            for topic in range(len(sizes)):
                mass += word_topics[word, topic] * q[topic]
            total = mass + BETA * q_sum
            if len(unseen):  # each such token adds the q of its topic, which eq. 10 gives in expectation
                squares = 0.0
                for topic in range(len(sizes)):
                    squares += (word_topics[word, topic] + BETA) * q[topic] * q[topic]
                total += unseen[entry] * squares / total
            association[entry] = total / (UNIT * (length + PRIOR_TOKENS))


@kernel
def _q(tokens: int, alpha: np.float32, size: float) -> np.int64:
    return np.int64((np.float32(tokens) + alpha) * np.float32(UNIT) / np.float32(size))


@kernel
def _uniform(state: np.uint64) -> float:
    """From 0 up to 1, made of as many of the top bits as a float holds."""
    return np.int64(_mix(state) >> np.uint64(64 - 53)) * 2.0**-53


@kernel
def _mix(bits: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def _pick(weights: np.ndarray, draw: np.int64) -> np.uint16:
    """The first place at which the running sum of `weights` passes `draw`."""
    for place in range(len(weights) - 1):
        draw -= weights[place]
        if draw < 0:
            return np.uint16(place)
    return np.uint16(len(weights) - 1)


@kernel
def _swap(topics: np.ndarray, counts: np.ndarray, one: np.uint64, other: np.uint64) -> None:
    topics[one], topics[other] = topics[other], topics[one]
    counts[one], counts[other] = counts[other], counts[one]
