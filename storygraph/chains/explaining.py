"""From rows to a Chain that a person can read and check."""

import numpy as np

from storygraph.chains.archive import Archive
from storygraph.chains.coherence import coherence, dispersion, redundancy
from storygraph.chains.concepts import originals, shared_concept
from storygraph.chains.distance import soergel_table, story_vectors
from storygraph.chains.reasons import link_reasons
from storygraph.chains.storyline import WEAK
from storygraph.model import describe
from storygraph.model.chain import Chain, Link, Scoring, Step, chain_id


def explain(archive: Archive, rows: list[int], method: str, scoring: Scoring) -> Chain:
    corpus, analysis = archive.corpus, archive.analysis
    distances = soergel_table(story_vectors(analysis.counts[rows], analysis.df, len(corpus)))
    scores = coherence(analysis.counts, rows, scoring)
    sources = originals(corpus, np.array(rows))
    links = []
    for i, reason in enumerate(link_reasons(corpus, analysis, rows, archive.stories(rows), archive.language)):
        concept = shared_concept(analysis.lattice, sources[i], sources[i + 1])
        active = sorted(scores.active[i].items(), key=lambda item: -round(item[1], 4))
        links.append(
            Link(
                distance=round(float(distances[i, i + 1]), 6),
                words=reason.words,
                names=reason.names,
                concept=[] if concept is None else describe.concept_terms(corpus, analysis, [concept])[0],
                concept_support=0 if concept is None else int(analysis.lattice.support[concept]),
                weak=reason.similarity < (2 * WEAK if concept is None or len(reason.words) < 2 else WEAK),
                sentences=reason.sentences,
                strength=_rounded(scores.strengths[i]),
                active={corpus.words[term]: round(level, 4) for term, level in active if level >= 1e-4},
            )
        )
    described = steps(archive, rows)
    return Chain(
        id=chain_id([step.id for step in described]),
        method=method,
        stories=described,
        links=links,
        minedge=_rounded(scores.minedge),
        rank=scores.rank,
        dispersion=dispersion(distances, scoring.theta),
        redundancy=redundancy(sources, analysis.event[rows]),
    )


def steps(archive: Archive, rows: list[int]) -> list[Step]:
    numbers, places = np.unique(archive.analysis.event[rows], return_inverse=True)
    events = describe.events(archive.corpus, archive.analysis, numbers, archive.fetch)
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
        for story, place in zip(archive.stories(rows), places)
    ]


def _rounded(value: float) -> float:
    """To the digits that the solver vouches for."""
    return float(f"{value:.6g}")
