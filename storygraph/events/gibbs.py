"""The inner loops of collapsed Gibbs sampling for LDA (eq. 10)."""

import numpy as np

from storygraph.compiled import kernel

BETA = 0.01
PRIOR_TOKENS = 50.0  # alpha = 50 / K


@kernel
def _draw(state: np.uint64) -> tuple[np.uint64, float]:
    """The next state of a SplitMix64 generator, and a number in [0, 1)."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, np.int64(bits >> np.uint64(11)) * 2.0**-53


@kernel
def sweep(indptr, indices, data, assigned, story_topics, word_topics, totals, smoothing, learn, state):  # type: ignore
    topics = len(totals)
    alpha, cumulative, token = PRIOR_TOKENS / topics, np.empty(topics), 0
    for story in range(len(indptr) - 1):
        for entry in range(indptr[story], indptr[story + 1]):
            word = indices[entry]
            for _ in range(data[entry]):
                topic = assigned[token]
                if topic >= 0:
                    story_topics[story, topic] -= 1
                    if learn:
                        word_topics[word, topic] -= 1
                        totals[topic] -= 1
                mass = 0.0
                for k in range(topics):
                    mass += (story_topics[story, k] + alpha) * (word_topics[word, k] + BETA) / (totals[k] + smoothing)
                    cumulative[k] = mass
                state, u = _draw(state)
                topic = 0
                while topic < topics - 1 and cumulative[topic] <= u * mass:
                    topic += 1
                assigned[token] = topic
                story_topics[story, topic] += 1
                if learn:
                    word_topics[word, topic] += 1
                    totals[topic] += 1
                token += 1


@kernel
def associate(
    indptr: np.ndarray,
    indices: np.ndarray,
    story_topics: np.ndarray,
    word_topics: np.ndarray,
    sizes: np.ndarray,
    association: np.ndarray,
) -> None:
    """Fill in eq. 9 for each entry of the given rows. `sizes` holds the denominators of eq. 12."""
    topics = len(sizes)
    share = np.empty(topics)
    for story in range(len(story_topics)):
        length, unseen = PRIOR_TOKENS, 0.0
        for topic in range(topics):
            length += story_topics[story, topic]
            share[topic] = (story_topics[story, topic] + PRIOR_TOKENS / topics) / sizes[topic]
            unseen += BETA * share[topic]
        for entry in range(indptr[story], indptr[story + 1]):
            total, word = unseen, word_topics[indices[entry]]
            for topic in range(topics):
                total += share[topic] * word[topic]
            association[entry] = total / length
