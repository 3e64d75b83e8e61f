"""A store's pages as objects: verified when they are read, kept while there is room, and written late."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, cast
from zlib import crc32

from storygraph.errors import StoreError
from storygraph.model.arrays import pieces
from storygraph.store.protocol import Store

Page = TypeVar("Page")
ROOM = 96 << 20  # bytes
PAGES_AT_ONCE = 256  # that go to or from the store, so that all their bytes are never in memory
MOST_KEPT, STREAMED_AT_ONCE = 128, 64  # pages
CHECKSUM = 4


class Pages:
    """Safe for threads. A page is never changed in place: `save` replaces it."""

    def __init__(self, store: Store, scratch: bool = False) -> None:
        """A `scratch` copy keeps its changes in memory, and never writes."""
        self.store, self._scratch = store, scratch
        self._held: dict[str, Any] = {}
        self._unsaved: dict[str, tuple[Any, Callable[[Any], bytes]] | None] = {}  # with its encoder; None to delete
        self._size = 0
        self.has_changed = False  # since the last commit
        self._is_abandoned = False
        # Two locks, so that one thread can go on in memory while another waits for the store.
        self._using_store, self._using_memory = threading.RLock(), threading.Lock()

    def load(self, keys: Sequence[str], decode: Callable[[memoryview], Page], keep: bool = True) -> list[Page]:
        """These pages, which must all exist."""
        if self._size > ROOM and not self._scratch:
            self._make_room()
        with self._using_memory:
            pages = {key: self._held.get(key) for key in keys}
        if missing := [key for key, page in pages.items() if page is None]:
            with self._using_store:
                found = self._open_store().get(missing)
                read = {key: decode(verified(key, found.get(key), self.store)) for key in missing}
                if keep:
                    with self._using_memory:
                        self._held |= read
                        self._size += sum(map(len, found.values()))
            pages |= read
        return cast(list[Page], [pages[key] for key in keys])

    def stream(self, keys: Sequence[str], decode: Callable[[memoryview], Page]) -> Iterator[Page]:
        """As `load`, a few at a time. Many from a file are not kept: new memory costs more than reading them again."""
        keep = len(keys) <= MOST_KEPT or self.store.shows_graph
        for some in pieces(keys, PAGES_AT_ONCE if keep else STREAMED_AT_ONCE):
            yield from self.load(some, decode, keep)

    def save(self, key: str, page: Page, encode: Callable[[Page], bytes], growth: int) -> None:
        with self._using_memory:
            self._held[key], self._unsaved[key] = page, (page, encode)
            self._size += growth
            self.has_changed = True

    def drop(self, key: str) -> None:
        with self._using_memory:
            self._held.pop(key, None)
            self._unsaved[key] = None
            self.has_changed = True

    def flush(self) -> None:
        """Hand the changed pages to the store. Only a commit makes them last."""
        if self._scratch:
            return
        with self._using_store:
            with self._using_memory:
                unsaved, self._unsaved = self._unsaved, {}
            for some in pieces(list(unsaved.items()), PAGES_AT_ONCE):
                self._open_store().put({key: _encoded(key, *saved) if saved else None for key, saved in some})

    def abandon(self) -> None:
        """Before a write is undone. A thread that is still at work must not reach the store outside the write."""
        self._is_abandoned = True
        with self._using_store:
            pass

    def _open_store(self) -> Store:
        if self._is_abandoned:
            raise StoreError(f"The write to {self.store.address} was stopped.")
        return self.store

    def _make_room(self) -> None:
        with self._using_store:
            self.flush()
            with self._using_memory:
                self._held = {key: saved[0] for key, saved in self._unsaved.items() if saved}
                self._size = 0


def _encoded(key: str, page: Page, encode: Callable[[Page], bytes]) -> bytes:
    return sealed(key, encode(page))


def sealed(key: str, content: bytes) -> bytes:
    return content + _checksum(key, content)


def verified(key: str, page: bytes | None, store: Store) -> memoryview:
    content = memoryview(page or b"")[:-CHECKSUM]
    if page is None or page[-CHECKSUM:] != _checksum(key, content):
        raise StoreError(
            f"{store.address} is damaged: its page {key} is {'missing' if page is None else 'not as it was written'}. "
            "Restore it from a backup, or ingest into a new store."
        )
    return content


def _checksum(key: str, content: bytes | memoryview) -> bytes:
    """It covers the key, so that a page in another's place is noticed too."""
    return crc32(content, crc32(key.encode())).to_bytes(CHECKSUM, "little")
