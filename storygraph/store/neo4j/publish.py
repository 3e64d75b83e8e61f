"""Brings the graph in Neo4j in line with the projection, in small transactions, writing only what differs."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from storygraph.model.arrays import offsets, spans
from storygraph.store.graph import ENDS, Projection, chain_graph, keys_of, story_properties
from storygraph.store.neo4j.client import Lease, Statement
from storygraph.store.neo4j.commit import Changes, pages, story_pages
from storygraph.store.neo4j.diff import LINK_DIGESTS, PROPERTIES, Difference, Held, iso
from storygraph.store.protocol import SavedChain
from storygraph.store.snapshot import Snapshot

log = logging.getLogger("storygraph")

Transaction = list[Statement]
TARGETS_FIRST = ("Word", "Topic", "Event", "Concept", "Story")  # an event's first story has its node from `ingest`
# A transaction's work is counted in relationships, and a node or BYTES_PER_UNIT of its properties as a few of them.
WORK_AT_ONCE, NODE_WORK, BYTES_PER_UNIT = 5000, 3, 200
DELETIONS_AT_ONCE, KEYS_AT_ONCE = 250, 20_000
THREADS = 3  # fewer than the lease has seats
WORTH_A_NOTICE = 200_000  # work that takes some seconds


class Publisher:
    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self._element_ids: dict[int, str] = {}  # by key
        self._has_warned = False

    def publish(self, changes: Changes, snapshot: Snapshot) -> None:
        self._write(_put_stories(changes), THREADS)
        held = Held(self.lease.client)
        obsolete = (held.digests[PROPERTIES] != 0) & (held.is_story == 0)
        if snapshot.header.totals.stories:
            projection = Projection(snapshot)
            with ThreadPoolExecutor(1) as ahead:  # works out the next label while the server writes this one
                for difference in ahead.map(lambda label: Difference(projection, label, held), TARGETS_FIRST):
                    self._put(difference)
                    obsolete &= ~np.isin(held.keys, difference.keys)
        removed = keys_of("Story", (name for name, story in changes.items() if story is None))
        self._delete([*removed.tolist(), *held.keys[obsolete].tolist()])

    def publish_chain(self, name: str, chain: SavedChain | None) -> None:
        key = int(keys_of("Chain", [name])[0])
        change: Statement = "graph/delete_nodes", {"keys": [key]}
        if chain:
            node, steps, links = chain_graph(chain)
            rows = [
                {"type": batch.type, "source": start, "target": end, "properties": dict(zip(batch.properties, values))}
                for batch in (steps, links)
                for start, end, *values in batch.rows()
            ]
            change = "graph/put_chain", {"key": key, "properties": next(node.rows()), "rows": rows}
        self.lease.write(("graph/unlink_chain", {"key": key}), change)

    def _put(self, difference: Difference) -> None:
        work = NODE_WORK + difference.bytes // BYTES_PER_UNIT
        for links in difference.links:
            work += links.sizes * (1 + links.replaces)  # about as many go as come
        waves = difference.waves()
        if not self._has_warned and sum(work[wave].sum() for wave in waves) >= WORTH_A_NOTICE:
            log.info("The results are saved. Writing their graph for the Neo4j Browser takes a little longer.")
            self._has_warned = True
        for wave in waves:
            for links in difference.links:
                self._look_up(np.unique(links.targets[spans(links.ends[wave], links.sizes[wave])]).tolist())
            batches = np.split(wave, np.flatnonzero(np.diff(np.cumsum(work[wave]) // WORK_AT_ONCE)) + 1)
            # Deleting a relationship locks its neighbours, so two transactions that do would deadlock.
            deletes = any(links.replaces[wave].any() for links in difference.links)
            self._write((self._transaction(difference, batch) for batch in batches), 1 if deletes else THREADS)

    def _transaction(self, difference: Difference, batch: np.ndarray) -> Transaction:
        rows: list[dict[str, Any]] = [{"key": key, "properties": {}} for key in difference.keys[batch].tolist()]
        for row, at, digest in zip(rows, batch.tolist(), difference.digests[batch].tolist()):
            if difference.differs[at]:
                row["properties"] = {name: values[at] for name, values in difference.properties.items()}
                row["properties"][PROPERTIES] = digest
        stale: dict[int, list[str]] = {}
        for links in difference.links:
            changed = np.flatnonzero(links.differs[batch])
            sources = batch[changed]
            entries = spans(links.ends[sources], links.sizes[sources])
            columns = {name: values[entries].tolist() for name, values in links.properties.items()}
            columns[links.type] = list(map(self._element_ids.get, links.targets[entries].tolist()))
            bounds = pairwise(offsets(links.sizes[sources]).tolist())
            for at, digest, (start, end) in zip(changed.tolist(), links.digests[sources].tolist(), bounds):
                rows[at]["properties"][links.digest_name] = digest or None
                for name, values in columns.items():
                    rows[at][name] = values[start:end]
            for key in difference.keys[batch[links.replaces[batch]]].tolist():
                stale.setdefault(key, []).append(links.type)
        plain_types = [links.type for links in difference.links if not links.properties]
        put = "graph/put_nodes", {"label": difference.label, "plain_types": plain_types, "rows": rows}
        return [_unlink(stale), put] if stale else [put]

    def _look_up(self, keys: list[int]) -> None:
        for batch in pages((key for key in keys if key not in self._element_ids), repeat(1), KEYS_AT_ONCE):
            self._element_ids.update(self.lease.client.run("graph/element_ids", keys=batch)[0][0])

    def _delete(self, keys: list[int]) -> None:
        """All lose their relationships before any goes, so a node that is wanted again is never missing one unseen."""
        batches = list(pages(keys, repeat(1), DELETIONS_AT_ONCE))
        forgotten = dict.fromkeys(LINK_DIGESTS.values())
        self._write(
            [
                _unlink(dict.fromkeys(batch, tuple(ENDS))),
                ("graph/forget_digests", {"keys": batch, "digests": forgotten}),
            ]
            for batch in batches
        )
        self._write([("graph/delete_nodes", {"keys": batch})] for batch in batches)

    def _write(self, transactions: Iterable[Transaction], threads: int = 1) -> None:
        """In the background, so that the server is kept busy while the next ones are made."""
        running: deque[Future] = deque()

        def finish(keep: int) -> None:
            while len(running) > keep:
                for (element_ids,) in running.popleft().result():
                    self._element_ids.update(element_ids)

        with ThreadPoolExecutor(threads) as pool:
            for transaction in transactions:
                finish(keep=threads)
                running.append(pool.submit(self.lease.write, *transaction))
            finish(keep=0)


def _unlink(types: Mapping[int, Sequence[str]]) -> Statement:
    return "graph/unlink", {"rows": [{"key": key, "types": kinds} for key, kinds in types.items()]}


def _put_stories(changes: Changes) -> Iterator[Transaction]:
    for page in story_pages(changes):
        stories = [story for _, story in page if story]
        keys = keys_of("Story", (story.id for story in stories)).tolist()
        urls = keys_of("url", (story.url or "" for story in stories)).tolist()
        rows = [
            story_properties(story)
            | {"published": iso(story.published), "_key": key, "_url": url if story.url else None}
            for story, key, url in zip(stories, keys, urls)
        ]
        yield [("graph/put_stories", {"rows": rows})]
