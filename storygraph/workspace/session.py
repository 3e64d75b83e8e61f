"""What every job shares: the store, its current snapshot, and finding a story by name."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import TYPE_CHECKING, Self

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.story import Story
from storygraph.store.protocol import Store
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.identity import stories_named

if TYPE_CHECKING:
    from storygraph.text.search import Matches

log = logging.getLogger("storygraph")

RUNNERS_UP = 3
PROMINENCE = 0.04  # a story in an event of twelve beats a lone story that matches a tenth better


class Session:
    """Threads may share a session: they take turns."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._turn = threading.RLock()
        self._snapshot: Snapshot | None = None

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """One consistent state of the store. Blocks nest, and loaded columns are kept until the store changes."""
        with self._turn, self.store.reading():
            yield self._current()

    @contextmanager
    def writing(self, wait: float = 30) -> Iterator[Snapshot]:
        """The state to build on, as the only writer. Not inside a `reading` block."""
        with self._turn, self.store.writing(wait):
            yield self._current()

    def locate(self, name: str) -> int:
        """The row of the story named by an id, a URL, an event's id (its first story) or words to search for."""
        with self.reading() as snapshot:
            corpus = snapshot.corpus
            if story := stories_named([name], self.store).get(name):
                return corpus.ids.index(story.id)
            if number := event_number(name):
                return int(self.event_rows(number)[0])
            matches = self.matches(name)
            # A mistyped id or address must not turn into a search that finds some other story.
            is_code = "://" in name or bool(re.fullmatch(r"\S*\d\S*", name))
            good = matches.in_title == 1 if is_code else matches.coverage > 0.5
            rows, scores = matches.rows[good], matches.scores[good]
            if snapshot.is_analysed and len(rows) > 1:  # of similar matches, people mean the one that made news
                sizes = np.where(
                    snapshot.analysis.event[rows], snapshot.analysis.event_sizes[snapshot.analysis.event[rows]], 1
                )
                rows = rows[np.argsort(-scores * (1 + PROMINENCE * np.log(sizes)), kind="stable")]
            if not len(rows):
                raise NotFound(f"No story has the id, URL or words {name!r}. Look for it with `storygraph search`.")
            taken, *others = (_cited(story) for story in self.stories_in(rows[: 1 + RUNNERS_UP]))
            log.info("\n".join([f"Took {taken} for {name!r}.", *(f"  also matching: {other}" for other in others)]))
            return int(rows[0])

    def matches(self, words: str) -> "Matches":
        from storygraph.text.languages import language
        from storygraph.text.search import search

        with self.reading() as snapshot:
            return search(snapshot.corpus, words, language(snapshot.header.language))

    def known_event(self, name: str) -> int:
        """The number of the event with an id such as "E12"."""
        if not (number := event_number(name)):
            raise NotFound(f"{name!r} is not an event's id, such as E12. List them with `storygraph events`.")
        self.event_rows(number)
        return number

    def event_rows(self, number: int) -> np.ndarray:
        with self.reading() as snapshot:
            rows = np.flatnonzero(snapshot.analysis.event == number)
        if not len(rows):
            raise NotFound(f"There is no event E{number}. List them with `storygraph events`.")
        return rows

    def stories_in(self, rows: Iterable[int]) -> list[Story]:
        """The stories in these rows, in the same order."""
        with self.reading() as snapshot:
            ids = [snapshot.corpus.ids[row] for row in rows]
            found = self.store.stories(ids)
        return [found[story_id] for story_id in ids]

    def _current(self) -> Snapshot:
        header = self.store.header()
        if self._snapshot is None or self._snapshot.header != header:
            self._snapshot = Snapshot(self.store, header)
        return self._snapshot


def event_number(name: str) -> int | None:
    """12 for "E12"."""
    return int(name[1:]) if re.fullmatch(r"[Ee][1-9][0-9]{0,8}", name) else None


def listed(names: Iterable[str] | None) -> list[str]:
    """One name is taken as a list of one, not as its letters."""
    return [names] if isinstance(names, str) else list(() if names is None else names)


def _cited(story: Story) -> str:
    day = f"{story.published.date()}, " if story.published else ""
    return f"{story.id} ({day}{story.headline})"
