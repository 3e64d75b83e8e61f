"""Putting a window's pending stories in events, by the scheme that the settings name."""

import numpy as np

from storygraph.events import blend, single_pass
from storygraph.events.schemes import DEFAULT_THRESHOLDS
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.settings import Settings


def threshold(settings: Settings) -> float:
    """The novelty above which a story is new."""
    return settings.threshold or {**DEFAULT_THRESHOLDS, "blend": blend.THRESHOLD}[settings.scheme]


def cluster(corpus: Corpus, analysis: Analysis, settings: Settings) -> None:
    """Give each pending story an event, a novelty and a nearest earlier story. New events get provisional numbers."""
    event = analysis.event = analysis.event.copy()
    analysis.novelty, analysis.nearest = analysis.novelty.copy(), analysis.nearest.copy()

    # An original that arrives late goes to where its earliest copy already is.
    copies = np.flatnonzero(corpus.copy_of >= 0)
    originals = corpus.copy_of[copies]
    late = np.flatnonzero((event[originals] == PENDING) & (event[copies] != PENDING))[::-1]
    for column in (event, analysis.novelty, analysis.nearest):
        column[originals[late]] = column[copies[late]]
    analysis.nearest[originals[late][analysis.nearest[originals[late]] >= originals[late]]] = -1

    if len(rows := np.flatnonzero((event == PENDING) & (corpus.copy_of < 0))):
        reduced = settings.reduce != "none"
        if settings.scheme != "blend":
            closest = single_pass.closest_by(settings.scheme, analysis)
            single_pass.cluster(analysis, rows, closest, threshold(settings), corpus.copy_of)
        elif settings.online:
            closest = blend.closest_online(corpus, analysis, reduced)
            single_pass.cluster(analysis, rows, closest, threshold(settings), corpus.copy_of)
        else:
            blend.cluster(corpus, analysis, rows, threshold(settings), reduced)

    pending = event[copies] == PENDING
    event[copies[pending]] = event[originals[pending]]
    analysis.nearest[copies], analysis.novelty[copies] = originals, 0
