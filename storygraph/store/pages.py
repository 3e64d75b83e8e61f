"""A store's pages as objects: verified when they are read, kept while there is room, and written late."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from zlib import crc32

from storygraph.errors import StoreError
from storygraph.store.protocol import Store

Page = TypeVar("Page")
ROOM = 96 << 20  # bytes
CHECKSUM = 4


class Pages:
    def __init__(self, store: Store, scratch: bool = False) -> None:
        """A `scratch` copy keeps its changes in memory, and never writes."""
        self.store, self._scratch = store, scratch
        self._held: dict[str, Any] = {}
        self._unsaved: dict[str, Callable[[Any], bytes] | None] = {}  # how to encode each; None to delete it
        self._size = 0
        self.has_changed = False  # since the last commit

    def load(self, keys: Sequence[str], decode: Callable[[memoryview], Page]) -> list[Page]:
        """These pages, which must all exist. To change one, `save` it before loading any other."""
        self._make_room()
        if missing := [key for key in keys if key not in self._held]:
            found = self.store.get(missing)
            for key in missing:
                self._held[key] = decode(verified(key, found.get(key), self.store))
                self._size += len(found[key])
        return [self._held[key] for key in keys]

    def save(self, key: str, page: Page, encode: Callable[[Page], bytes], growth: int) -> None:
        self._held[key], self._unsaved[key] = page, encode
        self._size += growth
        self.has_changed = True

    def drop(self, key: str) -> None:
        self._held.pop(key, None)
        self._unsaved[key] = None
        self.has_changed = True

    def flush(self) -> None:
        """Hand the changed pages to the store, a few at a time so that their bytes are never all in memory."""
        keys = list(self._unsaved)
        for start in range(0, len(keys), 256):
            self.store.put({key: self._encoded(key) for key in keys[start : start + 256]})
        self._unsaved.clear()

    def _encoded(self, key: str) -> bytes | None:
        encode = self._unsaved[key]
        return sealed(key, encode(self._held[key])) if encode else None

    def _make_room(self) -> None:
        if self._size > ROOM and not self._scratch:
            self.flush()
            self._held.clear()
            self._size = 0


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
