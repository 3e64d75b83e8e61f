"""Listing a story's versions, and making another one prevail."""

from dataclasses import dataclass
from datetime import datetime

from storygraph.errors import NotFound
from storygraph.store.layout.versions import HISTORY
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.loading.history import History
from storygraph.workspace.loading.identity import stories_named
from storygraph.workspace.session import Session


@dataclass(frozen=True)
class Version:
    """One wording of a story, with what its first row said."""

    version: int  # from 1, in the order of arrival
    prevails: bool
    title: str
    text: str
    published: datetime | None
    day_only: bool
    updated: datetime | None
    url: str | None
    ingest: int


def versions(snapshot: Snapshot, story: str) -> list[Version]:
    """Every wording that the story with this id or URL has had. Most have one."""
    return versions_of(snapshot, _number(snapshot, story))


def versions_of(snapshot: Snapshot, number: int) -> list[Version]:
    history = _history(snapshot, number)
    best = history.prevailing()
    return [
        Version(at, w is best, w.title, w.text, w.published, w.day_only, w.updated, w.url, w.ingest)
        for at, w in enumerate(history.wordings, 1)
    ]


def prefer(session: Session, story: str, version: int) -> Version:
    """Make a version of the story with this id or URL prevail over those that it has now. `detect` then analyses it."""
    from storygraph.workspace.indexing.stories import put_stories

    with session.reading() as snapshot:
        snapshot.require_stories()
    with session.writing() as snapshot:
        number = _number(snapshot, story)
        history = _history(snapshot, number)
        if not 1 <= version <= len(history.wordings):
            raise NotFound(f"Story {history.story.id} has no version {version}. `storygraph versions` lists them.")
        if len(history.wordings) > 1:
            history.prefer(history.wordings[version - 1])
            put_stories(snapshot, [history.story])
            snapshot[HISTORY].put({number: history.as_record()})
        return versions_of(snapshot, number)[version - 1]


def _number(snapshot: Snapshot, name: str) -> int:
    snapshot.require_stories()
    if (story := stories_named([name], snapshot).get(name)) is None:
        raise NotFound(f"No story has the id or URL {name!r}. Find its id with `storygraph search`.")
    return int(snapshot.numbers_of([story.id])[0])


def _history(snapshot: Snapshot, number: int) -> History:
    return History.of(snapshot.stories([number])[0], snapshot[HISTORY].one(number))
