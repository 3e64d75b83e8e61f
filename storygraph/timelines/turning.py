"""How much of a turning point each story tells of, within a coverage. It needs no texts."""

import numpy as np

from storygraph.model.emphasis import places
from storygraph.model.fitted import Signals, cues
from storygraph.model.sparse import entry_rows
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys
from storygraph.timelines.coverage import Coverage

ALIKE = 0.25  # the usual likeness of two reports of one happening


def turning_signals(coverage: Coverage) -> Signals:
    """What marks a report of a turning point: it breaks an event, others soon retell it, and something was done."""
    analysis, rows, mass, likeness = coverage.analysis, coverage.rows, coverage.mass, coverage.likeness
    straightness, event = analysis.straightness[rows].astype(float), analysis.event[rows]
    soon = coverage.follows & (coverage.gaps <= 1)
    left_out = (mass - coverage.belonging) * ALIKE
    return {
        "belonging": np.log(coverage.belonging),
        "central": np.log(likeness @ mass / mass.sum() + 0.003),
        "straight": np.log(straightness + 0.02),
        "burst": np.log(0.05 + (likeness * soon) @ (mass * straightness) + left_out),
        "event it broke": (analysis.broke[rows] == rows) * np.log(analysis.event_sizes[event]),
        "development it broke": np.log1p(analysis.development_size[rows]),
        "decisive title": _decisive(coverage),
    }


def _decisive(coverage: Coverage) -> np.ndarray:
    """Whether each story's title has a word such as "resigns" or "passes"."""
    corpus, emphasis = coverage.corpus, coverage.analysis.emphasis[coverage.rows]
    is_decisive = np.zeros(len(corpus.term_keys), bool)
    for name in set(corpus.languages):
        if words := cues(__package__, name).get("decisive", "").split():
            is_decisive |= np.isin(corpus.term_keys, term_keys(words, language(name)))
    found = is_decisive[emphasis.indices] & (places(emphasis) == 0)
    return np.bincount(entry_rows(emphasis), found, len(coverage.rows)) > 0
