"""The default detector: LGT blended with leads, rare words, figures, time and event centroids."""

import numpy as np

from storygraph.events.blend.online import candidate_signals
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.retrospective import find_events
from storygraph.events.blend.signals import chance, fitted_weights, log_odds
from storygraph.events.single_pass import Closest
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.corpus import Corpus

THRESHOLD = 0.5


def cluster(corpus: Corpus, analysis: Analysis, rows: np.ndarray, threshold: float) -> None:
    """Set `event`, `novelty` and `nearest` for these originals. New events are numbered on from `last_event`."""
    weights, bar = fitted_weights(), np.log((1 - threshold) / threshold)
    known = np.where(corpus.copy_of < 0, analysis.event, PENDING)
    if analysis.fitted == len(corpus):  # the topics were just refitted, so every story's novelty is due another look
        rows = np.flatnonzero(corpus.copy_of < 0)
    found = find_events(Profiles.of(corpus, analysis, causal=False), rows, known, weights["merging"], bar)
    numbers = analysis.last_event + 1 + np.arange(found.group.max() + 1)
    is_old = known[found.rows] != PENDING
    numbers[found.group[is_old]] = known[found.rows[is_old]]
    analysis.event[found.rows] = numbers[found.group]

    # Any other story is judged again only if a late arrival now comes before it in its event.
    first_new = np.full(len(numbers), len(corpus))
    np.minimum.at(first_new, found.group[np.searchsorted(found.rows, rows)], rows)
    judged = found.rows >= first_new[found.group]
    analysis.novelty[found.rows[judged]] = found.novelty(weights["novelty"])[judged]
    analysis.nearest[found.rows[judged]] = found.nearest[judged]


def closest_online(corpus: Corpus, analysis: Analysis) -> Closest:
    """For single-pass clustering: novelty is the chance that even the likeliest earlier story is another event."""
    profiles = Profiles.of(corpus, analysis, causal=True)

    def closest(among: np.ndarray | None, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        candidates, signals = candidate_signals(profiles if among is None else profiles.take(among), queries)
        chances = np.where(candidates >= 0, chance(log_odds(fitted_weights()["online"], signals)), 0)
        best = np.arange(len(queries)), chances.argmax(axis=1)
        return candidates[best], 1 - chances[best]

    return closest
