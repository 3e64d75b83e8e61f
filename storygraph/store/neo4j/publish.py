"""Brings Neo4j's nodes and relationships in line with the rows that a write touched, in small transactions.

All nodes are written before any relationship, so the order among them, and any cycle, does not matter. Every
transaction can be run again, so publishing may stop anywhere and start over.
"""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import compress

import numpy as np

from storygraph.model.arrays import pieces
from storygraph.model.sets import difference, unique
from storygraph.store.graph.bearing import borne_on
from storygraph.store.graph.chains import chain_edges, chain_properties
from storygraph.store.graph.links import LINKS, Edges, Link
from storygraph.store.graph.nodes import LABELS, LEFT_OUT_WHEN_LEAN, STORY, Columns, Label
from storygraph.store.layout import events
from storygraph.store.layout.stories import CHAIN, CHAIN_ID, id_keys
from storygraph.store.neo4j.commit import Touched
from storygraph.store.neo4j.lease import Lease, Statement, batched
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Table

log = logging.getLogger("storygraph")

Transaction = list[Statement]
TIMES = ("published", "start", "end")
NODES_READ_AT_ONCE, KEYS_AT_ONCE = 5000, 50_000
BYTES_AT_ONCE = 2 * 2**20  # of properties in a transaction
NODE_BYTES, ITEM_BYTES = 500, {"text": 1, "terms": 20}  # an allowance for a node, and for each item of its long values
LINKS_AT_ONCE, DELETIONS_AT_ONCE = 20_000, 5000
THREADS = 2  # fewer than the lease has seats
WORTH_A_NOTICE = 2000  # stories


class Publisher:
    def __init__(self, lease: Lease, snapshot: Snapshot, touched: Touched | None) -> None:
        """With `touched` as None, the whole graph is written, and any other node of ours deleted."""
        self.lease, self.snapshot, self.touched = lease, snapshot, touched
        self.labels = [label for label in LABELS if not (snapshot.header.lean and label in LEFT_OUT_WHEN_LEAN)]

    def publish(self) -> None:
        if len(self._changed(STORY, [STORY.presence, events.EVENT])) >= WORTH_A_NOTICE:
            log.info("The results are saved. Writing their graph for the Neo4j Browser takes a little longer.")
        self._delete(self._obsolete())  # first, which makes room on a server with a size limit
        self._write(transaction for label in self.labels for transaction in self._nodes(label))
        links = [link for link in LINKS if link.source in self.labels and link.target in self.labels]
        self._write(transaction for link in links for transaction in self._links(link))
        for number in range(self.snapshot.size("chain")) if self.touched is None else self.touched.get(CHAIN.name, ()):
            self._chain(int(number))

    def _changed(self, label: Label, tables: Sequence[Table], present: bool = True) -> np.ndarray:
        """The label's numbers with a touched row in one of these tables: those that have a node, or lost it."""
        if self.touched is None:
            return label.present(self.snapshot)
        parts = [np.empty(0, np.int32)]
        for table in tables:
            numbers = self.touched.get(table.name, parts[0])
            parts.append(borne_on(self.snapshot, numbers, table.numbering, label.presence.numbering))
        numbers = unique(np.concatenate(parts))
        return numbers[(self.snapshot[label.presence][numbers] > 0) == present]

    @cached_property
    def _counts(self) -> dict[str, int]:
        """By label and type, other people's included, before we write. Where there is none, none is replaced."""
        patterns = {name: f"(:{name})" for name in (*(label.name for label in LABELS), "_Removed")}
        patterns |= {link.type: f"()-[:{link.type}]->()" for link in LINKS}
        counts = ", ".join(f"{name}: COUNT {{ {pattern} }}" for name, pattern in patterns.items())
        return self.lease.client.run("graph/counts", {"counts": counts})[0][0]

    def _obsolete(self) -> np.ndarray:
        snapshot = self.snapshot
        if self.touched is not None:
            gone = [label.keys(snapshot, self._changed(label, [label.presence], False)) for label in self.labels]
            return np.concatenate(gone)
        held: list[list[int]] = []
        while not held or len(held[-1]) == KEYS_AT_ONCE:
            start = held[-1][-1] + 1 if held else -(2**63)
            held.append(self.lease.client.run("graph/keys", start=start, most=KEYS_AT_ONCE)[0][0])
        wanted = [label.keys(snapshot, label.present(snapshot)) for label in self.labels]
        wanted.append(id_keys(snapshot[CHAIN_ID].get(range(snapshot.size("chain"))), "Chain").view("i8"))
        return difference(np.array([key for keys in held for key in keys], np.int64), np.concatenate(wanted))

    def _delete(self, keys: np.ndarray) -> None:
        for some in pieces(keys.tolist(), DELETIONS_AT_ONCE):
            self.lease.repeat("graph/strip_nodes", keys=some, most=LINKS_AT_ONCE)
            self.lease.write(Statement("graph/delete_nodes", {"keys": some}))

    def _nodes(self, label: Label) -> Iterator[Transaction]:
        """Nodes with the same groups of properties to write go together."""
        changed = [self._changed(label, group.tables) for group in label.properties]
        numbers = unique(np.concatenate(changed))
        mixes, mix = np.unique([np.isin(numbers, some) for some in changed], axis=1, return_inverse=True)
        for place, is_stale in enumerate(mixes.T):
            groups = list(compress(label.properties, is_stale))
            are_new = not (self._counts[label.name] or self._counts["_Removed"])
            for some in pieces(numbers[mix.ravel() == place], NODES_READ_AT_ONCE):
                columns = {name: values for group in groups for name, values in group.of(self.snapshot, some).items()}
                yield from _putting(label, label.keys(self.snapshot, some).tolist(), columns, are_new)

    def _links(self, link: Link) -> Iterator[Transaction]:
        for numbers in pieces(self._changed(link.source, link.tables), NODES_READ_AT_ONCE):
            edges, keys = link.leaving(self.snapshot, numbers), link.source.keys(self.snapshot, numbers)
            are_new = not self._counts[link.type]
            degrees = np.bincount(edges.sources, minlength=len(numbers))
            for places in batched(range(len(numbers)), degrees.tolist(), LINKS_AT_ONCE):
                own = edges.where((edges.sources >= places[0]) & (edges.sources <= places[-1]))
                sources = keys[places].tolist()
                unlink = Statement("graph/unlink", {"keys": sources}, _shape(link), "again" if are_new else None)
                if len(own.targets):
                    yield [unlink, self._linking(link, sources, places[0], own)]
                elif not are_new:
                    yield [unlink]

    def _linking(self, link: Link, sources: list[int], first: int, edges: Edges) -> Statement:
        targets, to = np.unique(edges.targets, return_inverse=True)
        ends = {"sources": sources, "targets": link.target.keys(self.snapshot, targets).tolist()}
        columns = {"from": edges.sources - first, "to": to, **edges.properties}
        shape = _shape(link) | {"properties": "".join(f", {name}: ${name}[i]" for name in edges.properties)}
        return Statement("graph/link", ends | {name: values.tolist() for name, values in columns.items()}, shape)

    def _chain(self, number: int) -> None:
        """A chain that is saved again has a higher number, and so is written after its former self is deleted."""
        keys = id_keys(self.snapshot[CHAIN_ID].get([number]), "Chain").view("i8").tolist()
        change = Statement("graph/delete_nodes", {"keys": keys})
        if chain := self.snapshot[CHAIN].one(number):
            rows = [
                {"type": kind, "source": _key(*source), "target": _key(*target), "properties": properties}
                for kind, source, target, properties in chain_edges(chain)
            ]
            change = Statement("graph/put_chain", {"key": keys[0], "properties": chain_properties(chain), "rows": rows})
        self.lease.write(Statement("graph/unlink_chain", {"key": keys[0]}), change)

    def _write(self, transactions: Iterable[Transaction]) -> None:
        """In the background, so that the server is kept busy while the next ones are made."""
        running: deque[Future] = deque()
        with ThreadPoolExecutor(THREADS) as pool:
            for transaction in transactions:
                if len(running) > THREADS:
                    running.popleft().result()
                running.append(pool.submit(self.lease.write, *transaction))
            for future in running:
                future.result()


def _putting(label: Label, keys: list[int], columns: Columns, are_new: bool) -> Iterator[Transaction]:
    """Times travel as text, which is far quicker to send."""
    values = (f"{name}: datetime(${name}[i])" if name in TIMES else f"{name}: ${name}[i]" for name in columns)
    shape = {"label": label.name, "properties": ", ".join(values)}
    times = {name: [time and time.isoformat() for time in columns[name]] for name in TIMES if name in columns}
    sizes = np.full(len(keys), NODE_BYTES)
    for name in ITEM_BYTES.keys() & columns.keys():
        sizes += [ITEM_BYTES[name] * len(value or ()) for value in columns[name]]
    for places in batched(range(len(keys)), sizes.tolist(), BYTES_AT_ONCE):
        some = {name: values[places[0] : places[-1] + 1] for name, values in (columns | times | {"keys": keys}).items()}
        put = Statement("graph/put_nodes", some, shape)
        yield [put._replace(query="graph/create_nodes", only="first"), put._replace(only="again")] if are_new else [put]


def _shape(link: Link) -> dict[str, str]:
    near, far = ("<-", "-") if link.is_inward else ("-", "->")
    return {"near": near, "type": link.type, "far": far}


def _key(label: str, name: str) -> int:
    return int(id_keys([name], label).view("i8")[0])
