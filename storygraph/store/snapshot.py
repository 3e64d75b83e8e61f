"""One state of a store, as tables. Use it only inside the `reading` or `writing` block that gave it.

Threads may share a snapshot, as long as no table that one of them writes is used by another.
"""

import secrets
import threading
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import orjson

from storygraph.errors import NotReady
from storygraph.model.arrays import tied
from storygraph.model.header import Header
from storygraph.model.sets import union
from storygraph.model.story import Story
from storygraph.store.layout import FIRST_NUMBERS, header, stories
from storygraph.store.pages import Pages, sealed, verified
from storygraph.store.protocol import Store
from storygraph.store.tables import Numbers, Table

if TYPE_CHECKING:
    from storygraph.store.window import Window

AnyTable = TypeVar("AnyTable", bound=Table)


class Snapshot:
    def __init__(self, store: Store, header_page: bytes | None, scratch: bool = False) -> None:
        """`header_page` is None for a blank store. A `scratch` snapshot may be changed, but is never saved."""
        found = orjson.loads(verified(header.KEY, header_page, store)) if header_page else {}
        self.store, self.header_page, self.pages = store, header_page, Pages(store, scratch)
        self.header = header.decode(found) if found else Header()
        self.notes: dict[str, Any] = found.get("notes", {})  # small JSON values that a stage has to remember
        self.sizes: dict[str, int] = found.get("sizes", {})  # the next number of each numbering
        self.extents: dict[str, int] = found.get("extents", {})  # how many pages each table has
        self.segments: dict[str, list[list[int]]] = found.get("segments", {})  # of each index
        self.stamp: str = found.get("stamp", "")  # differs for every commit
        self.touched: dict[str, list[np.ndarray]] = {}  # by table: the numbers whose values this write changed
        self.is_replaced = False  # this write fills the store from elsewhere, so `touched` does not tell all
        self.erases = False  # this write takes out text, of which no older copy may linger
        self._tables: dict[str, Any] = {}
        self._tallying = threading.Lock()

    def __getitem__(self, table: AnyTable) -> AnyTable:
        if table.name not in self._tables:
            bound = copy(table)
            bound.snapshot = self
            self._tables[table.name] = bound
        return self._tables[table.name]

    def scratch(self) -> "Snapshot":
        """The same state, to change in memory."""
        return Snapshot(self.store, self.header_page, scratch=True)

    def size(self, numbering: str) -> int:
        """One more than the highest "story", "term", "event" or other number given out."""
        return self.sizes.get(numbering, FIRST_NUMBERS.get(numbering, 0))

    def claim(self, numbering: str, count: int | np.integer) -> np.ndarray:
        """Numbers that were never given out before."""
        first = self.size(numbering)
        self.sizes[numbering] = first + int(count)
        return np.arange(first, first + count, dtype=np.int32)

    def tally(self, **changes: int | np.integer) -> None:
        """Add to the header's totals."""
        with self._tallying:
            totals = self.header.totals
            changed = {name: getattr(totals, name) + int(change) for name, change in changes.items()}
            self.header = replace(self.header, totals=replace(totals, **changed))

    def touch(self, table: Table, numbers: Numbers) -> None:
        if self.store.shows_graph and len(numbers):
            self.touched.setdefault(table.name, []).append(np.asarray(numbers, np.int32))

    def save(self) -> None:
        """Commit. Nothing is written if nothing changed."""
        if self.pages.has_changed or self._as_page() != self.header_page:
            self.stamp = secrets.token_hex(8)
            self.header_page = self._as_page()
            self.pages.flush()
            self.store.put({header.KEY: self.header_page})
        self.store.commit(self)
        self.touched = {}
        self.pages.has_changed = self.is_replaced = self.erases = False

    def _as_page(self) -> bytes:
        directory = {"notes": self.notes, "sizes": self.sizes, "extents": self.extents, "segments": self.segments}
        content = header.encode(self.header) | directory | {"stamp": self.stamp}
        return sealed(header.KEY, orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY))

    @property
    def is_analysed(self) -> bool:
        """Whether `detect` has ever run. Some stories may still be pending."""
        return self.header.settings is not None

    def require_stories(self) -> None:
        if not self.header.totals.stories:
            raise NotReady(f"{self.store.address} holds no stories. Load some with `storygraph ingest FILE`.")

    def require_analysis(self) -> None:
        self.require_stories()
        if not self.is_analysed:
            raise NotReady("The stories are not analysed yet. Run `storygraph detect` first.")

    def all_stories(self) -> np.ndarray:
        """Every story's number, ascending. That is not story order."""
        return np.flatnonzero(self[stories.INGEST].all())

    def numbers_of(self, ids: Iterable[str]) -> np.ndarray:
        """The number of the story with each id, or -1."""
        return self[stories.BY_ID].lookup(stories.id_keys(ids))

    def ids(self, numbers: Numbers) -> list[str]:
        return self[stories.ID].get(numbers)

    def stories(self, numbers: Numbers) -> list[Story]:
        """The stories with these numbers, in the same order."""
        return list(map(stories.from_row, self[stories.RECORD].get(numbers)))

    def stories_by_id(self, ids: Iterable[str]) -> dict[str, Story]:
        """Those that exist."""
        numbers = self.numbers_of(ids)
        return {story.id: story for story in self.stories(numbers[numbers >= 0])}

    def in_order(self, numbers: Numbers, most: int | None = None) -> np.ndarray:
        """Distinct stories in story order: by time, then id, with undated ones last. Or only the first `most`."""
        numbers = np.asarray(numbers, np.int64)
        times = np.nan_to_num(self[stories.TIME][numbers], nan=np.inf)
        order = np.argsort(times)
        if most and most < len(order):
            order = order[times[order] <= times[order[most - 1]]]
        numbers, times = numbers[order], times[order]
        if len(ties := tied(times)):  # ids are read only where they decide
            keys = list(zip(times[ties].tolist(), self.ids(numbers[ties])))
            numbers[ties] = numbers[ties[sorted(range(len(keys)), key=keys.__getitem__)]]
        return numbers[:most]

    def window(self, numbers: Numbers, tokens: bool = False) -> "Window":
        """These stories and the originals of any copies among them, as the algorithms take them.

        Its terms are those of the stories' counts. With `tokens` they are all that the stories have, which pending
        stories need, and so does any use of `Corpus.tokens` or `forms`.
        """
        from storygraph.store.window import Window

        numbers = np.asarray(numbers, np.int64)
        originals = self[stories.COPY_OF][numbers]
        return Window(self, self.in_order(union(numbers, originals[originals >= 0])), tokens)
