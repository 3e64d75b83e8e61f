"""`ingest` and `remove`: stories in and out, each run as one write."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from storygraph.errors import InputError, NotFound, UsageError
from storygraph.model.header import Ingest
from storygraph.model.progress import Progress, silent
from storygraph.model.sets import union, unique
from storygraph.model.story import Story
from storygraph.reading import ReadOptions, Skipped, read, read_records
from storygraph.store.chains import forget_stories
from storygraph.store.layout.stories import COPY_OF, INGEST
from storygraph.store.layout.versions import HISTORY
from storygraph.store.snapshot import Snapshot
from storygraph.text import languages
from storygraph.text.recognising import recognise
from storygraph.workspace.indexing.stories import drop_stories, put_stories
from storygraph.workspace.loading.arrivals import Arrivals, batches
from storygraph.workspace.loading.claims import file_unshared
from storygraph.workspace.loading.identity import Settlement, Tally, stories_named
from storygraph.workspace.session import Session, log

Source = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]


@dataclass
class Ingested:
    number: int | None = None  # for `remove(ingest=...)`; None if nothing was added
    added: int = 0
    revised: int = 0
    known: int = 0  # already there
    versions: int = 0  # of those, the rows that brought another version of their story
    copies: int = 0  # of those added
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def errors(self) -> list[Skipped]:
        """What looked like a story but could not be read."""
        return [skipped for skipped in self.skipped if skipped.error]


def ingest(
    session: Session,
    *sources: Source,
    language: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Ingested:
    """Load files, folders, feed addresses, "-" for standard input, dicts, lists of dicts, or DataFrames.

    What cannot be read is listed in the result, and the rest is kept. If no source can be read at all, that is
    an InputError.
    """
    with session.reading():
        pass  # a wrong store is refused before a long read, and one in a source folder is seen to be open
    result = Ingested()
    stories = _stories(sources, options or ReadOptions(), result)
    add_stories(session, stories, source_names(sources), result, language, progress)
    return result


def add_stories(
    session: Session,
    stories: Iterator[Story],
    names: list[str],
    result: Ingested,
    language: str | None = None,
    progress: Progress = silent,
) -> None:
    """Store stories in one write and count them in `result`. If that has a number, they join that ingest."""
    chosen = language and languages.language(language).name
    with Arrivals() as arrivals:
        for batch in batches(stories):  # before the store is locked, or a file made for it
            arrivals.add(batch)
            progress("Reading stories", len(arrivals), None)
        with session.writing() as snapshot:
            number = result.number or max((ingest.number for ingest in snapshot.header.ingests), default=0) + 1
            first, tally, revised = snapshot.size("story"), Tally(), set[int]()
            unshared, contested = arrivals.divided(snapshot, chosen)
            for batch in batches(unshared):
                _stamp(snapshot, batch, number, chosen)
                file_unshared(snapshot, put_stories(snapshot, batch), batch)
                progress("Storing stories", snapshot.size("story") - first, len(arrivals))
            for batch in batches(contested):
                _stamp(snapshot, batch, number, chosen)
                settlement = Settlement(snapshot, batch, tally, chosen)
                if changed := settlement.added + settlement.revised:
                    revised.update(put_stories(snapshot, changed).tolist())
                settlement.save()
            added = np.arange(first, snapshot.size("story"))
            if len(added):
                _record(snapshot, number, names, len(added))
            copies = int(np.count_nonzero(snapshot[COPY_OF][added] >= 0))
    result.number = number if len(added) else result.number
    result.added += len(added)
    revised.difference_update(added.tolist())
    result.revised += len(revised)
    result.known += len(arrivals) - len(added) - len(revised)
    result.versions += tally.kept
    result.copies += copies
    if tally.disputed:
        log.warning(
            f"Rows that give a stored story another date: {tally.disputed:,}. The more precise date was kept, or "
            "else the earlier. To correct a date, `storygraph remove` the story and ingest it again."
        )


def _stamp(snapshot: Snapshot, rows: list[Story], ingest: int, language: str | None) -> None:
    usual = snapshot.header.language if snapshot.header.totals.stories else None
    for row, name in zip(rows, [language] * len(rows) if language else recognise(rows, usual)):
        row.ingest, row.language = ingest, name


def _record(snapshot: Snapshot, number: int, names: list[str], added: int) -> None:
    before = sum(ingest.added for ingest in snapshot.header.ingests if ingest.number == number)
    # Whole paths, so that `export` knows these files from any folder.
    sources = [os.path.abspath(name) if os.path.exists(name) else name for name in names]  # noqa: PTH100, PTH110
    record = Ingest(number, sources, datetime.now(UTC).isoformat(timespec="seconds"), before + added)
    others = [ingest for ingest in snapshot.header.ingests if ingest.number != number]
    snapshot.header = replace(snapshot.header, ingests=[*others, record])


def remove(session: Session, *names: str, ingest: int | None = None) -> int:
    """Take out stories by id or URL, or all that one ingest added, with their versions and chains. Returns how many."""
    if not names and ingest is None:
        raise UsageError("Name the stories to remove, or an ingest. `storygraph status` lists the ingests.")
    with session.reading() as snapshot:
        snapshot.require_stories()
    with session.writing() as snapshot:
        found = stories_named(names, snapshot)
        if missing := [name for name in names if name not in found]:
            raise NotFound(
                f"No story has the id or URL {missing[0]!r}, so nothing was removed. "
                "Find its id with `storygraph search`."
            )
        numbers = unique(snapshot.numbers_of(story.id for story in found.values()))
        if ingest is not None:
            if not (ingest and len(added := np.flatnonzero(snapshot[INGEST].all() == ingest))):
                raise NotFound(f"No story came with ingest {ingest}. `storygraph status` lists the ingests.")
            numbers = union(numbers, added)
        ids, gone = set(snapshot.ids(numbers)), Counter(snapshot[INGEST][numbers].tolist())
        forget_stories(snapshot, ids)
        snapshot[HISTORY].erase(numbers)
        drop_stories(snapshot, numbers)
        ingests = [replace(record, added=record.added - gone[record.number]) for record in snapshot.header.ingests]
        snapshot.header = replace(snapshot.header, ingests=ingests)
    return len(numbers)


def _stories(sources: tuple[Source, ...], options: ReadOptions, result: Ingested) -> Iterator[Story]:
    """The stories of every source. What was skipped goes into `result`."""
    for source in sources:
        count = 0
        try:
            for item in _read(source, options):
                if isinstance(item, Skipped):
                    result.skipped.append(item)
                else:
                    count += 1
                    yield item
        except InputError as error:
            if len(sources) == 1 and not count:
                raise
            result.skipped.append(Skipped(source_names([source])[0], str(error), True))


def _read(source: Any, options: ReadOptions) -> Iterator[Story | Skipped]:
    if isinstance(source, str | os.PathLike):
        return read(os.fspath(source), options)
    if isinstance(source, Mapping):
        return read_records([source], options)
    return read_records(source.to_dict("records") if hasattr(source, "columns") else source, options)


def source_names(sources: Iterable[Source]) -> list[str]:
    """Feed addresses lose their query and credentials, which often hold a key."""
    names = [os.fspath(source) if isinstance(source, str | os.PathLike) else "records" for source in sources]
    return [re.sub(r"(?<=://)[^/]*@|\?.*", "", name) if "://" in name else name for name in names]
