"""All the rows of one run, read before any is stored, so that rows which compete meet however far apart they are."""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress
from typing import Self

import numpy as np

from storygraph.model.arrays import pieces
from storygraph.model.story import Story
from storygraph.store.layout.stories import as_row, from_row
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.loading.claims import are_claimed, first_keys, identify
from storygraph.workspace.loading.history import VERSIONS
from storygraph.workspace.loading.identity import are_repeats, oldest_first

BATCH_STORIES, BATCH_CHARACTERS = 30_000, 24_000_000
HELD_CHARACTERS = 60_000_000  # beyond this, rows wait in a temporary file
_COMPARED_AT_ONCE = 2000
_ROW_CHARACTERS = 400  # about what a row costs apart from its text


class Arrivals:
    def __init__(self) -> None:
        self._rows: list[Story | int] = []  # or where in the file it is
        self._keys, self._owners = [np.empty(0, np.uint64)], [np.empty(0, np.int64)]
        self._with_versions: list[int] = []  # exported stories that bring their other wordings
        self._characters = 0
        self._file = tempfile.SpooledTemporaryFile(max_size=1)  # noqa: SIM115 (it has no name, and is made on first use)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, batch: list[Story]) -> None:
        for row in batch:
            identify(row)
        keys, owners = first_keys(batch)
        self._with_versions += [at for at, row in enumerate(batch, len(self)) if VERSIONS in row.meta]
        self._keys.append(keys)
        self._owners.append(owners + len(self._rows))
        self._characters += sum(len(row.text) + _ROW_CHARACTERS for row in batch)
        self._rows += batch if self._characters <= HELD_CHARACTERS else self._put_aside(batch)

    def divided(self, snapshot: Snapshot, language: str | None) -> tuple[Iterator[Story], Iterator[Story]]:
        """The rows whose id and address nothing else has, which are most. And the others, oldest first.

        Rows that only repeat a stored story are in neither, unless it is to be read in another `language`.
        """
        keys, owners = np.concatenate(self._keys), np.concatenate(self._owners)
        _, inverse, uses = np.unique(keys, return_inverse=True, return_counts=True)
        is_contested = np.zeros(len(self), bool)
        is_contested[owners[(uses[inverse] > 1) | are_claimed(snapshot, keys)]] = True
        is_contested[self._with_versions] = True
        contested: list[int] = []
        for some in pieces(np.flatnonzero(is_contested).tolist(), _COMPARED_AT_ONCE):
            contested += compress(some, ~are_repeats(snapshot, list(map(self._row, some)), language))
        contested.sort(key=lambda at: oldest_first(self._row(at)))
        return map(self._row, np.flatnonzero(~is_contested).tolist()), map(self._row, contested)

    def _put_aside(self, batch: list[Story]) -> list[int]:
        rows = [pickle.dumps(as_row(row)) for row in batch]  # a list pickles many times faster than a Story
        starts = accumulate(map(len, rows[:-1]), initial=self._file.seek(0, os.SEEK_END))
        self._file.write(b"".join(rows))
        return list(starts)

    def _row(self, at: int) -> Story:
        if isinstance(row := self._rows[at], Story):
            return row
        self._file.seek(row)
        return from_row(pickle.load(self._file))


def batches(stories: Iterable[Story]) -> Iterator[list[Story]]:
    batch, characters = [], 0
    for story in stories:
        batch.append(story)
        characters += len(story.text)
        if len(batch) == BATCH_STORIES or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
