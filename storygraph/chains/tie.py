"""Whether the affairs of two ends have to do with each other.

Sharing words is not enough, since any two stories may share a president, a court or a kind of event. Stories have to
speak of both affairs, each by its own chief terms.
"""

import numpy as np

from storygraph.chains.scales import logged, nearness, top_mean
from storygraph.chains.surroundings import Surroundings
from storygraph.model.emphasis import places
from storygraph.model.fitted import Signals
from storygraph.model.sparse import with_data
from storygraph.model.vectors import highest

CHIEF_TERMS = 12
OPENING = 30  # the place in a story at which a term counts for half
BRIDGE = 0.2  # a story is shown as speaking of both affairs if it opens with this much of each
SEASON = 90  # days, beyond which more time between the ends says nothing more
FEWEST = 130  # stories: the weights were fitted on no smaller crowd


def tie_signals(around: Surroundings) -> Signals:
    storyline, _, sources, strengths = around.threads
    # Each affair's share in each storyline.
    one, other = (
        np.bincount(storyline, affair.shares * (storyline > 0), sources.max() + 1) for affair in around.affairs
    )
    timely = (1 + nearness(around.days - around.days[around.goal]) * around.is_original) / 2
    meeting = np.sqrt(np.multiply(*_openings(around))) * timely
    signals = {
        "meeting": logged(top_mean(meeting)),
        "crowd": np.log(max(len(around.corpus), FEWEST)),  # among many, some speak of any two things by chance
        "shared storylines": np.sqrt(np.minimum(one, other).sum()),
        "leads to": logged((strengths * np.sqrt(one[sources] * other[storyline, None])).max()),
        "days apart": np.log1p(min(abs(around.days[around.goal] - around.days[around.start]), SEASON)),
    }
    return {name: np.array([value]) for name, value in signals.items()}


def bridges(around: Surroundings, most: int = 3) -> np.ndarray:
    """The rows of the stories that best show the tie."""
    shown = np.minimum(*_openings(around)) * around.is_original
    return np.sort(highest(shown * (shown >= BRIDGE), most))


def _openings(around: Surroundings) -> list[np.ndarray]:
    """For either affair, from 0 to 1: how far each story opens with its chief terms."""
    emphasis = around.analysis.emphasis
    early = with_data(emphasis, 1 / (1 + places(emphasis) / OPENING))
    return [early @ _chief_terms(affair.vector) for affair in around.affairs]


def _chief_terms(vector: np.ndarray) -> np.ndarray:
    """Their shares, which sum to 1."""
    chief, shares = highest(vector, CHIEF_TERMS), np.zeros(len(vector))
    shares[chief] = vector[chief] ** 2
    return shares / (shares.sum() or 1)
