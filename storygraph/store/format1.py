"""Reading a store of format 1, which numbered stories by date and kept its columns in chunks named by their hash."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np

from storygraph.errors import StoreError
from storygraph.model.arrays import pieces, positions
from storygraph.model.story import Story
from storygraph.store.layout.stories import from_row

STORIES_AT_ONCE = 4000


@dataclass(frozen=True)
class Findings:
    """What `detect` had found, for each story in the order of `Format1.ids`."""

    event: np.ndarray  # 0 for a pending story
    former_event: np.ndarray
    novelty: np.ndarray
    nearest: np.ndarray  # a place in that order, or -1
    last_event: int


@dataclass(frozen=True)
class Format1:
    address: str
    header: dict[str, Any]
    chains: list[dict[str, Any]]
    read_chunks: Callable[[Sequence[str]], dict[str, bytes]]
    read_stories: Callable[[Sequence[str]], list[Any]]  # rows by id, in any order

    def ids(self) -> list[str]:
        return self._column("corpus.ids") if "corpus.ids" in self.header["columns"] else []

    def stories(self) -> Iterator[list[Story]]:
        for ids in pieces(self.ids(), STORIES_AT_ONCE):
            rows = {row[0]: row for row in self.read_stories(ids)}
            if rows.keys() != set(ids):
                raise self._damaged()
            yield [from_row(rows[name]) for name in ids]

    def findings(self) -> Findings | None:
        """The analysis has rows of its own, since `ingest` never touched it. A corrected story has another key."""
        if "analysis.keys" not in self.header["columns"]:
            return None
        keys, analysed_keys = self._column("corpus.keys"), self._column("analysis.keys")
        analysed_row, present_row = positions(keys, analysed_keys), positions(analysed_keys, keys)
        event, former, novelty, nearest = (
            self._column(f"analysis.{name}") for name in ("event", "former_event", "novelty", "nearest")
        )
        event_by_id = dict(zip(self._column("analysis.ids"), np.where(event > 0, event, former).tolist()))
        event = np.append(event, 0)[analysed_row]  # the appended value is what row -1 finds
        return Findings(
            event=event,
            former_event=np.where(event > 0, 0, [event_by_id.get(name, 0) for name in self.ids()]),
            novelty=np.append(novelty, 1)[analysed_row],
            nearest=np.append(present_row, -1)[np.append(nearest, -1)[analysed_row]],
            last_event=self._column("analysis.last_event"),
        )

    def _column(self, name: str) -> Any:
        entry = self.header["columns"][name]
        found = self.read_chunks(entry["chunks"])
        if any(sha256(found.get(key, b"")).hexdigest()[:32] != key for key in entry["chunks"]):
            raise self._damaged()
        content = b"".join(found[key] for key in entry["chunks"])
        return json.loads(content) if entry["type"] == "json" else np.frombuffer(content, entry["type"])

    def _damaged(self) -> StoreError:
        return StoreError(f"{self.address} is damaged, and was left as it is. Restore it, or ingest into a new one.")
