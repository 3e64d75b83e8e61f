"""What the embedded store and Neo4j both provide: pages of bytes by key, which change all together or not at all."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from storygraph.store.format1 import Format1
    from storygraph.store.snapshot import Snapshot


class Store(Protocol):
    address: str  # safe to show: it holds no password
    shows_graph: bool  # whether it keeps nodes and relationships too, and so has to be told what a write touched

    def close(self) -> None: ...

    def reading(self) -> AbstractContextManager[None]:
        """Reads inside see one state of the store, even during a write."""

    def writing(self, wait: float = 30) -> AbstractContextManager[None]:
        """Be the only writer, or raise StoreBusy after `wait` seconds. Whatever is not committed inside is undone."""

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The pages that exist with these keys. A writer sees its own."""

    def put(self, pages: Mapping[str, bytes | None]) -> None:
        """Add or replace pages. None deletes one."""

    def commit(self, snapshot: "Snapshot") -> None:
        """End a write by making it visible. `snapshot` is the state that it made."""

    def is_blank(self) -> bool:
        """Whether nothing was ever committed."""

    def format_1(self) -> "Format1 | None":
        """The store's contents if it has the first format. The next commit deletes them."""
