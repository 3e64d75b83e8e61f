"""`watch`: keep ingesting and analysing, and tell each new event once."""

import logging
import math
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from storygraph.errors import InputError, StoreBusy, StoreError, UsageError
from storygraph.model.header import Alerts
from storygraph.model.story import Story
from storygraph.model.views import StoryView
from storygraph.reading import ReadOptions
from storygraph.store import described
from storygraph.store.layout.events import EVENT, FIRST
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.detecting import detect
from storygraph.workspace.ingesting import Ingested, add_stories, in_language, source_names
from storygraph.workspace.session import Session, log
from storygraph.workspace.views import views

ALERTS_AT_ONCE = 500
RETRY_SECONDS = 2


@dataclass(frozen=True)
class Alert:
    """A new event, as it stood when it was found."""

    event: str
    label: str
    size: int
    story: StoryView  # its first

    def as_json(self) -> dict[str, Any]:
        return {"event": self.event, "label": self.label, "size": self.size, **self.story.as_json()}


def watch(
    session: Session,
    *sources: str | os.PathLike[str],
    tell: Callable[[list[Alert]], object],
    every: float | None = None,
    once: bool = False,
    stop: threading.Event | None = None,
    language: str | None = None,
    options: ReadOptions | None = None,
) -> Ingested:
    """Follow folders, files, feed addresses or "-", and pass new events to `tell` as they are found.

    It runs until `stop` is set, or standard input ends if that is the only source, or with `once` until each
    source has been looked at. The store remembers what was told, so a later call carries on from there.
    Alerts are told again only if `tell` raised an error. Returns the counts for the whole run.
    """
    from storygraph.reading.following import follower
    from storygraph.reading.inbox import Inbox

    if not sources or (every is not None and not 0 < every < math.inf):
        raise UsageError("Watching takes at least one source, and a positive number of seconds between looks.")
    followers = [follower(os.fspath(source), options or ReadOptions()) for source in dict.fromkeys(sources)]
    with session.reading() as snapshot:
        in_language(snapshot.header, language)
    if not once:
        log.info(f"Watching {', '.join(source_names(sources))}.")
    stop, total = stop or threading.Event(), Ingested()
    waiting: list[Story] = []
    started, due, trouble = False, True, ""
    with Inbox(followers, every, once) as inbox:
        while not stop.is_set() and (due or inbox.is_open):
            for item in [] if trouble else inbox.collect(stop, everything=once):
                if isinstance(item, Story):
                    waiting.append(item)
                else:
                    total.skipped.append(item)
                    log.log(logging.WARNING if item.error else logging.DEBUG, str(item))
            if not (due := due or bool(waiting)):
                continue
            try:
                if not started:
                    _start(session, language)
                    started = True
                if waiting:
                    total, waiting = _take_in(session, waiting, source_names(sources), total), []
                _analyse(session)
                while _announce(session, tell):
                    pass
                due, trouble = False, ""
            except StoreError as fault:
                # A store that never worked is misnamed. One that did may be busy, restarting or short of room.
                if once or not (started or isinstance(fault, StoreBusy)):
                    raise
                if str(fault) != trouble:
                    log.warning(f"{fault} Waiting for it.")
                trouble = str(fault)
                stop.wait(RETRY_SECONDS)
    return total


def _start(session: Session, language: str | None) -> None:
    with session.writing() as snapshot:
        header = in_language(snapshot.header, language)
        alerts = header.alerts or Alerts(_last_event(snapshot), _last_event(snapshot))
        snapshot.header = replace(header, alerts=Alerts(alerts.claimed, alerts.claimed))
    if alerts.told < alerts.claimed:
        log.warning(
            f"The last watch was killed while it printed E{alerts.told + 1} to E{alerts.claimed}. They are not "
            "repeated; if you missed them, see `storygraph events --sort newest`."
        )


def _take_in(session: Session, stories: list[Story], names: list[str], before: Ingested) -> Ingested:
    after = replace(before)  # so that a write that fails counts nothing
    add_stories(session, iter(stories), names, after)
    added, revised = after.added - before.added, after.revised - before.revised
    if added or revised:
        log.info(f"Stories: {added:,} added, {revised:,} revised.")
    return after


def _analyse(session: Session) -> None:
    with session.reading() as snapshot:
        pending = snapshot.header.totals.pending
    if pending:
        try:
            detect(session)
        except InputError as fault:  # later stories may mend it
            log.warning(str(fault))


def _announce(session: Session, tell: Callable[[list[Alert]], object]) -> bool:
    """Tell the next events, and say whether there were any.

    They are claimed in the store before they are told and confirmed after. So two watchers never both tell one,
    and a watcher that is killed in between leaves a trace for the next.
    """
    with session.reading() as snapshot:
        if _last_event(snapshot) <= (snapshot.header.alerts or Alerts()).claimed:
            return False
    with session.writing() as snapshot:
        before = snapshot.header.alerts or Alerts()
        last = min(_last_event(snapshot), before.claimed + ALERTS_AT_ONCE)
        alerts = _alerts(snapshot, before.claimed + 1, last)
        snapshot.header = replace(snapshot.header, alerts=Alerts(before.told, last))
    try:
        if alerts:
            tell(alerts)
    except Exception:
        _confirm(session, last, before.claimed)
        raise
    _confirm(session, last, last)
    return True


def _confirm(session: Session, claimed: int, told: int) -> None:
    with session.writing() as snapshot:
        if (snapshot.header.alerts or Alerts()).claimed == claimed:
            snapshot.header = replace(snapshot.header, alerts=Alerts(told, told))


def _alerts(snapshot: Snapshot, first: int, last: int) -> list[Alert]:
    firsts = snapshot[FIRST][np.arange(first, last + 1)]
    firsts = snapshot.in_order(firsts[firsts >= 0])
    events = described.events(snapshot, snapshot[EVENT][firsts])
    return [Alert(event.id, event.label, event.size, story) for event, story in zip(events, views(snapshot, firsts))]


def _last_event(snapshot: Snapshot) -> int:
    return snapshot.size("event") - 1
