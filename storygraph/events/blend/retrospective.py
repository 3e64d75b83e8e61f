"""Events and novelty with hindsight: later stories help to tell which earlier ones belong together."""

from dataclasses import dataclass

import numpy as np

from storygraph.events.blend.merging import Observer, merge
from storygraph.events.blend.novelty import nearest_earlier, novelty_signals
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.signals import Signals, Weights
from storygraph.model.analysis import PENDING


@dataclass(frozen=True)
class Found:
    """For the new stories, and the members of every known event that one of them resembles."""

    rows: np.ndarray
    group: np.ndarray
    nearest: np.ndarray
    signals: Signals  # of novelty


def find_events(
    profiles: Profiles,
    new: np.ndarray,
    event: np.ndarray,
    weights: Weights,
    bar: float,
    observe: Observer | None = None,
) -> Found:
    """`event` is every story's known event, or PENDING for new stories and for those to leave out."""
    neighbours, similarities = profiles.neighbours(new)
    nearby = np.setdiff1d(event[neighbours[neighbours >= 0]], [PENDING])
    old = np.flatnonzero(np.isin(event, nearby))
    rows = np.append(new, old)
    order = np.argsort(rows)
    rows = rows[order]
    neighbours, similarities = (
        np.vstack(parts)[order] for parts in zip((neighbours, similarities), profiles.neighbours(old))
    )
    merged = merge(profiles, rows, neighbours, similarities, event[rows], weights, bar, observe)
    nearest, earlier = nearest_earlier(profiles, rows, neighbours, similarities)
    return Found(rows, merged.group, nearest, novelty_signals(profiles, rows, merged, similarities, earlier))
