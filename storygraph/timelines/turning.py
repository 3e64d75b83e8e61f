"""How much of a turning point each story tells of."""

import numpy as np

from storygraph.model.analysis import PLACE
from storygraph.model.fitted import Signals, cues
from storygraph.model.sparse import entry_rows, select, with_data
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys
from storygraph.timelines.coverage import Coverage, rarity

LEAD_PLACES = 8  # about the first fifteen telling words of a text
ALIKE = 0.25  # the usual likeness of two reports of one happening


def turning_signals(coverage: Coverage) -> Signals:
    """What marks a report of a turning point: it starts a burst of like reports, which say that something was done."""
    analysis, rows, mass = coverage.analysis, coverage.rows, coverage.mass
    likeness, gaps, straightness = coverage.likeness, coverage.gaps, analysis.straightness[rows].astype(float)
    left_out = (mass - coverage.belonging) * ALIKE
    around = likeness * (np.abs(gaps) <= 1)
    ahead = likeness * (coverage.times >= coverage.times[:, None]) * (gaps <= 1)
    in_title, in_lead = _decisive(coverage)
    decisive = in_title + in_lead
    return {
        "belonging": np.log(coverage.belonging),
        "central": np.log(likeness @ mass / mass.sum() + 0.003),
        "straight": np.log(straightness + 0.02),
        "burst": np.log(0.05 + ahead @ (mass * straightness) + left_out),
        "echo": _echo(coverage),
        "decisive title": in_title,
        "decisive burst": (around @ (mass * decisive) + ALIKE * decisive) / (around @ mass + ALIKE),
    }


def _echo(coverage: Coverage) -> np.ndarray:
    """How much of each story's title and lead the others open with, on its day and the next."""
    emphasis = coverage.analysis.emphasis[coverage.rows]
    place, story = emphasis.data & PLACE, entry_rows(emphasis)
    worth = rarity(coverage.analysis)[emphasis.indices] / (1 + place / 6) * (place < 2 * LEAD_PLACES)
    leads = select(with_data(emphasis, worth / (np.bincount(story, worth)[story] + 1e-9)), worth > 0)
    shared = (leads @ coverage.openings.T).toarray()
    np.fill_diagonal(shared, 0)
    then, mass = (coverage.gaps >= 0) & (coverage.gaps <= 1), coverage.mass
    return ((shared * then) @ mass + shared @ mass / mass.sum()) / (then @ mass + 1)


def _decisive(coverage: Coverage) -> tuple[np.ndarray, np.ndarray]:
    """Whether each story has a word such as "resigns" or "passes" in its title, and whether in its lead."""
    corpus, emphasis = coverage.corpus, coverage.analysis.emphasis[coverage.rows]
    is_decisive = np.zeros(len(corpus.term_keys), bool)
    for name in set(corpus.languages):
        if words := cues(__package__, name).get("decisive", "").split():
            is_decisive |= np.isin(corpus.term_keys, term_keys(words, language(name)))
    place, found = emphasis.data & PLACE, is_decisive[emphasis.indices]
    in_title, in_lead = np.zeros((2, len(coverage.rows)))
    in_title[entry_rows(emphasis)[found & (place == 0)]] = 1
    in_lead[entry_rows(emphasis)[found & (place > 0) & (place <= LEAD_PLACES)]] = 1
    return in_title, in_lead
