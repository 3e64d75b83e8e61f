"""From a corpus to its events: count, weigh, cluster. Each step fills in more of an Analysis."""

import numpy as np

from storygraph.events import blend, single_pass
from storygraph.events.numbering import number_events
from storygraph.events.schemes import DEFAULT_THRESHOLDS
from storygraph.events.weighting import is_refit_due, weigh_online, weigh_together
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.settings import Settings
from storygraph.model.sparse import entries_by_column, overlay
from storygraph.text.counting import count_terms


def threshold(settings: Settings) -> float:
    """The novelty above which a story is new."""
    return settings.threshold or {**DEFAULT_THRESHOLDS, "blend": blend.THRESHOLD}[settings.scheme]


def analyse(corpus: Corpus, settings: Settings) -> Analysis:
    """Every story's events, in memory and without the lattice."""
    analysis = unanalysed(corpus, settings)
    rows = count(corpus, analysis, settings)
    weigh(analysis, rows, settings)
    cluster(corpus, analysis, settings)
    return analysis


def unanalysed(corpus: Corpus, settings: Settings, previous: Analysis | None = None) -> Analysis:
    """Every story pending, remembering at most the number of its previous event."""
    analysis = Analysis.blank(settings.topics).aligned(corpus)
    if previous:
        analysis.former_event = np.maximum(previous.event, previous.former_event)
        analysis.last_event = previous.last_event
    return analysis


def count(corpus: Corpus, analysis: Analysis, settings: Settings) -> np.ndarray:
    """Count the terms of the pending rows, or of all rows when the topics are due a refit. Returns those rows."""
    everything = is_refit_due(analysis) and not settings.online
    rows = np.flatnonzero((analysis.event == PENDING) | everything)
    counts, emphasis = count_terms(corpus, rows, causal=settings.online)
    analysis.df = analysis.df - entries_by_column(analysis.counts[rows]) + entries_by_column(counts)
    analysis.counts = overlay(analysis.counts, rows, counts)
    analysis.emphasis = overlay(analysis.emphasis, rows, emphasis)
    return rows


def weigh(analysis: Analysis, rows: np.ndarray, settings: Settings) -> None:
    (weigh_online if settings.online else weigh_together)(analysis, rows, settings)


def cluster(corpus: Corpus, analysis: Analysis, settings: Settings) -> None:
    """Give each pending story an event, a novelty and a nearest earlier story."""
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
        if settings.scheme != "blend":
            closest = single_pass.closest_by(settings.scheme, analysis)
            single_pass.cluster(analysis, rows, closest, threshold(settings), corpus.copy_of)
        elif settings.online:
            closest = blend.closest_online(corpus, analysis)
            single_pass.cluster(analysis, rows, closest, threshold(settings), corpus.copy_of)
        else:
            blend.cluster(corpus, analysis, rows, threshold(settings))

    pending = event[copies] == PENDING
    event[copies[pending]] = event[originals[pending]]
    analysis.nearest[copies], analysis.novelty[copies] = originals, 0
    number_events(analysis)
