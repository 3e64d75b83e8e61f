"""The whole store elsewhere: as a NetworkX graph, or copied into another store."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from storygraph.errors import NotFound, StoreError, UsageError
from storygraph.model.header import Header
from storygraph.model.progress import Progress, silent
from storygraph.store import open_store
from storygraph.store.protocol import SavedChain, Store
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session, listed

if TYPE_CHECKING:
    import networkx as nx

    from storygraph.store.view import View

CHUNKS_AT_ONCE, STORIES_AT_ONCE = 32, 5000


@dataclass(frozen=True)
class Copied:
    target: str
    stories: int
    chains: int
    already_there: bool  # the target held exactly this before


class Graphing(Session):
    def graph(
        self,
        *,
        event: str | None = None,
        chain: str | None = None,
        stories: Iterable[str] | None = None,
        labels: Iterable[str] | None = None,
    ) -> "nx.MultiDiGraph":
        """The whole graph, or the part around an event, a saved chain or some stories.

        A part holds its stories, the words, events, topics and concepts that they touch, and the chains that lie
        within it. `labels`, such as ["Story", "Event"], leaves out every other kind of node.
        Nodes are named like "Story:42" and "Word:earthquake". `kind` is a node's label, or an edge's type.
        """
        import networkx as nx

        graph = nx.MultiDiGraph()
        with self.reading():
            view = self.view(event=event, chain=chain, stories=stories, labels=labels)
            graph.add_nodes_from(view.nodes())
            graph.add_edges_from(view.edges())
        return graph

    def view(
        self,
        *,
        event: str | None = None,
        chain: str | None = None,
        stories: Iterable[str] | None = None,
        labels: Iterable[str] | None = None,
    ) -> "View":
        """What `graph` would hold, as streams of nodes and edges. Call it and use it inside a `reading` block."""
        from storygraph.store.graph import LABELS, Projection
        from storygraph.store.view import View

        wanted = {label.capitalize() for label in listed(LABELS if labels is None else labels)}
        if unknown := wanted.difference(LABELS):
            raise UsageError(f"No node has the label {min(unknown)!r}. The labels are {', '.join(LABELS)}.")
        with self.reading() as snapshot:
            if event is None and chain is None and stories is None:
                return View(Projection(snapshot), self.store.chains(), wanted)
            corpus = snapshot.corpus
            rows = {corpus.row_of[name] if name in corpus.row_of else self.locate(name) for name in listed(stories)}
            if event is not None:
                rows.update(self.event_rows(self.known_event(event)).tolist())
            if chain is not None:
                rows.update(corpus.row_of[name] for name in _steps(self.saved_chain(chain)) if name in corpus.row_of)
            ids = {corpus.ids[row] for row in rows}
            within = [saved for saved in self.store.chains() if ids.issuperset(_steps(saved))]
            return View(Projection(snapshot, list(rows)), within, wanted)

    def copy(self, target: str | os.PathLike[str], *, progress: Progress = silent) -> Copied:
        """Copy stories, analysis and chains into an empty store of either kind.

        A Neo4j target takes TARGET_NEO4J_USERNAME, TARGET_NEO4J_PASSWORD and TARGET_NEO4J_DATABASE where they are set.
        """
        with self.reading() as snapshot, closing(_open_target(target)) as other:
            ids, chains = snapshot.corpus.ids, self.store.chains()
            with other.writing():
                is_empty = other.header() == Header() and not other.chains()
                if is_empty:
                    _transfer(snapshot, other, progress)
                elif not _holds_the_same(snapshot, other):
                    raise StoreError(
                        f"{other.address} is not empty, and was left as it is. Copy into a new store, or add the "
                        "stories to this one with `storygraph export` and `storygraph ingest`."
                    )
            return Copied(other.address, len(ids), len(chains), not is_empty)

    def saved_chain(self, name: str) -> SavedChain:
        """A saved chain, as the JSON object that `connect --json` prints."""
        for chain in self.store.chains():
            if chain["id"].lower() == name.lower():
                return chain
        raise NotFound(f"There is no saved chain {name!r}. List them with `storygraph chains`.")


def _steps(chain: SavedChain) -> list[str]:
    return [step["id"] for step in chain["stories"]]


def _open_target(address: str | os.PathLike[str]) -> Store:
    if not os.fspath(address):
        raise UsageError("Name the store to copy into: a file, or a Neo4j address.")
    if "://" not in os.fspath(address):
        return open_store(address)
    from storygraph.store.neo4j.store import Neo4jStore

    own = {name.removeprefix("TARGET_"): value for name, value in os.environ.items() if name.startswith("TARGET_")}
    return Neo4jStore(os.fspath(address), {**os.environ, **own})


def _pieces(names: list[str], size: int) -> list[list[str]]:
    return [names[start : start + size] for start in range(0, len(names), size)]


def _transfer(snapshot: Snapshot, target: Store, progress: Progress) -> None:
    source, ids = snapshot.store, snapshot.corpus.ids
    for keys in _pieces(sorted(snapshot.header.chunk_keys()), CHUNKS_AT_ONCE):
        target.put_chunks(dict(zip(keys, source.chunks(keys))))
    for number, piece in enumerate(_pieces(ids, STORIES_AT_ONCE)):
        target.put_stories(list(source.stories(piece).values()))
        progress("Copying stories", number * STORIES_AT_ONCE + len(piece), len(ids))
    for chain in source.chains():
        target.put_chain(chain)
    target.put_header(snapshot.header)


def _holds_the_same(snapshot: Snapshot, target: Store) -> bool:
    """True when a copy is run again, which is how an interrupted one finishes writing Neo4j's graph."""
    source, pieces = snapshot.store, _pieces(snapshot.corpus.ids, STORIES_AT_ONCE)
    return (target.header(), target.chains()) == (snapshot.header, source.chains()) and all(
        target.stories(piece) == source.stories(piece) for piece in pieces
    )
