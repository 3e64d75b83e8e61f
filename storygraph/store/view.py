"""The projection one node and one edge at a time, for NetworkX and for exports."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from storygraph.store.graph import ENDS, LABELS, Projection, chain_graph, story_properties
from storygraph.store.protocol import SavedChain

Attributes = dict[str, Any]


class View:
    """Nodes are named like "Story:42" and "Word:earthquake". `kind` is a node's label, or an edge's type.

    Use it inside the `reading` block that it was made in.
    """

    def __init__(self, projection: Projection, chains: Iterable[SavedChain], labels: set[str]) -> None:
        self._projection, self._labels = projection, labels
        self._chains = [chain_graph(saved) for saved in chains if "Chain" in labels]
        self._nodes = [projection.nodes(label) for label in LABELS if label in labels - {"Chain"}]
        self._nodes += [node for node, _, _ in self._chains]
        self._names = {
            key: f"{nodes.label}:{name}"
            for nodes in self._nodes
            for key, name in zip(nodes.keys.tolist(), nodes.properties["text" if nodes.label == "Word" else "id"])
        }

    def __len__(self) -> int:
        return len(self._names)

    def nodes(self) -> Iterator[tuple[str, Attributes]]:
        for nodes in self._nodes:
            stories = self._projection.store.stories(nodes.properties["id"]) if nodes.label == "Story" else {}
            for key, row in zip(nodes.keys.tolist(), nodes.rows()):
                row = story_properties(stories[row["id"]]) | row if stories else row
                known = {name: value for name, value in row.items() if value is not None}
                yield self._names[key], {"kind": nodes.label, **known}

    def edges(self) -> Iterator[tuple[str, str, Attributes]]:
        names, kinds = self._names, [kind for kind, ends in ENDS.items() if self._labels.issuperset(ends)]
        for batch in chain(map(self._projection.relationships, kinds), *(parts[1:] for parts in self._chains)):
            for source, target, *values in batch.rows():
                if source in names and target in names:
                    yield names[source], names[target], {"kind": batch.type, **dict(zip(batch.properties, values))}
