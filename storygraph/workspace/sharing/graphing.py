"""The store as a graph: in NetworkX, and how much of it Neo4j shows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from storygraph.errors import UsageError
from storygraph.store.chains import SavedChain, saved_chain, saved_chains
from storygraph.store.graph.view import LABEL_NAMES, View
from storygraph.store.layout.events import MEMBERS
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.naming import known_event, listed, locate
from storygraph.workspace.session import Session

if TYPE_CHECKING:
    import networkx as nx


def graph(
    snapshot: Snapshot,
    *,
    event: str | None = None,
    chain: str | None = None,
    stories: Iterable[str] | None = None,
    labels: Iterable[str] | None = None,
) -> "nx.MultiDiGraph":
    """The whole graph, or the part around an event, a saved chain or some stories.

    A part holds its stories, the other nodes that they touch, and the chains that lie within it. `labels`, such as
    ["Story", "Event"], leaves out every other kind of node.
    Nodes are named like "Story:42" and "Word:earthquake". `kind` is a node's label, or an edge's type.
    """
    from storygraph.workspace.sharing.networks import as_networkx  # NetworkX is slow to import

    snapshot.require_stories()
    names = listed(stories) + (_steps(saved_chain(snapshot, chain)) if chain is not None else [])
    numbers = [n if n >= 0 else locate(snapshot, name) for n, name in zip(snapshot.numbers_of(names).tolist(), names)]
    if event is not None:
        numbers += snapshot[MEMBERS].one(known_event(snapshot, event)).tolist()
    is_whole = event is None and chain is None and stories is None
    return as_networkx(view(snapshot, None if is_whole else np.array(numbers, np.int64), labels))


def view(snapshot: Snapshot, stories: np.ndarray | None, labels: Iterable[str] | None) -> View:
    """The graph around these stories, or all of it, as streams of nodes and edges."""
    wanted = set(LABEL_NAMES if labels is None else " ".join(listed(labels)).replace(",", " ").title().split())
    if unknown := wanted.difference(LABEL_NAMES):
        raise UsageError(f"No node has the label {min(unknown)!r}. The labels are {', '.join(LABEL_NAMES)}.")
    chains = saved_chains(snapshot)
    if stories is not None:
        chains = [saved for saved in chains if np.isin(snapshot.numbers_of(_steps(saved)), stories).all()]
    return View(snapshot, stories, chains, wanted)


def publish(session: Session, *, lean: bool | None = None) -> bool:
    """Finish Neo4j's graph, if a write left it unfinished, and say whether it is lean.

    A lean graph has no Word or Concept nodes, and so about a tenth of the relationships. The store remembers it.
    """
    if not session.store.shows_graph:
        raise UsageError(f"{session.store.address} is an embedded store, and only Neo4j keeps a graph to publish.")
    with session.writing() as snapshot:
        if lean is not None:
            snapshot.header = replace(snapshot.header, lean=lean)
        return snapshot.header.lean


def _steps(chain: SavedChain) -> list[str]:
    return [step["id"] for step in chain["stories"]]
