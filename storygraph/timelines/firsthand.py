"""What tells a report of a happening from a reaction to it: others repeat its own words, and it adds none to theirs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.emphasis import places
from storygraph.model.fitted import Signals
from storygraph.model.groups import group_of
from storygraph.model.rarity import rarity
from storygraph.model.sparse import with_data
from storygraph.timelines.coverage import Coverage
from storygraph.timelines.leads import Lead

SOON, LATELY = 2, 3  # days
LEAD_PLACES = 12
SELDOM = 0.03  # a share of stories that is as good as none


def firsthand_signals(coverage: Coverage, leads: Sequence[Lead]) -> Signals:
    gaps, emphasis = coverage.gaps, coverage.analysis.emphasis[coverage.rows]
    others = coverage.mass * ~np.eye(len(leads), dtype=bool)
    soon, near = others * (coverage.follows & (gaps <= SOON)), others * (np.abs(gaps) <= 1)
    lately = others * ((gaps < 0) & (gaps >= -LATELY))
    prominent = with_data(emphasis, 1 / (1 + places(emphasis) / 20))
    leading = with_data(emphasis, (places(emphasis) < LEAD_PLACES).astype(float))
    headline, sentence, news = (
        _Words(coverage, [getattr(lead, part) for lead in leads]) for part in ("headline", "sentence", "news")
    )
    retold = sum(words.mean(np.log(words.share(soon, prominent) + SELDOM)) for words in (headline, news))
    return {
        "its news is retold": retold,
        "its lead is everyone's": sentence.mean(sentence.share(near, leading)),
        "said before": np.log(0.05 + (coverage.likeness * lately) @ coverage.analysis.straightness[coverage.rows]),
        "novelty": coverage.analysis.novelty[coverage.rows],
        "full headline": np.log1p([len(lead.headline) for lead in leads]),
        "acts": np.array([lead.acts for lead in leads]),
        "hedges": np.array([lead.hedges for lead in leads]),
    }


class _Words:
    """Some stems of each story, as entries that each have a story and a term."""

    def __init__(self, coverage: Coverage, stems: list[Sequence[str]]) -> None:
        terms = np.array([coverage.term_of(stem) for own in stems for stem in own], int)
        self.stories, self.story = len(stems), group_of([len(own) for own in stems])[terms >= 0]
        self.terms, self.column = np.unique(terms[terms >= 0], return_inverse=True)
        self.weight = rarity(coverage.analysis.df[self.terms], coverage.analysis.population).clip(min=0.1)[self.column]

    def share(self, witnesses: np.ndarray, holding: csr_array) -> np.ndarray:
        """For each entry, how much of its story's row of `witnesses` holds the term."""
        held = witnesses @ holding[:, self.terms]
        return held[self.story, self.column] / (witnesses.sum(axis=1)[self.story] + 1)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Of each story's entries, the rare terms counting most."""
        total, weight = (np.bincount(self.story, each * self.weight, self.stories) for each in (values, 1))
        return total / (weight + 1e-6)
