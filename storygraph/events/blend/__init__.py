"""The default detector: a fitted blend of words, leads, figures, outlets and time."""

import numpy as np

from storygraph.events.blend.neighbours import Neighbours
from storygraph.events.blend.novelty import Evidence
from storygraph.events.blend.online import candidate_signals
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.retrospective import find_events
from storygraph.events.single_pass import Closest
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.arrays import best_of_each
from storygraph.model.corpus import Corpus
from storygraph.model.fitted import chance, fitted_weights, log_odds

THRESHOLD = 0.5


def cluster(corpus: Corpus, analysis: Analysis, rows: np.ndarray, threshold: float, reduced: bool) -> None:
    """Set `event`, `novelty` and `nearest` for these originals. New events are numbered on from `last_event`."""
    weights, profiles = fitted_weights(__package__), Profiles.of(corpus, analysis, causal=False, reduced=reduced)
    known = np.where(corpus.copy_of < 0, analysis.event, PENDING)
    found = find_events(profiles, rows, known, weights, bar=np.log((1 - threshold) / threshold))
    group = found.group[rows]
    analysis.event[rows] = np.where(known[group] != PENDING, known[group], analysis.last_event + 1 + group)

    # A known story is judged again only if a late arrival now comes before it in its event.
    first_new = np.full(len(corpus), len(corpus))
    np.minimum.at(first_new, group, rows)
    judged = np.flatnonzero(np.arange(len(corpus)) >= first_new[found.group])
    evidence = Evidence.of(
        profiles, found, found.neighbours if len(judged) == len(rows) else Neighbours.of(profiles, judged)
    )
    analysis.novelty[judged], analysis.nearest[judged] = evidence.novelty(weights["novelty"]), evidence.nearest


def closest_online(corpus: Corpus, analysis: Analysis, reduced: bool) -> Closest:
    """For single-pass clustering: novelty is the chance that even the likeliest earlier story is another event."""
    profiles = Profiles.of(corpus, analysis, causal=True, reduced=reduced)

    def closest(among: np.ndarray | None, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        links, signals = candidate_signals(profiles if among is None else profiles.take(among), queries)
        odds = log_odds(fitted_weights(__package__)["online"], signals)
        nearest, novelty = np.full(len(queries), -1), np.ones(len(queries))
        best = best_of_each(links.one, odds)
        linked = queries.searchsorted(links.one[best])
        nearest[linked], novelty[linked] = links.other[best], 1 - chance(odds[best])
        return nearest, novelty

    return closest
