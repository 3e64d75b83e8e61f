"""Whether the affairs of two ends have to do with each other.

Sharing words is not enough, since any two stories may share a president, a court or a kind of event. Stories have to
speak of both affairs, each by its own chief terms.
"""

import numpy as np

from storygraph.chains.affairs import WEEK
from storygraph.chains.distance import highest
from storygraph.chains.surroundings import Surroundings, top_mean
from storygraph.model.analysis import PLACE
from storygraph.model.fitted import Signals
from storygraph.model.sparse import with_data

CHIEF_TERMS = 12
WITNESSES = 3  # one stray round-up is not enough
BRIDGE = 0.25  # a story is shown as speaking of both affairs from this `meeting` up
FLOOR = 0.02  # keeps the logarithms finite


def tie_signals(around: Surroundings) -> Signals:
    one, other = (np.bincount(around.storyline, affair.shares) for affair in around.affairs)
    signals = {
        "meeting": np.log(top_mean(meeting(around), WITNESSES) + FLOOR),
        "crowd": np.log(len(around.corpus)),  # among many stories, some speak of any two things by chance
        "shared storylines": np.sqrt(np.minimum(one, other)[1:].sum()),
        "goal under way": np.log(top_mean(around.affairs[1].affinity * _near(around, around.start)) + FLOOR),
    }
    return {name: np.array([value]) for name, value in signals.items()}


def meeting(around: Surroundings) -> np.ndarray:
    """From 0 to 1: how far each story opens with the chief terms of both affairs, at about the time of the goal."""
    emphasis = around.analysis.emphasis
    early = with_data(emphasis, 1 / (1 + (emphasis.data & PLACE) / 30))
    one, other = (early @ _chief_terms(affair.vector) for affair in around.affairs)
    return np.sqrt(one * other) * (1 + _near(around, around.goal)) / 2


def bridges(around: Surroundings, most: int = 3) -> np.ndarray:
    """The rows of the stories that best show the tie."""
    shown = meeting(around) * around.is_original
    return np.sort(highest(shown * (shown >= BRIDGE), most))


def _near(around: Surroundings, end: int) -> np.ndarray:
    return np.exp(-np.abs(around.days - around.days[end]) / WEEK) * around.is_original


def _chief_terms(vector: np.ndarray) -> np.ndarray:
    """Their shares, which sum to 1."""
    chief, shares = highest(vector, CHIEF_TERMS), np.zeros(len(vector))
    shares[chief] = vector[chief] ** 2
    return shares / (shares.sum() or 1)
