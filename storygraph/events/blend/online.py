"""Events without hindsight: a story is compared with earlier stories alone, one pair at a time."""

import numpy as np

from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.signals import Groups, Signals, pair_signals, surroundings

CANDIDATES = 5


def candidate_signals(profiles: Profiles, rows: np.ndarray) -> tuple[np.ndarray, Signals]:
    """Rows x CANDIDATES earlier stories, or -1, and the signals for each of those pairs."""
    neighbours, similarities = profiles.neighbours(rows, earlier=True)
    candidates = neighbours[:, :CANDIDATES]
    # Each row has a group for itself and one for each candidate, all with the row's own surroundings.
    stories = np.column_stack([rows, np.where(candidates >= 0, candidates, rows[:, None])])
    places = np.arange(stories.size).reshape(stories.shape)
    around = np.repeat(surroundings(profiles, rows, neighbours, similarities), 1 + CANDIDATES, axis=0)
    groups = Groups.of(profiles, stories.ravel(), places.ravel(), around)
    groups.measure(profiles, places.ravel())
    one, other = np.repeat(places[:, 0], CANDIDATES), places[:, 1:].ravel()
    signals = pair_signals(profiles, groups, one, other, similarities[:, :CANDIDATES].ravel())
    del signals["smaller size"]  # the same for every pair of single stories
    return candidates, {name: values.reshape(candidates.shape) for name, values in signals.items()}
