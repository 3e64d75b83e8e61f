"""An open store: who may read or write it now, and its current snapshot."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from storygraph.errors import StoreReadOnly, UsageError
from storygraph.store import open_store
from storygraph.store.layout.header import KEY
from storygraph.store.pages import verified
from storygraph.store.protocol import Store
from storygraph.store.snapshot import Snapshot

log = logging.getLogger("storygraph")


class Session:
    """Threads may share a session: they take turns."""

    def __init__(self, store: Store | str | os.PathLike[str] | None = None) -> None:
        self.store = open_store(store) if isinstance(store, str | os.PathLike | None) else store
        self._turn = threading.RLock()
        self._snapshot: Snapshot | None = None
        self._inside: Snapshot | None = None
        self._stand_in: tuple[Session, TemporaryDirectory[str]] | None = None  # for a read-only store of format 1

    def close(self) -> None:
        self.store.close()
        if self._stand_in:
            self._stand_in[0].close()
            self._stand_in[1].cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """One consistent state of the store. Blocks nest, and loaded pages are kept until the store changes."""
        with self._turn:
            if self._inside:
                yield self._inside
                return
            with self.store.reading():
                if snapshot := self._current():
                    with self._entered(snapshot):
                        yield snapshot
                    return
            with self._upgraded().reading() as snapshot, self._entered(snapshot):
                yield snapshot

    @contextmanager
    def writing(self, wait: float = 30) -> Iterator[Snapshot]:
        """The state to change, as the only writer. It is committed when the block ends without an error."""
        with self._turn:
            if self._inside:
                raise UsageError("A write cannot begin inside a `reading` block. End the block first.")
            with self.store.writing(wait):
                snapshot, self._snapshot = self._current() or self._migrated(self.store), None
                try:
                    with self._entered(snapshot):
                        yield snapshot
                        snapshot.save()
                except BaseException:
                    snapshot.pages.abandon()
                    raise
                self._snapshot = snapshot  # only now is what it holds in memory true of the store

    @contextmanager
    def _entered(self, snapshot: Snapshot) -> Iterator[None]:
        self._inside = snapshot
        try:
            yield
        finally:
            self._inside = None

    def _current(self) -> Snapshot | None:
        """None if the store has format 1."""
        page = self.store.get([KEY]).get(KEY)
        if page is None and not self.store.is_blank():
            if self.store.format_1():
                return None
            verified(KEY, page, self.store)
        if self._snapshot is None or self._snapshot.header_page != page:
            self._snapshot = Snapshot(self.store, page)
        return self._snapshot

    def _upgraded(self) -> "Session":
        """This session once its store is migrated; or, if that is read-only, one on a temporary copy that is."""
        if self._stand_in:
            return self._stand_in[0]
        try:
            with self.writing():
                return self
        except StoreReadOnly:
            folder = TemporaryDirectory(prefix="storygraph-")
            copy = Session(Path(folder.name, "upgraded.db"))
            with self.store.reading(), copy.store.writing():
                self._migrated(copy.store).save()
            copy.store.address, self._stand_in = self.store.address, (copy, folder)
            return copy

    def _migrated(self, target: Store) -> Snapshot:
        from storygraph.workspace.migrating import migrate

        old, snapshot = self.store.format_1(), Snapshot(target, None)
        assert old
        how = "This happens once." if target is self.store else "It is read-only, so this is done in a temporary copy."
        log.info(f"Upgrading {self.store.address} from format 1. {how}")
        migrate(old, snapshot)
        return snapshot
