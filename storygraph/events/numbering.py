"""Event numbers that last: an event found again keeps its number, and no number is ever reused for another."""

import numpy as np

from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.pairs import paired, unpaired


def number_events(analysis: Analysis, is_vacant: np.ndarray) -> None:
    """Replace the provisional numbers above `last_event`. `is_vacant` says whose former event has no stories now."""
    fresh = np.flatnonzero(analysis.event > analysis.last_event)
    _, first, groups = np.unique(analysis.event[fresh], return_index=True, return_inverse=True)
    numbers = np.full(len(first), PENDING)
    taken = {PENDING, *analysis.former_event[~is_vacant].tolist()}
    pairs, shared = np.unique(paired(groups, analysis.former_event[fresh]), return_counts=True)
    claims = unpaired(pairs[np.argsort(-shared, kind="stable")])  # the largest overlap comes first
    for group, former in np.column_stack(claims).tolist():
        if numbers[group] == PENDING and former not in taken:
            numbers[group] = former
            taken.add(former)
    unnamed = np.flatnonzero(numbers == PENDING)
    numbers[unnamed[np.argsort(first[unnamed])]] = analysis.last_event + 1 + np.arange(len(unnamed))
    analysis.event[fresh] = numbers[groups]
    analysis.last_event += len(unnamed)
    analysis.former_event = np.zeros_like(analysis.former_event)
