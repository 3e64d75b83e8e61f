"""Whether the affairs of two ends have to do with each other.

Sharing words is not enough, since any two stories may share a president, a court or a kind of event. Stories have to
speak of both affairs, each by its own chief terms.
"""

import numpy as np

from storygraph.chains.affairs import WEEK
from storygraph.chains.surroundings import Surroundings, top_mean
from storygraph.model.analysis import PLACE
from storygraph.model.fitted import Signals
from storygraph.model.sparse import with_data
from storygraph.model.vectors import highest

CHIEF_TERMS = 12
WITNESSES = 5  # the ends themselves and one stray round-up are not enough
BRIDGE = 0.2  # a story is shown as speaking of both affairs if it opens with this much of each
SEASON = 90  # days, beyond which more time between the ends says nothing more
FEWEST = 130  # stories: the weights were fitted on no smaller crowd
FLOOR = 0.02  # keeps the logarithms finite


def tie_signals(around: Surroundings) -> Signals:
    storyline, _, sources, strengths = around.threads
    # Each affair's share in each storyline.
    one, other = (
        np.bincount(storyline, affair.shares * (storyline > 0), sources.max() + 1) for affair in around.affairs
    )
    meeting = np.sqrt(np.multiply(*_openings(around))) * (1 + _near(around, around.goal)) / 2
    signals = {
        "meeting": np.log(top_mean(meeting, WITNESSES) + FLOOR),
        "crowd": np.log(max(len(around.corpus), FEWEST)),  # among many, some speak of any two things by chance
        "shared storylines": np.sqrt(np.minimum(one, other).sum()),
        "leads to": np.log((strengths * np.sqrt(one[sources] * other[storyline, None])).max() + FLOOR),
        "days apart": np.log1p(min(abs(around.days[around.goal] - around.days[around.start]), SEASON)),
        "goal under way": np.log(top_mean(around.affairs[1].affinity * _near(around, around.start)) + FLOOR),
    }
    return {name: np.array([value]) for name, value in signals.items()}


def bridges(around: Surroundings, most: int = 3) -> np.ndarray:
    """The rows of the stories that best show the tie."""
    shown = np.minimum(*_openings(around)) * around.is_original
    return np.sort(highest(shown * (shown >= BRIDGE), most))


def _openings(around: Surroundings) -> list[np.ndarray]:
    """For either affair, from 0 to 1: how far each story opens with its chief terms."""
    emphasis = around.analysis.emphasis
    early = with_data(emphasis, 1 / (1 + (emphasis.data & PLACE) / 30))
    return [early @ _chief_terms(affair.vector) for affair in around.affairs]


def _near(around: Surroundings, end: int) -> np.ndarray:
    return np.exp(-np.abs(around.days - around.days[end]) / WEEK) * around.is_original


def _chief_terms(vector: np.ndarray) -> np.ndarray:
    """Their shares, which sum to 1."""
    chief, shares = highest(vector, CHIEF_TERMS), np.zeros(len(vector))
    shares[chief] = vector[chief] ** 2
    return shares / (shares.sum() or 1)
