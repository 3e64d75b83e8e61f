"""A view of the graph as a NetworkX graph."""

import gc

import networkx as nx

from storygraph.store.graph.nodes import Columns
from storygraph.store.graph.view import View


def as_networkx(view: View) -> nx.MultiDiGraph:
    """Python's collector is paused meanwhile. It would search millions of new dicts again and again, for nothing."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _filled(view)
    finally:
        if was_collecting:
            gc.enable()


def _filled(view: View) -> nx.MultiDiGraph:
    graph = nx.MultiDiGraph()
    for kind, nodes, columns in view.node_batches():
        graph.add_nodes_from(zip(view.names[nodes].tolist(), _attributes(kind, len(nodes), columns)))
    # What `add_edge` does, in a third of its time: both ends share one dict of parallel edges, keyed from 0.
    successors, predecessors = graph._succ, graph._pred
    for kind, sources, targets, columns in view.edge_batches():
        ends = view.names[sources].tolist(), view.names[targets].tolist()
        for source, target, attributes in zip(*ends, _attributes(kind, len(sources), columns)):
            parallel = predecessors[target][source] = successors[source].setdefault(target, {})
            parallel[len(parallel)] = attributes
    return graph


def _attributes(kind: str, count: int, columns: Columns) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = [{"kind": kind} for _ in range(count)]
    for name, values in columns.items():
        for row, value in zip(rows, values):
            if value is not None:
                row[name] = value
    return rows
