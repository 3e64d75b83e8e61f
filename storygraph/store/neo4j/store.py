"""The Neo4j store. commit.py explains how a write becomes visible in one step."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from itertools import repeat

from storygraph.errors import StoreError
from storygraph.model.header import Header
from storygraph.model.story import Story
from storygraph.store.graph import keys_of
from storygraph.store.neo4j.client import Client, Lease
from storygraph.store.neo4j.commit import (
    PAGE_BYTES,
    Changes,
    Commit,
    commit_key,
    journal,
    packed,
    pages,
    replayed,
    story_from,
    unpacked,
)
from storygraph.store.neo4j.publish import Publisher
from storygraph.store.protocol import SavedChain
from storygraph.store.snapshot import Snapshot

GRACE_SECONDS = 600  # how long a reader can go on with a state that a writer has replaced
KEYS_AT_ONCE = 10_000


@dataclass
class _View:
    """The state that a `reading` or `writing` block sees."""

    commit: Commit
    header: Header
    chains: dict[str, str]
    changes: Changes = field(default_factory=dict)  # a writer's own
    written: dict[str, bytes] = field(default_factory=dict)  # its chunks, which publishing would only read back
    unpublished: Changes | None = None  # the commit's redo journal, read on first use
    undone: Changes = field(default_factory=dict)  # stories as they were before later commits changed them
    undone_up_to: int = 0


class Neo4jStore:
    def __init__(self, address: str, environment: Mapping[str, str] = os.environ) -> None:
        self._client = Client(address, environment)
        self.address = self._client.address
        self._view: _View | None = None
        self._lease: Lease | None = None

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._viewing():
            yield

    @contextmanager
    def writing(self, wait: float = 30) -> Iterator[None]:
        assert not self._view, "a write must build on the latest state, so it cannot begin inside another block"
        if not self._latest().number:
            self._client.create_schema()
        with Lease(self._client).held(wait) as self._lease, self._viewing() as view:
            try:
                yield
                self._commit(view)
                self._publish(view)
            finally:
                self._lease = None

    def header(self) -> Header:
        with self._viewing() as view:
            return view.header

    def put_header(self, header: Header) -> None:
        self._draft().header = header

    def chunks(self, keys: Sequence[str]) -> list[bytes]:
        found = self._chunks_among(keys)
        if len(found) < len(set(keys)):
            raise self._gone()
        return [found[key] for key in keys]

    def put_chunks(self, chunks: Mapping[str, bytes]) -> None:
        rows = ({"key": key, "bytes": content} for key, content in chunks.items())
        for page in pages(rows, map(len, chunks.values()), PAGE_BYTES):
            self._writer().write(("store/put_chunks", {"chunks": page}))
        self._draft().written.update(chunks)

    def stories(self, ids: Iterable[str]) -> dict[str, Story]:
        with self._viewing() as view:
            ids = list(ids)
            found = self._committed(view, [name for name in ids if name not in view.changes])
            return {name: story for name in ids if (story := view.changes.get(name, found.get(name)))}

    def stories_at(self, urls: Iterable[str]) -> dict[str, Story]:
        with self._viewing() as view:
            wanted, unpublished = set(urls), self._unpublished(view)
            ids = set(self._looked_up("store/stories_at", "urls", keys_of("url", wanted).tolist()))
            for changes in (unpublished, self._undone(view), view.changes):
                ids.update(story.id for story in changes.values() if story and story.url in wanted)
            stories = self.stories(sorted(ids, reverse=True)).values()
            return {str(story.url): story for story in stories if story.url in wanted}

    def put_stories(self, stories: Sequence[Story]) -> None:
        self._draft().changes.update((story.id, copy(story)) for story in stories)

    def delete_stories(self, ids: Sequence[str]) -> None:
        self._draft().changes.update(dict.fromkeys(ids))

    def chains(self) -> list[SavedChain]:
        with self._viewing() as view:
            return [unpacked(content) for content in self.chunks(list(view.chains.values()))]

    def put_chain(self, chain: SavedChain) -> None:
        key, content = packed("chain", chain)
        self.put_chunks({key: content})
        self.delete_chains([chain["id"]])
        self._draft().chains[chain["id"]] = key

    def delete_chains(self, ids: Sequence[str]) -> None:
        for name in ids:
            self._draft().chains.pop(name, None)

    @contextmanager
    def _viewing(self) -> Iterator[_View]:
        if self._view:
            yield self._view
            return
        commit = self._latest()
        self._view = _View(commit, Header.from_json(commit.header), dict(commit.chains))
        try:
            yield self._view
        finally:
            self._view = None

    def _latest(self) -> Commit:
        records = self._client.run("store/latest_commit")
        return Commit.from_json(*records[0]) if records else Commit()

    def _writer(self) -> Lease:
        assert self._lease, "only inside writing()"
        return self._lease

    def _draft(self) -> _View:
        assert self._lease and self._view, "only inside writing()"
        return self._view

    def _chunks_among(self, keys: Sequence[str]) -> dict[str, bytes]:
        written = self._view.written if self._view else {}
        found = {key: written[key] for key in keys if key in written}
        others = [key for key in keys if key not in found]
        records = self._client.run("store/chunks", keys=others) if others else []
        return found | {key: content for key, content in records if content is not None}

    def _looked_up(self, query: str, parameter: str, values: list[int]) -> list:
        batches = pages(values, repeat(1), KEYS_AT_ONCE)
        return [row for batch in batches for (row,) in self._client.run(query, **{parameter: batch})]

    def _committed(self, view: _View, ids: list[str]) -> Changes:
        """Redo, nodes, undo: in this order, a node that changes meanwhile is always in one of the journals."""
        if not (view.commit.number and ids):
            return {}
        unpublished = self._unpublished(view)
        keys = keys_of("Story", (name for name in ids if name not in unpublished)).tolist()
        rows = {row[0]: row for row in self._looked_up("store/stories", "keys", keys)}
        undone = self._undone(view)
        return {
            name: undone[name] if name in undone else unpublished.get(name, rows.get(name) and story_from(rows[name]))
            for name in ids
        }

    def _unpublished(self, view: _View) -> Changes:
        if view.unpublished is None:
            found = self._chunks_among(view.commit.redo)
            # A journal is dropped only once the nodes hold all of it.
            view.unpublished = replayed(found.values()) if len(found) == len(view.commit.redo) else {}
        return view.unpublished

    def _undone(self, view: _View) -> Changes:
        view.undone_up_to = max(view.undone_up_to, view.commit.number)
        later = [] if self._lease else self._client.run("store/later_commits", key=commit_key(view.undone_up_to))
        for key, undo in later:
            if key != commit_key(view.undone_up_to + 1) or undo is None:
                raise self._gone()
            view.undone = replayed(self.chunks(undo)) | view.undone
            view.undone_up_to += 1
        return view.undone

    def _gone(self) -> StoreError:
        if self._view and self._view.commit.number != self._latest().number:
            return StoreError(f"{self.address} was rewritten while this command was reading it. Run it again.")
        return StoreError(f"{self.address} is damaged: part of it is missing. Restore it, or ingest into a new one.")

    def _commit(self, view: _View) -> None:
        """Whatever an interrupted writer left unpublished becomes part of the new commit."""
        old, header = view.commit, view.header.to_json()
        if not view.changes and header == old.header and list(view.chains.items()) == list(old.chains.items()):
            return
        before = dict.fromkeys(view.changes) | self._committed(view, list(view.changes))
        unpublished = self._unpublished(view) | view.changes
        redo, undo = journal("redo", unpublished), journal("undo", before)
        self.put_chunks(redo | undo)
        stale_chains = {name for name, _ in view.chains.items() ^ old.chains.items()} | set(old.stale_chains)
        for chain in self.chains() if view.changes else ():
            if any(step["id"] in view.changes for step in chain["stories"]):
                stale_chains.add(chain["id"])
        stale_columns = old.stale_columns or header != old.header or bool(view.changes)
        new = Commit(old.number + 1, header, view.chains, False, list(redo), sorted(stale_chains), stale_columns)
        self._writer().write(("store/commit", {"key": new.key, "state": new.to_json(), "undo": list(undo)}))
        view.commit, view.changes, view.unpublished = new, {}, unpublished

    def _publish(self, view: _View) -> None:
        commit, lease = view.commit, self._writer()
        publisher = Publisher(lease)
        try:
            if commit.stale_columns:
                publisher.publish(self._unpublished(view), Snapshot(self, view.header))
            kept = [name for name in commit.stale_chains if name in commit.chains]
            chains = dict(zip(kept, map(unpacked, self.chunks([commit.chains[name] for name in kept]))))
            for name in commit.stale_chains:
                publisher.publish_chain(name, chains.get(name))
            needed = [commit.key, *view.header.chunk_keys(), *commit.chains.values()]
            unneeded = lease.write(
                ("store/mark_published", {"key": commit.key}),
                ("store/retire", {"needed": needed, "grace": GRACE_SECONDS * 1000}),
            )
            for keys in pages((key for (key,) in unneeded), repeat(1), 8):
                lease.write(("store/drop", {"keys": keys}))
        except StoreError as error:
            note = "The results are saved, but the graph in the Browser is unfinished until you run the command again."
            raise StoreError(f"{error} {note}") from error
