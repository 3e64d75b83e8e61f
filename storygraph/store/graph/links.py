"""Each type of relationship: its ends, the tables that it comes from, and those that leave some given nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from storygraph.model.arrays import positions
from storygraph.model.groups import group_of
from storygraph.store.graph.nodes import (
    CONCEPT,
    EVENT,
    NAME,
    STORY,
    STORYLINE,
    TOPIC,
    WORD,
    Label,
    rounded,
    topic_shares,
)
from storygraph.store.layout import concepts, developments, events, names, stories, storylines, words
from storygraph.store.snapshot import Snapshot
from storygraph.store.storylines import edges_into, leads
from storygraph.store.tables import Column, Lists, Table

ABOUT_SHARE = 0.1  # a story is ABOUT its largest topic, and any other with at least this share of its words


@dataclass(frozen=True)
class Edges:
    sources: np.ndarray  # ascending places among the numbers that were asked for
    targets: np.ndarray  # numbers
    properties: dict[str, np.ndarray] = field(default_factory=dict)

    def where(self, kept: np.ndarray) -> "Edges":
        return Edges(self.sources[kept], self.targets[kept], {k: v[kept] for k, v in self.properties.items()})


@dataclass(frozen=True)
class Link:
    type: str
    source: Label
    target: Label
    tables: Sequence[Table]  # when a row of these that bears on a source changes, so may its relationships
    read: Callable[[Snapshot, np.ndarray], Edges]
    is_inward: bool = False  # it is stored with the node that it points to, which then counts as its `source`

    def leaving(self, snapshot: Snapshot, numbers: np.ndarray) -> Edges:
        edges = self.read(snapshot, numbers)
        return edges.where(snapshot[self.target.presence][edges.targets] > 0)


def _pointer(kind: str, source: Label, target: Label, column: Column) -> Link:
    return Link(kind, source, target, [column], lambda s, numbers: Edges(np.arange(len(numbers)), s[column][numbers]))


def _listed(kind: str, source: Label, target: Label, table: Lists) -> Link:
    def read(snapshot: Snapshot, numbers: np.ndarray) -> Edges:
        lengths, targets = snapshot[table].get(numbers)
        return Edges(group_of(lengths), targets)

    return Link(kind, source, target, [table], read)


def _contains(snapshot: Snapshot, numbers: np.ndarray) -> Edges:
    (lengths, counts), (_, weights) = snapshot[events.COUNTS].get(numbers), snapshot[events.WEIGHTS].get(numbers)
    return Edges(group_of(lengths), counts["term"], {"count": counts["count"], "weight": rounded(weights)})


def _about(snapshot: Snapshot, numbers: np.ndarray) -> Edges:
    shares = topic_shares(snapshot, numbers)
    least = np.minimum(shares.max(axis=1, initial=0, keepdims=True), ABOUT_SHARE)
    rows, topics = np.nonzero((shares >= least) & (shares > 0))
    return Edges(rows, topics, {"share": shares[rows, topics]})


def _mentions(snapshot: Snapshot, numbers: np.ndarray) -> Edges:
    lengths, mentions = snapshot[names.MENTIONS].get(numbers)
    return Edges(group_of(lengths), mentions["name"], {"about": mentions["about"]})


def _leads_to(snapshot: Snapshot, numbers: np.ndarray) -> Edges:
    edges = edges_into(snapshot, numbers)
    reasons = np.fromiter((lead.words for lead in leads(snapshot, edges)), object)
    return Edges(positions(edges.target, numbers), edges.source, {"words": reasons, "strength": edges.strength})


_LEAD_TABLES = storylines.SOURCES, storylines.STRENGTHS, storylines.SOURCE_TERMS, words.TERM_FORM
LINKS = (
    _pointer("COPY_OF", STORY, STORY, stories.COPY_OF),
    Link("CONTAINS", STORY, WORD, [events.COUNTS, events.WEIGHTS], _contains),
    _pointer("REPORTS", STORY, EVENT, events.EVENT),
    Link("ABOUT", STORY, TOPIC, [events.STORY_TOPICS], _about),
    _listed("IN_CONCEPT", STORY, CONCEPT, concepts.STORY_CONCEPTS),
    Link("MENTIONS", STORY, NAME, [names.MENTIONS], _mentions),
    _pointer("PART_OF", EVENT, STORYLINE, storylines.STORYLINE),
    Link("LEADS_TO", EVENT, EVENT, _LEAD_TABLES, _leads_to, is_inward=True),
    _pointer("FIRST_STORY", EVENT, STORY, events.FIRST),
    _pointer("BROKE_IN", EVENT, STORY, developments.BROKE),
    _listed("SPECIALISES", CONCEPT, CONCEPT, concepts.PARENTS),
    _listed("HAS_TERM", CONCEPT, WORD, concepts.TERMS),
)
