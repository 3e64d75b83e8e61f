"""The projection, or the part of it around some stories, in batches: for NetworkX and for exports."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from storygraph.model.arrays import pieces
from storygraph.model.sets import unique
from storygraph.store.chains import SavedChain
from storygraph.store.graph.chains import chain_edges, chain_properties
from storygraph.store.graph.links import LINKS, Link
from storygraph.store.graph.nodes import LABELS, STORY, Columns
from storygraph.store.snapshot import Snapshot

LABEL_NAMES = (*(label.name for label in LABELS), "Chain")
NODES_AT_ONCE = 5000  # read from the store
NODES_IN_BATCH, EDGES_IN_BATCH = 250, 2000  # few enough for a batch's text to stay in the processor's cache


class NodeBatch(NamedTuple):
    kind: str
    nodes: np.ndarray  # places in `View.names`, as are the ends of edges
    properties: Columns


class EdgeBatch(NamedTuple):
    kind: str
    sources: np.ndarray
    targets: np.ndarray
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
        self._places = {}  # by label, then by number: the node's place in `names`, or -1
        names: list[str] = []
        for label in LABELS:
            numbers = self._shown.get(label.name, np.empty(0, int))
            self._places[label.name] = np.full(snapshot.size(label.presence.numbering), -1)
            self._places[label.name][numbers] = len(names) + np.arange(len(numbers))
            names += _distinct(label.name, label.ids(snapshot, numbers))
        self._chain_places = dict(zip((chain["id"] for chain in self._chains), count(len(names))))
        self.names = np.array(names + [f"Chain:{name}" for name in self._chain_places], object)

    def __len__(self) -> int:
        return len(self.names)

    def node_batches(self) -> Iterator[NodeBatch]:
        for label in LABELS:
            for numbers in pieces(self._shown.get(label.name, []), NODES_AT_ONCE):
                groups = (group.of(self._snapshot, numbers) for group in label.properties)
                columns = {name: values for group in groups for name, values in group.items()}
                for start in range(0, len(numbers), NODES_IN_BATCH):
                    some = slice(start, start + NODES_IN_BATCH)
                    own = {name: values[some] for name, values in columns.items()}
                    yield NodeBatch(label.name, self._places[label.name][numbers[some]], own)
        for chain in self._chains:
            yield NodeBatch("Chain", self._place("Chain", chain["id"]), _as_columns(chain_properties(chain)))

    def edge_batches(self) -> Iterator[EdgeBatch]:
        """None is empty."""
        for link in LINKS:
            yield from self._link_batches(link)
        yield from self._chain_batches()

    def edge_samples(self) -> Iterator[EdgeBatch]:
        """A few batches that have every property of any edge."""
        for link in LINKS:
            yield from islice(self._link_batches(link), 1)
        yield from self._chain_batches()

    def _link_batches(self, link: Link) -> Iterator[EdgeBatch]:
        is_shown = link.source.name in self._shown and link.target.name in self._shown
        for numbers in pieces(self._shown[link.source.name], NODES_AT_ONCE) if is_shown else ():
            edges = link.leaving(self._snapshot, numbers)
            near = self._places[link.source.name][numbers[edges.sources]]
            far = self._places[link.target.name][edges.targets]
            sources, targets = (far, near) if link.is_inward else (near, far)
            for some in pieces(np.flatnonzero(far >= 0), EDGES_IN_BATCH):
                columns = {name: values[some].tolist() for name, values in edges.properties.items()}
                yield EdgeBatch(link.type, sources[some], targets[some], columns)

    def _chain_batches(self) -> Iterator[EdgeBatch]:
        for chain in self._chains if STORY.name in self._shown else ():
            for kind, source, target, properties in chain_edges(chain):
                yield EdgeBatch(kind, self._place(*source), self._place(*target), _as_columns(properties))

    def _place(self, label: str, name: str) -> np.ndarray:
        """Of a chain or one of its stories."""
        if label == "Chain":
            return np.array([self._chain_places[name]])
        return self._places[label][self._snapshot.numbers_of([name])]

    def _around(self, stories: np.ndarray) -> dict[str, np.ndarray]:
        """The stories, and for each other label the nodes that the first link to it reaches."""
        shown = {STORY.name: unique(stories)}
        for link in LINKS:
            if link.target.name not in shown:
                shown[link.target.name] = unique(link.leaving(self._snapshot, shown[link.source.name]).targets)
        return shown


def _distinct(label: str, ids: list[str]) -> list[str]:
    """Two words or names may be spelt alike, in different languages for instance. The second is then "Word:die#2"."""
    seen: dict[str, int] = {}
    names = []
    for name in ids:
        times = seen[name] = seen.get(name, 0) + 1
        names.append(f"{label}:{name}" if times == 1 else f"{label}:{name}#{times}")
    return names


def _as_columns(properties: dict[str, Any]) -> Columns:
    return {name: [value] for name, value in properties.items()}
