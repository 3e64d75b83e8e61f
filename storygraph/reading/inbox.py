"""Several followed sources as one stream of arrivals."""

import math
import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from storygraph.reading.following import LAST_LINE_SECONDS, Arrivals, Follower

_TICK = 0.1  # arrivals this close together are collected together
_MOST_WAITING = 64  # looks; then the sources wait for the store


class Inbox:
    """Looks at each source in a thread of its own, so that a slow feed holds up no other."""

    def __init__(self, followers: Sequence[Follower], every: float | None, once: bool) -> None:
        self._arrivals: queue.Queue[Arrivals | Exception | None] = queue.Queue(_MOST_WAITING)
        self._closed = threading.Event()
        self._open = len(followers)
        self._threads = [
            threading.Thread(target=self._follow, args=(source, every, once), daemon=True) for source in followers
        ]

    def __enter__(self) -> "Inbox":
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()

    @property
    def is_open(self) -> bool:
        return self._open > 0

    def collect(self, stop: threading.Event, everything: bool) -> Arrivals:
        """What arrives until the sources pause, or with `everything` until they end."""
        arrived: Arrivals = []
        deadline = time.monotonic() + (math.inf if everything else 1)
        while self._open and not stop.is_set() and time.monotonic() < deadline:
            try:
                found = self._arrivals.get(timeout=_TICK)
            except queue.Empty:
                if everything:
                    continue
                break
            if isinstance(found, Exception):
                raise found
            self._open -= found is None
            arrived += found or []
        return arrived

    def _follow(self, source: Follower, every: float | None, once: bool) -> None:
        patience = time.monotonic() + LAST_LINE_SECONDS + 1
        try:
            while not self._closed.is_set():
                if found := source.look():
                    self._put(found)
                pause = source.pause(None if once else every)
                is_stream, is_awaited = pause == 0, source.unfinished and time.monotonic() < patience
                if pause is None or (once and not is_stream and not is_awaited):
                    break
                self._closed.wait(pause)
            self._put(None)
        except Exception as fault:
            self._put(fault)

    def _put(self, found: Arrivals | Exception | None) -> None:
        while not self._closed.is_set():
            with suppress(queue.Full):
                return self._arrivals.put(found, timeout=_TICK)
        return None
