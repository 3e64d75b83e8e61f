"""What the embedded store and Neo4j both provide.

A store keeps four things and computes none of them: stories, saved chains, content-addressed chunks of the
columns that algorithms work on, and one header that names those chunks. Replacing the header is what makes new
results visible, so a reader sees all of a write or none of it.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from storygraph.model.header import Header
from storygraph.model.story import Story

SavedChain = dict[str, Any]  # the JSON object that `connect --json` prints


class Store(Protocol):
    address: str  # safe to show: it holds no password

    def close(self) -> None: ...

    def reading(self) -> AbstractContextManager[None]:
        """Reads inside see one state of the store, even during a write. Does nothing inside another block."""

    def writing(self, wait: float = 30) -> AbstractContextManager[None]:
        """Be the only writer, or raise StoreBusy after `wait` seconds.

        Every `put_` and `delete_` goes inside, and reads inside see them. They take effect together at the end
        of the block, or not at all.
        """

    def header(self) -> Header:
        """The current header: `Header()` for a store that nothing was written to."""

    def put_header(self, header: Header) -> None:
        """Replace the header. Chunks that it does not name may then be dropped."""

    def chunks(self, keys: Sequence[str]) -> list[bytes]:
        """The chunk for each key, in the same order."""

    def put_chunks(self, chunks: Mapping[str, bytes]) -> None: ...

    def stories(self, ids: Iterable[str]) -> dict[str, Story]:
        """The stories that exist with these ids, by id."""

    def stories_at(self, urls: Iterable[str]) -> dict[str, Story]:
        """The stories that exist with exactly these URLs, by URL."""

    def put_stories(self, stories: Sequence[Story]) -> None:
        """Add stories, replacing any with the same id."""

    def delete_stories(self, ids: Sequence[str]) -> None: ...

    def chains(self) -> list[SavedChain]:
        """Every saved chain, oldest first."""

    def put_chain(self, chain: SavedChain) -> None:
        """Save a chain as the newest, replacing any with the same `id`."""

    def delete_chains(self, ids: Sequence[str]) -> None: ...
