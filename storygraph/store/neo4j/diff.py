"""What differs between the projection and the graph in Neo4j.

Each node carries a digest of its properties, and one for its outgoing relationships of each type. A digest is written
in the same transaction as what it describes, so publishing can stop anywhere and start again. 0 stands for nothing.
"""

import marshal
from collections.abc import Iterable
from datetime import datetime
from hashlib import blake2b
from typing import Any

import numpy as np

from storygraph.model.arrays import offsets, positions
from storygraph.store.graph import ENDS, Projection, Relationships
from storygraph.store.neo4j.client import Client

PROPERTIES = "_properties"
LINK_DIGESTS = {kind: f"_{kind.lower()}" for kind in ENDS}
TIMES = ("start", "end")
DIGESTS_AT_ONCE = 50_000


class Held:
    """The keys and digests of our nodes, as they are in the graph."""

    def __init__(self, client: Client) -> None:
        names = [PROPERTIES, *LINK_DIGESTS.values()]
        found: list[np.ndarray] = []
        while not found or len(found[-1]) == DIGESTS_AT_ONCE:
            start = int(found[-1][-1, 0]) + 1 if found else -(2**63)
            rows = client.run("graph/digests", start=start, page=DIGESTS_AT_ONCE, names=names)[0][0]
            found.append(np.array(rows, np.int64).reshape(-1, 2 + len(names)))
        self.keys, self.is_story, *digests = np.concatenate(found).T
        self.digests = dict(zip(names, digests))

    def of(self, keys: np.ndarray) -> dict[str, np.ndarray]:
        at = positions(keys, self.keys)
        return {name: np.append(digests, 0)[at] for name, digests in self.digests.items()}


class Outgoing:
    """The relationships of one type, by the position of their source among `keys`."""

    def __init__(self, batch: Relationships, keys: np.ndarray, held: dict[str, np.ndarray]) -> None:
        self.type, self.digest_name = batch.type, LINK_DIGESTS[batch.type]
        sources = positions(batch.sources, keys)
        order = np.argsort(sources, kind="stable")
        self.sources, self.targets = sources[order], batch.targets[order]
        self.properties = {name: values[order] for name, values in batch.properties.items()}
        self.ends = offsets(np.bincount(sources, minlength=len(keys)))
        totals = np.cumsum(_mixed([self.targets, *self.properties.values()]), dtype=np.uint64)
        self.digests = np.diff(np.append(np.uint64(0), totals)[self.ends]).view(np.int64)
        self.differs = self.digests != held[self.digest_name]
        self.replaces = self.differs & (held[self.digest_name] != 0)
        self.sizes = np.diff(self.ends) * self.differs


class Difference:
    """One label's nodes and their outgoing relationships, beside what the graph holds."""

    def __init__(self, projection: Projection, label: str, graph: Held) -> None:
        nodes = projection.nodes(label)
        self.label, self.keys, held = nodes.label, nodes.keys, graph.of(nodes.keys)
        self.properties = {
            name: list(map(iso, values)) if name in TIMES else values for name, values in nodes.properties.items()
        }
        # Version 2 is the last whose bytes depend only on the values. Nothing ever loads them.
        encoded = [marshal.dumps(values, 2) for values in zip(*self.properties.values())]
        self.digests = np.frombuffer(b"".join([blake2b(row, digest_size=8).digest() for row in encoded]), "<i8")
        self.differs = self.digests != held[PROPERTIES]
        self.bytes = np.fromiter(map(len, encoded), np.int64) * self.differs
        self.links = [
            Outgoing(projection.relationships(kind), self.keys, held) for kind in ENDS if ENDS[kind][0] == label
        ]

    def waves(self) -> list[np.ndarray]:
        """The positions of the nodes to write, in groups whose relationships lead only to earlier groups."""
        depth = np.zeros(len(self.keys), np.int64)
        for links in self.links:
            if ENDS[links.type][1] == self.label:  # broader concepts, and the originals of copies: never a cycle
                targets = positions(links.targets, self.keys)
                while (depth[links.sources] <= depth[targets]).any():
                    np.maximum.at(depth, links.sources, depth[targets] + 1)
        differs = np.logical_or.reduce([self.differs, *(links.differs for links in self.links)])
        return [np.flatnonzero(differs & (depth == level)) for level in np.unique(depth[differs])]


def iso(moment: datetime | None) -> str | None:
    """Times travel as text, which the server parses many times faster than the driver packs a datetime."""
    return moment.isoformat() if moment else None


def _mixed(columns: Iterable[np.ndarray]) -> np.ndarray:
    """A 64-bit hash of each row, by SplitMix64's finaliser."""
    mixed: Any = np.uint64(0)
    for column in columns:
        mixed = mixed + (column if column.itemsize == 8 else column.astype(np.int64)).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed
