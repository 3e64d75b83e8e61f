"""Reading an `emphasis` matrix, whose bytes are described in `analysis.py`. Each function gives a value an entry."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import NAME, PLACE

_EARLINESS = (1 + 2 / (1 + (np.arange(256) & PLACE) / 4)).astype(np.float32)  # for every byte


def places(emphasis: csr_array) -> np.ndarray:
    """Where the term first comes: 0 in the title, and from 1 up in the text."""
    return emphasis.data & PLACE


def are_names(emphasis: csr_array) -> np.ndarray:
    return emphasis.data >= NAME


def earliness(emphasis: csr_array) -> np.ndarray:
    """A weight that favours the lead: 3 in the title, and then falling towards 1."""
    return _EARLINESS[emphasis.data]
