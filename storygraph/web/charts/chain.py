"""The words that carry a chain."""

import numpy as np

from storygraph.model.chain import Chain

MOST_WORDS = 14
ACTIVE = 0.02  # a word that is never more active than this is left out


def activations(chain: Chain) -> dict[str, list[float]]:
    """How active the most active words are on each link, ordered so that the chart steps down as the story moves."""
    words = dict.fromkeys(word for link in chain.links for word, level in link.active.items() if level > ACTIVE)
    levels = {word: [link.active.get(word, 0.0) for link in chain.links] for word in words}
    # Each link's leading word comes first, so that no link of a long chain looks bare.
    leading = {next(iter(link.active), None) for link in chain.links}
    kept = sorted(levels, key=lambda word: (word not in leading, -sum(levels[word])))[: max(MOST_WORDS, len(leading))]
    kept.sort(key=lambda word: np.average(range(len(chain.links)), weights=levels[word]).round(6))
    return {word: levels[word] for word in kept}
