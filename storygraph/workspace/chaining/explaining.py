"""From story numbers to a Chain that a person can read and check."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from storygraph.chains.coherence import Coherence, coherence, dispersion, redundancy
from storygraph.chains.reasons import Quoter, link_reason, shared, subjects
from storygraph.chains.tie import bridges
from storygraph.chains.verdict import TIED, verdict
from storygraph.model.chain import Chain, Link, Scoring, chain_id
from storygraph.store.layout.developments import DEVELOPMENT
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import COPY_OF, KEY
from storygraph.store.snapshot import Snapshot
from storygraph.store.window import Window
from storygraph.workspace.chaining.concepts import extent
from storygraph.workspace.chaining.gathering import best, kinship, links_among, storyline_of
from storygraph.workspace.chaining.legs import Leg, Legs
from storygraph.workspace.chaining.steps import steps

BIG, LEFT_OUT = 0.45, 5  # the least worth of a development that is listed as left out, and how many are
REPEAT = 0.12  # see `Links.repetition`
RIVALS = 8
SAMPLE = {"direct": 150, "walk": 3000}  # stories that stand for the store in a word's influence


def explain(legs: Legs, stories: list[int], method: str, scoring: Scoring, stops: list[int]) -> Chain:
    """`stops` are its ends, and the steps between them that were asked for."""
    snapshot, numbers, path = legs.snapshot, np.array(stories), legs.through(stops)
    links, texts, quote = links_among(snapshot, numbers, legs.weights["link"]), snapshot.stories(numbers), Quoter()
    corpus, analysis = links.corpus, links.analysis
    window, scores = _scores(snapshot, numbers, scoring)
    left_out, both = _left_out(snapshot, numbers, path), _bridges(numbers, path)
    described = steps(snapshot, [*stories, *left_out, *both])
    told = [replace(step, sentence=quote(story)) for step, story in zip(described, texts)]
    joined, rests_on = [], []
    for one, other in pairwise(range(len(stories))):
        found, pair = shared(links, one, other, corpus.languages[links.rows[one]]), texts[one : other + 1]
        rests_on.append(subjects(found, pair))
        active = sorted(scores.active[one].items(), key=lambda item: -round(item[1], 4))
        holders = extent(snapshot, corpus.terms[links.concept(one, other)])
        joined.append(
            Link(
                distance=round(float(links.distances[one, other]), 6),
                words=found.words,
                names=found.names,
                concept=found.concept,
                concept_support=max(len(holders), 2) if found.concept else 0,  # an end may be no development
                weak=bool(links.is_weak[one, other]),
                sentences=[quote(story, found.words) if found.words else "" for story in pair],
                strength=_rounded(scores.strengths[one]),
                active={window.corpus.words[term]: round(level, 4) for term, level in active if level >= 1e-4},
                reason=link_reason(found, rests_on[-1], bool(links.is_weak[one, other])),
                chance=round(float(links.chances[one, other]), 4),
            )
        )
    judged, reason = verdict(told, joined, rests_on, min(leg.tie for leg in path))
    originals = snapshot[COPY_OF][numbers]
    return Chain(
        id=chain_id([step.id for step in told]),
        method=method,
        stories=told,
        links=joined,
        minedge=_rounded(scores.minedge),
        rank=scores.rank,
        dispersion=dispersion(links.distances, scoring.theta),
        redundancy=redundancy(np.where(originals >= 0, originals, numbers), analysis.event[links.rows]),
        verdict=judged,
        reason=reason,
        left_out=described[len(stories) : len(stories) + len(left_out)],
        bridges=described[len(stories) + len(left_out) :],
    )


def _scores(snapshot: Snapshot, numbers: np.ndarray, scoring: Scoring) -> tuple[Window, Coherence]:
    places, rivals = _rivals(snapshot, numbers)
    analysed = np.flatnonzero(snapshot[EVENT].all())
    size = min(SAMPLE[scoring.influence], len(analysed))
    sample = analysed[np.argpartition(snapshot[KEY].all()[analysed], size - 1)[:size]]
    window = snapshot.window(np.concatenate([numbers, rivals, sample]))
    swaps = np.column_stack([places, window.rows_of(rivals)])
    return window, coherence(window.analysis.counts, window.analysis.df, window.rows_of(numbers), swaps, scoring)


def _rivals(snapshot: Snapshot, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Places in the chain, each with a development in that step's concepts but in none of the chain's storylines."""
    places = np.arange(1, max(len(numbers) - 1, 2))
    places, each = np.unique(places[np.arange(RIVALS) * len(places) // RIVALS], return_counts=True)
    events, own = snapshot[EVENT].all(), storyline_of(snapshot, numbers)
    found = []
    for place, most in zip(places, each):
        scores = kinship(snapshot, numbers[[place]], np.ones(1))
        kin = np.flatnonzero(scores)
        scores[kin] *= ~np.isin(storyline_of(snapshot, kin), own[own > 0]) & ~np.isin(events[kin], events[numbers])
        found.append(best(snapshot, scores, most))
    return places.repeat(list(map(len, found))), np.concatenate(found)


def _left_out(snapshot: Snapshot, numbers: np.ndarray, path: list[Leg]) -> list[int]:
    """The worthiest developments that repeat neither a step nor each other."""
    worth = {story: value for leg in path if leg.tie >= TIED for story, value in leg.worth.items() if value >= BIG}
    told = {*numbers.tolist(), *snapshot[DEVELOPMENT][numbers].tolist()}
    stories = np.array(
        [*numbers, *sorted((story for story in worth if story not in told), key=worth.__getitem__, reverse=True)]
    )
    is_new = np.tril(links_among(snapshot, stories, {}).repetition, -1).max(axis=1) < REPEAT
    return snapshot.in_order(stories[len(numbers) :][is_new[len(numbers) :]][:LEFT_OUT]).tolist()


def _bridges(numbers: np.ndarray, path: list[Leg]) -> list[int]:
    """Where a leg's ends are not of one storyline, the stories that tie them."""
    found = []
    for leg in path:
        around = leg.around
        one, other = around.threads.storyline[[around.start, around.goal]]
        if leg.tie >= TIED and one != other:
            found += around.corpus.numbers[bridges(around)].tolist()
    return [story for story in dict.fromkeys(found) if story not in numbers]


def _rounded(value: float) -> float:
    """To the digits that the solver vouches for."""
    return float(f"{value:.6g}")
