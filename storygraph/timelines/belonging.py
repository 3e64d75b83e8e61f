"""How far each story belongs to a subject, of which some stories are known to speak."""

import numpy as np

from storygraph.model.analysis import Analysis
from storygraph.timelines.coverage import gists

UNRELATED, TYPICAL = 0.2, 0.9  # the scores of a story that only shares a word, and of one that is wholly about it


def belonging(analysis: Analysis, rows: np.ndarray, match: np.ndarray) -> np.ndarray:
    """From 0 to 1. `match` is 1 for a story that is surely about the subject, and 0 where nothing says that it is.

    A story also belongs by resembling the best matches, which supply the words that the question lacked, and by being
    in an event whose other stories do.
    """
    vectors, sure = gists(analysis, rows), match**3
    resemblance = vectors @ (sure @ vectors)
    score = (2 * resemblance / (np.average(resemblance, weights=sure) + 1e-9) + match) / 3
    event = np.unique(analysis.event[rows], return_inverse=True)[1]
    score = (score + (np.bincount(event, score) / np.bincount(event))[event]) / 2
    return np.clip((score - UNRELATED) / (TYPICAL - UNRELATED), 0, 1)
