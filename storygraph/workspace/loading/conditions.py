"""Each feed's `ETag` and `Last-Modified`, kept in the store from one `watch --once` to the next."""

from storygraph.reading.polling import Feed
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session


def recall(session: Session, feeds: list[Feed]) -> None:
    """Let each feed be asked only for what has changed since an earlier run."""
    if feeds:
        with session.reading() as snapshot:
            known = _conditions(snapshot)
        for feed in feeds:
            feed.conditions = known.get(feed.key, {})


def remember(session: Session, feeds: list[Feed]) -> None:
    """A feed with an unreadable item is fetched whole again, so that every run reports the item."""
    if feeds:
        with session.writing() as snapshot:
            known = _conditions(snapshot) | {feed.key: feed.conditions if feed.is_sound else {} for feed in feeds}
            snapshot.notes["feeds"] = {"gone": _stories_gone(snapshot), "conditions": known}


def _conditions(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """By `Feed.key`. They lapse when a story is taken out, since a feed may still hold it."""
    note = snapshot.notes.get("feeds", {})
    return note["conditions"] if note.get("gone") == _stories_gone(snapshot) else {}


def _stories_gone(snapshot: Snapshot) -> int:
    return snapshot.size("story") - snapshot.header.totals.stories
