"""Where some stories stand among the storylines."""

from typing import NamedTuple

import numpy as np


class Threads(NamedTuple):
    """A value or a row for each story. Storyline 0 is none."""

    storyline: np.ndarray
    sources: np.ndarray  # the events that lead to its own; 0 in a spare place
    source_storylines: np.ndarray
    strengths: np.ndarray  # of those LEADS_TO edges, from 0 to 1
