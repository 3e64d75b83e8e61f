"""Novelty as a reader means it: a big development is news though its event is old, and a column or a table is not."""

import numpy as np

from storygraph.model.kind import Kind

NOT_NEWS = 0.3  # what is left of the novelty of a column or a table in an event that nobody reports
BIGGEST = 0.7  # the most that a development gives, so that the first story of a new event still ranks higher
TYPICAL_FOLLOWING = 3  # further stories, at which a development has about two thirds of that


def newsworthy(novelty: np.ndarray, kind: np.ndarray, has_report: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`has_report` is about each story's event, and `sizes` is 0 except at the report that broke a development."""
    is_filler = np.isin(kind, [Kind.OPINION, Kind.ROUTINE]) & ~has_report
    prominence = BIGGEST * (1 - np.exp(-((np.maximum(sizes - 1, 0) / TYPICAL_FOLLOWING) ** 2)))
    weighed = np.maximum(np.where(is_filler, NOT_NEWS * novelty, novelty), prominence)
    return np.where(novelty > 0, weighed, 0).astype(np.float32)  # a copy stays at 0
