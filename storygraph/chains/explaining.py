"""From rows to a Chain that a person can read and check."""

from dataclasses import dataclass

import numpy as np

from storygraph.chains.coherence import coherence, dispersion, redundancy
from storygraph.chains.concepts import originals, shared_concept
from storygraph.chains.distance import soergel_table, story_vectors
from storygraph.chains.reasons import link_reasons
from storygraph.chains.storyline import WEAK
from storygraph.model import describe
from storygraph.model.analysis import Analysis
from storygraph.model.chain import Chain, Link, Scoring, Step, chain_id
from storygraph.model.corpus import Corpus
from storygraph.model.story import Story
from storygraph.text.languages import Language


@dataclass(frozen=True)
class Explainer:
    corpus: Corpus
    analysis: Analysis
    fetch: describe.Fetch
    language: Language

    def chain(self, rows: list[int], method: str, scoring: Scoring) -> Chain:
        corpus, analysis = self.corpus, self.analysis
        distances = soergel_table(story_vectors(analysis.counts[rows], analysis.df, len(corpus)))
        scores = coherence(analysis.counts, rows, scoring)
        sources = originals(corpus, np.array(rows))
        links = []
        for i, reason in enumerate(link_reasons(corpus, analysis, rows, self._stories(rows), self.language)):
            concept = shared_concept(analysis.lattice, sources[i], sources[i + 1])
            active = sorted(scores.active[i].items(), key=lambda item: -round(item[1], 4))
            links.append(
                Link(
                    distance=round(float(distances[i, i + 1]), 6),
                    words=reason.words,
                    names=reason.names,
                    concept=[] if concept is None else describe.concept_terms(corpus, analysis, [concept])[0],
                    concept_support=0 if concept is None else int(analysis.lattice.support[concept]),
                    weak=reason.similarity < WEAK or (concept is None and reason.similarity < 2 * WEAK),
                    sentences=reason.sentences,
                    strength=_rounded(scores.strengths[i]),
                    active={corpus.words[term]: round(level, 4) for term, level in active if level >= 1e-4},
                )
            )
        steps = self.steps(rows)
        return Chain(
            id=chain_id([step.id for step in steps]),
            method=method,
            stories=steps,
            links=links,
            minedge=_rounded(scores.minedge),
            rank=scores.rank,
            dispersion=dispersion(distances, scoring.theta),
            redundancy=redundancy(sources, analysis.event[rows]),
        )

    def steps(self, rows: list[int]) -> list[Step]:
        numbers, places = np.unique(self.analysis.event[rows], return_inverse=True)
        events = describe.events(self.corpus, self.analysis, numbers, self.fetch)
        return [
            Step(
                id=story.id,
                title=story.headline,
                published=story.published.isoformat() if story.published else None,
                source=story.source,
                url=story.url,
                event=events[place].id,
                event_label=events[place].label,
                event_size=events[place].size,
            )
            for story, place in zip(self._stories(rows), places)
        ]

    def _stories(self, rows: list[int]) -> list[Story]:
        ids = [self.corpus.ids[row] for row in rows]
        found = self.fetch(ids)
        return [found[story_id] for story_id in ids]


def _rounded(value: float) -> float:
    """To the digits that the solver vouches for."""
    return float(f"{value:.6g}")
