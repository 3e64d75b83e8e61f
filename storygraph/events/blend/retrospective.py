"""Events and novelty with hindsight: later stories help to tell which earlier ones belong together."""

from dataclasses import dataclass

import numpy as np

from storygraph.events.blend.merging import Observer, merge
from storygraph.events.blend.novelty import nearest_earlier, novelty_signals
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.signals import Signals, Weights, chance, log_odds
from storygraph.model.analysis import PENDING

# In labelled corpora a story that stands alone is usually a stray, but in real news it is usually an event of its
# own. So the fitted log-odds are raised for each event's first story.
FIRST_STORY_ODDS = 1.5


@dataclass(frozen=True)
class Found:
    """For the new stories, and the members of every known event that one of them resembles."""

    rows: np.ndarray
    group: np.ndarray
    nearest: np.ndarray
    signals: Signals  # of novelty

    def novelty(self, weights: Weights) -> np.ndarray:
        odds = log_odds(weights, self.signals)
        odds[np.unique(self.group, return_index=True)[1]] += FIRST_STORY_ODDS
        return chance(odds)


def find_events(
    profiles: Profiles,
    new: np.ndarray,
    event: np.ndarray,
    weights: Weights,
    bar: float,
    observe: Observer | None = None,
) -> Found:
    """Judge the `new` rows. `event` is every story's known event, which it keeps, or else PENDING."""
    neighbours, similarities = profiles.neighbours(new)
    nearby = np.setdiff1d(event[neighbours[neighbours >= 0]], [PENDING])
    old = np.setdiff1d(np.flatnonzero(np.isin(event, nearby)), new, assume_unique=True)
    rows = np.append(new, old)
    order = np.argsort(rows)
    rows = rows[order]
    neighbours, similarities = (
        np.vstack(parts)[order] for parts in zip((neighbours, similarities), profiles.neighbours(old))
    )
    merged = merge(profiles, rows, neighbours, similarities, event[rows], weights, bar, observe)
    nearest, earlier = nearest_earlier(profiles, rows, neighbours, similarities)
    return Found(rows, merged.group, nearest, novelty_signals(profiles, rows, merged, similarities, earlier))
