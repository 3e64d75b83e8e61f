"""Brings Neo4j's graph in line with the projection, writing only what differs.

Each node carries a digest of its properties, and one for its outgoing relationships of each type. A digest is written
in the same transaction as what it describes, so the pass can stop anywhere and start again.
"""

import logging
import marshal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from hashlib import blake2b
from itertools import repeat
from typing import Any

import numpy as np

from storygraph.model.arrays import positions
from storygraph.store.graph import ENDS, Nodes, Projection, Relationships, chain_graph, keys_of, story_properties
from storygraph.store.neo4j_client import Lease, Statement
from storygraph.store.neo4j_commit import Changes, pages, story_pages
from storygraph.store.protocol import SavedChain
from storygraph.store.snapshot import Snapshot

log = logging.getLogger("storygraph")

Transaction = list[Statement]
DIGESTS = ["_properties", *(f"_{kind.lower()}" for kind in ENDS)]
NODES_AT_ONCE, RELATIONSHIPS_AT_ONCE, DIGESTS_AT_ONCE = 2000, 20_000, 50_000
THREADS = 2
WORTH_A_NOTICE = 200_000  # relationships


class Held:
    """What the graph holds now: our nodes' keys, in order, and their digests. A digest of 0 stands for nothing."""

    def __init__(self, lease: Lease) -> None:
        found, start = [], int(np.iinfo(np.int64).min)
        while not found or len(found[-1]) == DIGESTS_AT_ONCE:
            rows = lease.client.run("graph/digests", start=start, page=DIGESTS_AT_ONCE, names=DIGESTS)[0][0]
            found.append(np.array(rows, np.int64).reshape(-1, 2 + len(DIGESTS)))
            start = rows and rows[-1][0] + 1
        self.keys, self.is_story, *digests = np.concatenate(found).T
        self.digests = dict(zip(DIGESTS, digests))

    def digest(self, name: str, keys: np.ndarray) -> np.ndarray:
        return np.append(self.digests[name], 0)[positions(keys, self.keys)]


class Publisher:
    def __init__(self, lease: Lease) -> None:
        self.lease = lease

    def publish(self, changes: Changes, snapshot: Snapshot) -> None:
        """Nodes come first and go last, so that every relationship finds its ends."""
        self._write(_put_stories(changes))
        held = Held(self.lease)
        obsolete = (held.digests["_properties"] != 0) & (held.is_story == 0)
        relationships = [Relationships(kind, held.keys[:0], held.keys[:0]) for kind in ENDS]
        if "corpus.keys" in snapshot.header.columns and snapshot.header.totals.stories:
            projection = Projection(snapshot)
            for nodes in projection.nodes():
                self._write(_put_nodes(nodes, held))
                obsolete &= ~np.isin(held.keys, nodes.keys)
            relationships = list(projection.relationships())
        rewrites = [Rewrite(batch, held) for batch in relationships]
        if (total := sum(int(rewrite.sizes.sum()) for rewrite in rewrites)) >= WORTH_A_NOTICE:
            log.info(f"The results are saved. Writing {total:,} relationships for the Neo4j Browser.")
        for rewrite in rewrites:
            self._write(rewrite.transactions())
        removed = keys_of("Story", (name for name, story in changes.items() if story is None))
        doomed = pages([*held.keys[obsolete].tolist(), *removed.tolist()], repeat(1), NODES_AT_ONCE)
        self._write([("graph/delete_nodes", {"keys": keys})] for keys in doomed)

    def publish_chain(self, name: str, chain: SavedChain | None) -> None:
        key = int(keys_of("Chain", [name])[0])
        statements: Transaction = [("graph/unlink_chain", {"key": key})]
        if chain is None:
            statements.append(("graph/delete_nodes", {"keys": [key]}))
        else:
            node, steps, links = chain_graph(chain)
            rows = [
                {
                    "type": batch.type,
                    "source": source,
                    "target": target,
                    "properties": dict(zip(batch.properties, rest)),
                }
                for batch in (steps, links)
                for source, target, *rest in batch.rows()
            ]
            statements.append(("graph/put_chain", {"key": key, "properties": next(node.rows()), "rows": rows}))
        self.lease.write(*statements)

    def _write(self, transactions: Iterable[Transaction]) -> None:
        """A few at a time, so that the server is kept busy while the next ones are made."""
        running: deque[Future] = deque()
        with ThreadPoolExecutor(THREADS) as pool:
            for transaction in transactions:
                if len(running) > THREADS:
                    running.popleft().result()
                running.append(pool.submit(self.lease.write, *transaction))
        for future in running:
            future.result()


class Rewrite:
    """The nodes whose outgoing relationships of one type differ from the graph's, with what they should be."""

    def __init__(self, batch: Relationships, held: Held) -> None:
        self.type, self.name = batch.type, f"_{batch.type.lower()}"
        order = np.argsort(batch.sources, kind="stable")
        self.columns = {name: values[order] for name, values in {"targets": batch.targets, **batch.properties}.items()}
        sources = np.union1d(batch.sources, held.keys[held.digests[self.name] != 0])
        starts, ends = (np.searchsorted(batch.sources[order], sources, side) for side in ("left", "right"))
        totals = np.append(np.uint64(0), np.cumsum(_mixed(self.columns.values()), dtype=np.uint64))
        new, old = (totals[ends] - totals[starts]).view(np.int64), held.digest(self.name, sources)
        # In the projection's order, which keeps neighbours in the graph near each other on the server's pages.
        differing = np.flatnonzero(new != old)
        differing = differing[np.argsort(np.append(order, 0)[starts[differing]])]
        self.nodes = np.column_stack([sources, starts, ends, new, old])[differing]
        self.sizes = (ends - starts)[differing]
        # How many relationships a node has now is unknown, and it may be about to lose them all.
        self.room = np.maximum(self.sizes, np.where(old[differing], 100 if self.type == "CONTAINS" else 5, 0))

    def transactions(self) -> Iterator[Transaction]:
        query = f"graph/link{self.name}" if len(self.columns) > 1 else "graph/link"
        for page in pages(self.nodes.tolist(), (self.room + 1).tolist(), RELATIONSHIPS_AT_ONCE):
            rows = [
                {"source": key, "digest": new or None}
                | {name: values[start:end].tolist() for name, values in self.columns.items()}
                for key, start, end, new, _ in page
            ]
            yield [
                ("graph/unlink", {"type": self.type, "keys": [key for key, *_, old in page if old]}),
                (query, {"type": self.type, "digest": self.name, "rows": rows}),
            ]


def _put_stories(changes: Changes) -> Iterator[Transaction]:
    for page in story_pages(changes):
        stories = [story for _, story in page if story]
        keys = keys_of("Story", (story.id for story in stories)).tolist()
        urls = keys_of("url", (story.url or "" for story in stories)).tolist()
        rows = [
            story_properties(story) | {"_key": key, "_url": url if story.url else None}
            for story, key, url in zip(stories, keys, urls)
        ]
        yield [("graph/put_stories", {"rows": rows})]


def _put_nodes(nodes: Nodes, held: Held) -> Iterator[Transaction]:
    encoded = [_encoded(values) for values in zip(*nodes.properties.values())]
    digests = np.frombuffer(b"".join([blake2b(row, digest_size=8).digest() for row in encoded]), "<i8")
    differs, exists = digests != held.digest("_properties", nodes.keys), np.isin(nodes.keys, held.keys)
    columns = {**nodes.properties, "_key": nodes.keys.tolist(), "_properties": digests.tolist()}
    for query, chosen in (("graph/create_nodes", ~exists), ("graph/update_nodes", exists & differs)):
        at = np.flatnonzero(chosen).tolist()
        for page in pages(at, (1 + len(encoded[row]) // 1000 for row in at), NODES_AT_ONCE):
            rows = [{name: values[row] for name, values in columns.items()} for row in page]
            yield [(query, {"label": nodes.label, "rows": rows})]


def _encoded(values: tuple[Any, ...]) -> bytes:
    # Version 2 is the last whose bytes depend only on the values. Nothing ever loads them.
    return marshal.dumps([str(value) if isinstance(value, datetime) else value for value in values], 2)


def _mixed(columns: Iterable[np.ndarray]) -> np.ndarray:
    """A 64-bit hash of each row, by SplitMix64's finaliser."""
    mixed: Any = np.uint64(0)
    for column in columns:
        mixed = mixed + (column if column.itemsize == 8 else column.astype(np.int64)).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed
