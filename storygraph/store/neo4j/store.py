"""The Neo4j store. commit.py explains how a write becomes visible in one step."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from storygraph.errors import GraphUnfinished, StoreError
from storygraph.model.sets import unique
from storygraph.store.neo4j.client import Client
from storygraph.store.neo4j.commit import Commit, Touched, decode_touched, encode_touched
from storygraph.store.neo4j.format1 import read_format_1
from storygraph.store.neo4j.lease import Lease, Statement, batched

if TYPE_CHECKING:
    from storygraph.store.format1 import Format1
    from storygraph.store.snapshot import Snapshot

GRACE_SECONDS = 600  # how long a reader can go on with a state that a writer has replaced
BYTES_AT_ONCE, PAGES_AT_ONCE = 4 * 2**20, 500
TOUCHED = "touched"  # a page that says what the graph lacks while the latest commit is unpublished


class Neo4jStore:
    shows_graph = True

    def __init__(self, address: str, environment: Mapping[str, str] = os.environ) -> None:
        self._client = Client(address, environment)
        self.address = self._client.address
        self._seen = Commit()  # what the present block began with, or has since committed
        self._lease: Lease | None = None
        self._has_staged = False

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        self._seen = self._latest()
        yield

    @contextmanager
    def writing(self, wait: float = 30) -> Iterator[None]:
        if self.is_blank() or self._seen.format_1:
            self._client.create_schema()
        with Lease(self._client).held(wait) as self._lease:
            try:
                self._seen = self._latest()
                yield
            finally:
                self._lease, self._has_staged = None, False

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        seen = Commit(self._seen.number + self._has_staged)
        records = self._client.run("store/pages", names=list(keys), version=seen.version) if seen.number else []
        found = {key: content for key, content in records if content is not None}
        is_missing = len(found) < len(set(keys)) and seen.number and not self._seen.format_1
        if is_missing and not self._lease and self._latest().number != self._seen.number:
            raise StoreError(f"{self.address} was rewritten while this command was reading it. Run it again.")
        return found

    def put(self, pages: Mapping[str, bytes | None]) -> None:
        assert self._lease, "only inside writing()"
        coming = Commit(self._seen.number + 1)
        if not self._has_staged:
            self._lease.repeat("store/unstage", commit=coming.number, most=PAGES_AT_ONCE)
            self._has_staged = True
        for some in batched(pages.items(), (len(page or b"") for page in pages.values()), BYTES_AT_ONCE):
            self._lease.write(
                Statement("store/put_pages", {"pages": some, "commit": coming.number, "version": coming.version})
            )

    def commit(self, snapshot: "Snapshot") -> None:
        """Whatever an interrupted writer left unpublished is published too."""
        assert self._lease, "only inside writing()"
        old, lean = self._seen, snapshot.header.lean
        touched = self._unpublished(snapshot)
        if self._has_staged:
            whole = snapshot.is_replaced or lean != old.lean or (old.whole and not old.published)
            new = Commit(old.number + 1, not (whole or touched), whole, lean)
            if not new.published:
                self.put({TOUCHED: encode_touched(touched)})
            self._lease.write(
                Statement("store/commit", {"key": new.key, "state": new.to_json(), "published": new.published})
            )
            self._seen, self._has_staged = new, False
        try:
            self._drop_replaced(self._lease, 0 if snapshot.erases else GRACE_SECONDS)
            if not self._seen.published:
                self._publish(self._lease, snapshot, touched)
        except StoreError as error:
            note = "The results are saved, but the graph in the Browser is unfinished until `storygraph publish`."
            raise GraphUnfinished(f"{error} {note}") from error

    def is_blank(self) -> bool:
        return not self._seen.number

    def format_1(self) -> "Format1 | None":
        return read_format_1(self._client, self._seen) if self._seen.format_1 else None

    def _latest(self) -> Commit:
        records = self._client.run("store/latest_commit")
        return Commit.from_json(*records[0]) if records else Commit()

    def _unpublished(self, snapshot: "Snapshot") -> Touched:
        is_behind = not (self._seen.published or self._seen.format_1)
        touched = decode_touched(self.get([TOUCHED])[TOUCHED]) if is_behind else {}
        for name, parts in snapshot.touched.items():
            touched[name] = unique(np.concatenate([touched.get(name, parts[0]), *parts]))
        return touched

    def _publish(self, lease: Lease, snapshot: "Snapshot", touched: Touched) -> None:
        from storygraph.store.neo4j.publish import Publisher

        if self._seen.whole:
            lease.repeat("format1/drop_chunks", most=PAGES_AT_ONCE)
        Publisher(lease, snapshot, None if self._seen.whole else touched).publish()
        lease.write(Statement("store/mark_published", {"key": self._seen.key}))

    def _drop_replaced(self, lease: Lease, grace: float) -> None:
        for (key,) in self._client.run("store/expired_commits", grace=grace * 1000):
            lease.repeat("store/drop_replaced", commit=int(key.partition(":")[2]), most=PAGES_AT_ONCE)
            lease.write(Statement("store/settle_commit", {"key": key}))
