"""Stored storylines and LEADS_TO edges, read by number. The graph and every question go through these."""

from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import offsets
from storygraph.model.groups import group_of
from storygraph.model.sets import unique
from storygraph.model.storyline import Lead, Storyline, storyline_id
from storygraph.model.views import event_id, moment
from storygraph.store.described import headlines, listed_words, shown_words
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import MEMBERS, SIZE
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers


class Edges(NamedTuple):
    """Source and target are event numbers. `terms` has a row for each edge, padded with -1."""

    source: np.ndarray
    target: np.ndarray
    strength: np.ndarray
    terms: np.ndarray


def storylines(snapshot: Snapshot, numbers: Numbers) -> list[Storyline]:
    """The storylines with these numbers, in the same order."""
    numbers = np.asarray(numbers, np.int64)
    counts, events = snapshot[layout.EVENTS].get(numbers)
    by_size = np.lexsort((-snapshot[SIZE][events], group_of(counts)))
    columns = (
        map(storyline_id, numbers.tolist()),
        snapshot[layout.NAME].get(numbers),
        listed_words(snapshot, layout.TERMS, numbers),
        snapshot[layout.STORIES][numbers].tolist(),
        counts.tolist(),
        map(moment, snapshot[layout.BEGAN][numbers]),
        map(moment, snapshot[layout.ENDED][numbers]),
        snapshot[layout.IMPORTANCE][numbers].astype(float).round(1).tolist(),
        headlines(snapshot, events[by_size[offsets(counts)[:-1]]]),
    )
    return [Storyline(*fields) for fields in zip(*columns)]


def members(snapshot: Snapshot, storyline: int) -> np.ndarray:
    """The numbers of a storyline's stories, event by event."""
    return snapshot[MEMBERS].get(snapshot[layout.EVENTS].one(storyline))[1]


def edges_into(snapshot: Snapshot, events: Numbers) -> Edges:
    events = np.asarray(events, np.int64)
    sources = snapshot[layout.SOURCES][events]
    used = np.nonzero(sources)
    strengths, terms = snapshot[layout.STRENGTHS][events][used] / 100, snapshot[layout.SOURCE_TERMS][events][used]
    return Edges(sources[used], events[used[0]], strengths, terms)


def edges_out_of(snapshot: Snapshot, events: Numbers) -> Edges:
    edges = edges_into(snapshot, unique(snapshot[layout.BY_SOURCE].find(events)[1]))
    kept = np.isin(edges.source, events)
    return Edges(*(column[kept] for column in edges))


def leads(snapshot: Snapshot, edges: Edges) -> list[Lead]:
    """Edges with their ids and words."""
    words = np.array(shown_words(snapshot, edges.terms.ravel()), object).reshape(edges.terms.shape)
    return [
        Lead(event_id(source), event_id(target), float(strength), list(filter(None, shared)))
        for source, target, strength, shared in zip(edges.source, edges.target, edges.strength, words)
    ]
