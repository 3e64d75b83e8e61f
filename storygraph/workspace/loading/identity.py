"""Which story each row belongs to, and which id a new story gets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any
from zlib import crc32

import numpy as np

from storygraph.errors import UsageError
from storygraph.model.story import Story
from storygraph.reading.addresses import address_key, without_tracking
from storygraph.reading.values import GUID_SCOPE
from storygraph.store.layout.stories import RECORD, SAID, as_row
from storygraph.store.layout.versions import HISTORY
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.loading.claims import Register, address_claim, address_of, content_of, holders, ladders
from storygraph.workspace.loading.evidence import dates_agree, resemblance, same_at_one_address, same_under_one_id
from storygraph.workspace.loading.history import History, digest, plain_id, take_wordings, updated_at


@dataclass
class Tally:
    """What became of the rows that joined a story."""

    kept: int = 0  # brought another wording, without revising a stored story
    disputed: int = 0  # have a date that contradicts the one that their story keeps


class Settlement:
    """Rows that share a claim with each other or with the store, taken in the order given."""

    def __init__(self, snapshot: Snapshot, rows: Sequence[Story], tally: Tally, language: str | None) -> None:
        """A stored story keeps its language, unless the user names one."""
        self._snapshot, self._tally, self._language = snapshot, tally, language
        self._register = Register(snapshot, rows)
        numbers = snapshot.numbers_of(self._register.ids)
        self._stored = {story.id: story for story in snapshot.stories(numbers)}
        records = zip(self._stored.values(), snapshot[HISTORY].get(numbers))
        self._histories = {story.id: History.of(story, record) for story, record in records}
        self._grown: set[str] = set()
        names = [name for row in rows for name in (row.id, _spare_id(row))]
        self._is_taken = dict(zip(names, (snapshot.numbers_of(names) >= 0).tolist()))
        for row in rows:
            self._settle(row)

    @property
    def added(self) -> list[Story]:
        return [history.story for story_id, history in self._histories.items() if story_id not in self._stored]

    @property
    def revised(self) -> list[Story]:
        stories = (self._histories[story_id].story for story_id in sorted(self._stored))
        return [story for story in stories if story != self._stored[story.id]]

    def save(self) -> None:
        """Once `added` and `revised` are stored."""
        grown = sorted(self._grown)
        records = (self._histories[story_id].as_record() for story_id in grown)
        self._snapshot[HISTORY].put(dict(zip(self._snapshot.numbers_of(grown).tolist(), records)))
        self._register.save()

    def _settle(self, row: Story) -> None:
        others = take_wordings(row)
        by_id, *by_address = map(self._register.under, ladders(row))
        at_address, own_digest = set().union(*by_address), digest(row)
        candidates = [self._histories[story_id] for story_id in sorted(by_id | at_address)]
        history = next((known for known in candidates if own_digest in known.rows), None)
        if history is None:
            fitting = [h for h in candidates if _is_version(row, h, h.story.id in by_id, h.story.id in at_address)]
            if len(fitting) > 1:
                fitting.sort(key=lambda h: -max(resemblance(version, row) for version in h.as_stories()))
            history = self._join(row, fitting[0]) if fitting else self._start(row)
            self._register.file(row, history.story.id)
        if others:
            history.restore(others)
            self._grown.add(history.story.id)
        if self._language not in (None, history.story.language):
            history.story = replace(history.story, language=self._language)

    def _join(self, row: Story, history: History) -> History:
        wordings = len(history.wordings)
        history.take_in(row)
        self._grown.add(history.story.id)
        is_revision = history.story.id in self._stored and history.prevailing() is history.wordings[-1]
        self._tally.kept += len(history.wordings) > wordings and not is_revision
        self._tally.disputed += history.story.id in self._stored and not dates_agree(history.story, row)
        return history

    def _start(self, row: Story) -> History:
        story_id = next(name for name in _names(row) if name not in self._histories and not self._is_stored(name))
        self._histories[story_id] = History.of(replace(row, id=story_id))
        return self._histories[story_id]

    def _is_stored(self, name: str) -> bool:
        return self._is_taken[name] if name in self._is_taken else self._snapshot.numbers_of([name])[0] >= 0


def are_repeats(snapshot: Snapshot, rows: Sequence[Story], language: str | None) -> np.ndarray:
    """Whether each row is the only one that a stored story was made from, so that settling it would change nothing."""
    numbers = snapshot.numbers_of(row.id for row in rows)
    stored = zip(rows, snapshot[RECORD].get(numbers), snapshot[HISTORY].get(numbers))
    return np.array(
        [
            bool(record and not history and as_row(row)[:SAID] == record[:SAID] and language in (None, record[-1]))
            for row, record, history in stored
        ]
    )


def oldest_first(row: Story) -> tuple[Any, ...]:
    """A total order on rows, so that their order within a file decides nothing. `ingest` still numbers the file."""
    moments = (moment.timestamp() if moment else float("-inf") for moment in (row.published, updated_at(row)))
    return row.ingest, *moments, len(row.text), digest(row), row.id


def stories_named(names: Sequence[str], snapshot: Snapshot) -> dict[str, Story]:
    """The story that each name stands for, as its id or as any spelling of a URL that it has had."""
    found = snapshot.stories_by_id(names)
    claims = {name: address_claim(key) for name in names if (key := address_key(without_tracking(name)))}
    at_address = holders(snapshot, claims.values())
    for name in sorted(claims.keys() - found.keys()):
        stories = snapshot.stories([number for number in at_address[claims[name]] if number >= 0])
        if len(stories) > 1:
            ids = ", ".join(sorted(story.id for story in stories))
            raise UsageError(f"Several stories have the address {name}, among them {ids}. Name one by its id.")
        if stories:
            found[name] = stories[0]
    return found


def _is_version(row: Story, history: History, shares_id: bool, shares_address: bool) -> bool:
    story = history.story
    if row.meta.get(GUID_SCOPE) and row.meta[GUID_SCOPE] == story.meta.get(GUID_SCOPE):
        if not shares_id:  # the feed says that they are two, unless it has merely renumbered its items
            return any(same_under_one_id(version, row) for version in history.as_stories())
        # A guid that is the item's link may be a daily column's, and is then no more than an address.
        if address_key(plain_id(row.id)) != address_of(row) or not address_of(row) or dates_agree(story, row):
            return True
    same = same_at_one_address if shares_address else same_under_one_id
    return any(same(version, row) for version in history.as_stories())


def _spare_id(row: Story) -> str:
    return f"{plain_id(row.id)}~{crc32(content_of(row).encode()):08x}"


def _names(row: Story) -> Iterator[str]:
    yield row.id
    yield _spare_id(row)
    yield from (f"{_spare_id(row)}-{number}" for number in count(2))
