"""The projection as a NetworkX graph."""

from collections.abc import Iterable

import networkx as nx

from storygraph.store.graph import ENDS, LABELS, Projection, chain_graph, story_properties
from storygraph.store.protocol import SavedChain


def as_networkx(projection: Projection, chains: Iterable[SavedChain], labels: set[str]) -> nx.MultiDiGraph:
    """Nodes are named like "Story:42" and "Word:earthquake". `kind` is a node's label, or an edge's type."""
    node_batches = [projection.nodes(label) for label in LABELS if label in labels and label != "Chain"]
    relationship_batches = [projection.relationships(kind) for kind, ends in ENDS.items() if labels.issuperset(ends)]
    for node, steps, links in map(chain_graph, chains if "Chain" in labels else ()):
        node_batches.append(node)
        relationship_batches += [steps, links]
    graph, names = nx.MultiDiGraph(), {}
    for nodes in node_batches:
        stories = projection.store.stories(nodes.properties["id"]) if nodes.label == "Story" else {}
        for key, row in zip(nodes.keys.tolist(), nodes.rows()):
            names[key] = f"{nodes.label}:{row['text' if nodes.label == 'Word' else 'id']}"
            row = story_properties(stories[row["id"]]) | row if stories else row
            graph.add_node(names[key], kind=nodes.label, **{k: value for k, value in row.items() if value is not None})
    for batch in relationship_batches:
        for source, target, *values in batch.rows():
            if source in names and target in names:
                graph.add_edge(names[source], names[target], kind=batch.type, **dict(zip(batch.properties, values)))
    return graph
