"""From a corpus to its events: counts, topics, weights, clusters and lasting event numbers."""

from dataclasses import replace

import numpy as np

from storygraph.events import blend, single_pass
from storygraph.events.numbering import number_events
from storygraph.events.schemes import DEFAULT_THRESHOLDS
from storygraph.events.weighting import is_refit_due, weigh_online, weigh_together
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.progress import Progress, silent
from storygraph.model.settings import Settings
from storygraph.model.sparse import overlay
from storygraph.text.counting import count_terms


def threshold(settings: Settings) -> float:
    """The novelty above which a story is new."""
    return settings.threshold or {**DEFAULT_THRESHOLDS, "blend": blend.THRESHOLD}[settings.scheme]


def analyse(
    corpus: Corpus, settings: Settings, previous: Analysis | None = None, progress: Progress = silent
) -> Analysis:
    """Analyse the stories that `previous` has pending, or all of them. The lattice is left as it was."""
    analysis = replace(previous or Analysis.blank(settings.topics).aligned(corpus))
    analysis.event, analysis.novelty, analysis.nearest = (
        a.copy() for a in (analysis.event, analysis.novelty, analysis.nearest)
    )
    rows = np.flatnonzero(analysis.event == PENDING)
    weighed = np.arange(len(corpus)) if is_refit_due(analysis) and not settings.online else rows

    progress("Counting words", 0, 3)
    counts, emphasis = count_terms(corpus, weighed, causal=settings.online)
    analysis.counts, analysis.emphasis = (
        overlay(analysis.counts, weighed, counts),
        overlay(analysis.emphasis, weighed, emphasis),
    )
    analysis.df = np.bincount(analysis.counts.indices, minlength=len(analysis.df)).astype(np.int32)

    progress("Fitting topics", 1, 3)
    (weigh_online if settings.online else weigh_together)(analysis, weighed, settings)

    progress("Finding events", 2, 3)
    _cluster(corpus, analysis, settings)
    number_events(analysis)
    return analysis


def forgotten(corpus: Corpus, previous: Analysis, settings: Settings) -> Analysis:
    """Every story pending again, remembering only its event's number."""
    blank = Analysis.blank(settings.topics).aligned(corpus)
    return replace(
        blank, former_event=np.maximum(previous.event, previous.former_event), last_event=previous.last_event
    )


def _cluster(corpus: Corpus, analysis: Analysis, settings: Settings) -> None:
    """Copies go wherever their original does, and a late original goes to where its copies already are."""
    copies = np.flatnonzero(corpus.copy_of >= 0)
    originals = corpus.copy_of[copies]
    late = (analysis.event[originals] == PENDING) & (analysis.event[copies] != PENDING)
    for column in (analysis.event, analysis.novelty):
        column[originals[late][::-1]] = column[
            copies[late][::-1]
        ]  # reversed, so that the earliest copy has the last word

    rows = np.flatnonzero((analysis.event == PENDING) & (corpus.copy_of < 0))
    if len(rows) and settings.scheme == "blend" and not settings.online:
        blend.cluster(corpus, analysis, rows, threshold(settings))
    elif len(rows):
        is_blend = settings.scheme == "blend"
        closest = (
            blend.closest_online(corpus, analysis) if is_blend else single_pass.closest_by(settings.scheme, analysis)
        )
        single_pass.cluster(analysis, rows, closest, threshold(settings), corpus.copy_of)

    pending = analysis.event[copies] == PENDING
    analysis.event[copies[pending]] = analysis.event[originals[pending]]
    analysis.nearest[copies], analysis.novelty[copies] = originals, 0
