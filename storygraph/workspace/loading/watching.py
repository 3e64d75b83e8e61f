"""`watch`: keep ingesting and analysing, and tell what is new."""

import logging
import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from storygraph.errors import GraphUnfinished, InputError, StoreBusy, StoreError, UsageError
from storygraph.model.story import Story
from storygraph.reading import ReadOptions
from storygraph.text import languages
from storygraph.workspace.detecting import detect
from storygraph.workspace.loading.alerts import Alert, Announcer
from storygraph.workspace.loading.ingesting import Ingested, add_stories, source_names
from storygraph.workspace.session import Session, log

RETRY_SECONDS = 2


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
    """Follow folders, files, feed addresses or "-", and pass new events and big developments to `tell`.

    It runs until `stop` is set, or standard input ends if that is the only source, or with `once` until each
    source has been looked at. The store remembers what was told, so a later call carries on from there.
    Alerts are told again only if `tell` raised an error or the store failed.
    Returns the counts for the whole run.
    """
    from storygraph.reading.following import followers
    from storygraph.reading.inbox import Inbox
    from storygraph.reading.polling import Feed
    from storygraph.workspace.loading import conditions

    if not sources or (every is not None and not 0 < every < math.inf):
        raise UsageError("Watching takes at least one source, and a positive number of seconds between looks.")
    following = [
        one for source in dict.fromkeys(sources) for one in followers(os.fspath(source), options or ReadOptions())
    ]
    if language:
        languages.language(language)  # refuses an unknown one before anything is read
    if not once:
        log.info(f"Watching {', '.join(source_names(sources))}.")
    feeds = [source for source in following if once and isinstance(source, Feed)]
    conditions.recall(session, feeds)
    stop, total = stop or threading.Event(), Ingested()
    waiting: list[Story] = []
    unfinished: list[GraphUnfinished] = []
    announcer = Announcer(session, tell)
    started, due, trouble = False, True, ""
    with Inbox(following, every, once) as inbox:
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
                    with _despite(unfinished), session.writing() as snapshot:
                        announcer.start(snapshot)
                    started = True
                if waiting:
                    counted = replace(total)  # so that a write that fails counts nothing
                    with _despite(unfinished):
                        add_stories(session, iter(waiting), source_names(sources), counted, language)
                    _log_growth(total, counted)
                    total, waiting = counted, []
                with _despite(unfinished):
                    _analyse(session)
                announcer.announce()
                due, trouble = False, ""
            except StoreError as fault:
                # A store that never worked is misnamed. One that did may be busy, restarting or short of room.
                if once or not (started or isinstance(fault, StoreBusy)):
                    raise
                if str(fault) != trouble:
                    log.warning(f"{fault} Waiting for it.")
                trouble = str(fault)
                stop.wait(RETRY_SECONDS)
    if not stop.is_set():  # so all that the feeds gave is stored
        with _despite(unfinished):
            conditions.remember(session, feeds)
    if once and unfinished:  # a scheduler has to hear of it
        raise unfinished[0]
    return total


@contextmanager
def _despite(unfinished: list[GraphUnfinished]) -> Iterator[None]:
    """A write that was committed is done, even if Neo4j's graph could not be brought up to date after it."""
    try:
        yield
    except GraphUnfinished as fault:
        if not unfinished:
            log.warning(f"{fault} Watching goes on.")
        unfinished[:] = [fault]


def _log_growth(before: Ingested, after: Ingested) -> None:
    added, revised = after.added - before.added, after.revised - before.revised
    if added or revised:
        log.info(f"Stories: {added:,} added, {revised:,} revised.")


def _analyse(session: Session) -> None:
    with session.reading() as snapshot:
        pending = snapshot.header.totals.pending
    if pending:
        try:
            detect(session)
        except InputError as fault:  # later stories may mend it
            log.warning(str(fault))
