"""The projection, or the part of it around some stories, in batches: for NetworkX and for exports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from storygraph.model.arrays import pieces
from storygraph.model.sets import unique
from storygraph.store.chains import SavedChain
from storygraph.store.graph.chains import chain_edges, chain_properties
from storygraph.store.graph.links import LINKS
from storygraph.store.graph.nodes import LABELS, STORY, Columns
from storygraph.store.snapshot import Snapshot

LABEL_NAMES = (*(label.name for label in LABELS), "Chain")
NODES_AT_ONCE = 5000
Attributes = dict[str, Any]


class NodeBatch(NamedTuple):
    kind: str
    names: list[str]
    properties: Columns


class EdgeBatch(NamedTuple):
    kind: str
    sources: list[str]
    targets: list[str]
    properties: Columns


class View:
    """Nodes are named like "Story:42" and "Word:earthquake". `kind` is a node's label, or an edge's type.

    Use it inside the `reading` block that it was made in.
    """

    def __init__(
        self, snapshot: Snapshot, stories: np.ndarray | None, chains: Iterable[SavedChain], labels: set[str]
    ) -> None:
        self._snapshot, self._chains = snapshot, list(chains) if "Chain" in labels else []
        shown = {label.name: label.present(snapshot) for label in LABELS} if stories is None else self._around(stories)
        self._shown = {label.name: shown[label.name] for label in LABELS if label.name in labels}
        if STORY.name in labels:
            self._shown[STORY.name] = snapshot.in_order(shown[STORY.name])
        self._names = {}  # by label, then by number; None for a node that is not shown
        for label in LABELS:
            numbers = self._shown.get(label.name, np.empty(0, int))
            self._names[label.name] = np.full(snapshot.size(label.presence.numbering), None, object)
            self._names[label.name][numbers] = _distinct(label.name, label.ids(snapshot, numbers))

    def __len__(self) -> int:
        return sum(map(len, self._shown.values())) + len(self._chains)

    def node_batches(self) -> Iterator[NodeBatch]:
        for label in LABELS:
            for numbers in pieces(self._shown.get(label.name, []), NODES_AT_ONCE):
                groups = (group.of(self._snapshot, numbers) for group in label.properties)
                columns = {name: values for group in groups for name, values in group.items()}
                yield NodeBatch(label.name, self._names[label.name][numbers].tolist(), columns)
        for chain in self._chains:
            yield NodeBatch("Chain", [f"Chain:{chain['id']}"], _as_columns(chain_properties(chain)))

    def edge_batches(self) -> Iterator[EdgeBatch]:
        for link in (link for link in LINKS if link.target.name in self._shown):
            source_names, target_names = self._names[link.source.name], self._names[link.target.name]
            is_shown = target_names.astype(bool)
            for numbers in pieces(self._shown.get(link.source.name, []), NODES_AT_ONCE):
                edges = link.leaving(self._snapshot, numbers)
                edges = edges.where(is_shown[edges.targets])
                ends = source_names[numbers[edges.sources]].tolist(), target_names[edges.targets].tolist()
                ends = ends[::-1] if link.is_inward else ends
                yield EdgeBatch(link.type, *ends, {name: values.tolist() for name, values in edges.properties.items()})
        for chain in self._chains if STORY.name in self._shown else ():
            for kind, source, target, properties in chain_edges(chain):
                yield EdgeBatch(kind, [":".join(source)], [":".join(target)], _as_columns(properties))

    def nodes(self) -> Iterator[tuple[str, Attributes]]:
        for kind, names, columns in self.node_batches():
            for name, *values in zip(names, *columns.values()):
                yield name, {"kind": kind, **{key: value for key, value in zip(columns, values) if value is not None}}

    def edges(self) -> Iterator[tuple[str, str, Attributes]]:
        for kind, sources, targets, columns in self.edge_batches():
            for source, target, *values in zip(sources, targets, *columns.values()):
                yield source, target, {"kind": kind, **dict(zip(columns, values))}

    def _around(self, stories: np.ndarray) -> dict[str, np.ndarray]:
        """The stories, and for each other label the nodes that the first link to it reaches."""
        shown = {STORY.name: unique(stories)}
        for link in LINKS:
            if link.target.name not in shown:
                shown[link.target.name] = unique(link.leaving(self._snapshot, shown[link.source.name]).targets)
        return shown


def _distinct(label: str, ids: list[str]) -> list[str]:
    """Two words or names may be spelt alike, in different languages for instance. The second is then "Word:die#2"."""
    seen, names = Counter[str](), []
    for name in ids:
        seen[name] += 1
        names.append(f"{label}:{name}" if seen[name] == 1 else f"{label}:{name}#{seen[name]}")
    return names


def _as_columns(properties: Attributes) -> Columns:
    return {name: [value] for name, value in properties.items()}
