"""What `watch` has to tell, and how it tells each thing once and loses none."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from storygraph.errors import GraphUnfinished, StoreError
from storygraph.model.header import Alerts
from storygraph.model.kind import Kind
from storygraph.model.sets import unique
from storygraph.model.views import StoryView
from storygraph.store import described
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT, FIRST, MEMBERS
from storygraph.store.layout.stories import PENDING
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.views import views
from storygraph.workspace.session import Session, log
from storygraph.workspace.telling.subjects import storyline_name

EVENTS_AT_ONCE = 500
# A development is big once it has this many stories, and this share of those that its event had before it.
BIG, BIG_SHARE = 3, 0.1


@dataclass(frozen=True)
class Alert:
    """A new event, or a big development in a known one, as it stood when it was found."""

    event: str
    label: str
    size: int  # the stories of the event, or of the development
    story: StoryView  # the event's first, or the report that broke the development
    news: Literal["event", "development"]
    storyline_name: str | None  # its id is `story.storyline`

    def as_json(self) -> dict[str, Any]:
        own = {"news": self.news, "event": self.event, "label": self.label, "size": self.size}
        return own | self.story.as_json() | {"storyline_name": self.storyline_name}


class Position(NamedTuple):
    """How far the alerts have got."""

    event: int  # the last one
    story: int  # the first number that has not been looked at


class Announcer:
    """Alerts are claimed in the store before they are told, and confirmed after.

    So two watchers never both tell one, and a watcher that is killed in between leaves a trace for the next. A claim
    whose commit fails may hold all the same, so its alerts are told anyway: a repeat is better than a loss.
    """

    def __init__(self, session: Session, tell: Callable[[list[Alert]], object]) -> None:
        self._session, self._tell = session, tell
        self._unconfirmed: tuple[Position, Position] | None = None  # told from and to, which the store may not know

    def start(self, snapshot: Snapshot) -> None:
        """Within a write. What the store held before its first watch is not news."""
        alerts = snapshot.header.alerts
        if alerts and alerts.told < alerts.claimed:
            log.warning(
                f"The last watch was stopped while it printed E{alerts.told + 1} to E{alerts.claimed}. They are not "
                "repeated; if you missed them, see `storygraph events --sort newest`."
            )
        elif snapshot.notes.get("watch", {}).get("telling"):
            log.warning(
                "The last watch was stopped while it printed. If you missed a development, see `storygraph digest`."
            )
        _put(snapshot, _claimed(snapshot) if alerts else _latest(snapshot, 0))

    def announce(self) -> None:
        """Tell all that is new."""
        self._confirm()
        while self._is_behind():
            self._tell_next()
            self._confirm()

    def _is_behind(self) -> bool:
        with self._session.reading() as snapshot:
            claimed = _claimed(snapshot)
            return _latest(snapshot, claimed.story) != claimed

    def _tell_next(self) -> None:
        alerts = None
        try:
            with self._session.writing() as snapshot:
                before = _claimed(snapshot)
                latest = _latest(snapshot, before.story)
                after = latest._replace(event=min(latest.event, before.event + EVENTS_AT_ONCE))
                alerts = _new_events(snapshot, before, after) + _big_developments(snapshot, before, after)
                _put(snapshot, after, telling_from=before if alerts else None)
        except StoreError:
            if alerts is None:
                raise
        try:
            if alerts:
                self._tell(alerts)
        except Exception:
            with suppress(StoreError):  # then the next watch names what was not told
                self._move([after], before)
            raise
        self._unconfirmed = before, after

    def _confirm(self) -> None:
        if self._unconfirmed:
            self._move(list(self._unconfirmed), self._unconfirmed[1])
            self._unconfirmed = None

    def _move(self, expected: list[Position], position: Position) -> None:
        """Unless another watcher has moved on since."""
        with suppress(GraphUnfinished), self._session.writing() as snapshot:
            if _claimed(snapshot) in expected:
                _put(snapshot, position)


def _claimed(snapshot: Snapshot) -> Position:
    story = snapshot.notes.get("watch", {}).get("story", snapshot.size("story"))
    return Position((snapshot.header.alerts or Alerts()).claimed, story)


def _latest(snapshot: Snapshot, looked_at: int) -> Position:
    """As far as the stories are analysed."""
    pending = snapshot[PENDING].one(0)
    return Position(snapshot.size("event") - 1, int(pending[pending >= looked_at].min(initial=snapshot.size("story"))))


def _put(snapshot: Snapshot, position: Position, telling_from: Position | None = None) -> None:
    snapshot.header = replace(snapshot.header, alerts=Alerts((telling_from or position).event, position.event))
    snapshot.notes["watch"] = {"story": position.story, "telling": telling_from is not None}


def _new_events(snapshot: Snapshot, before: Position, after: Position) -> list[Alert]:
    firsts = snapshot[FIRST][np.arange(before.event + 1, after.event + 1)]
    return _alerts(snapshot, snapshot.in_order(firsts[firsts >= 0]), "event")


def _big_developments(snapshot: Snapshot, before: Position, after: Position) -> list[Alert]:
    """Those of known events that the new stories have made big."""
    events, sizes = unique(snapshot[EVENT][np.arange(before.story, after.story)]), {}
    for event in events[(events > 0) & (events <= before.event)].tolist():
        members = snapshot[MEMBERS].one(event)
        development = snapshot[DEVELOPMENT][members]
        for report in unique(development[(members >= before.story) & (development >= 0)]).tolist():
            own = members[development == report]
            enough = max(BIG, BIG_SHARE * np.argmax(development == report))
            was_the_event = own[0] == members[0] and snapshot[KIND][own[0]] == Kind.REPORT
            if np.sum(own < before.story) < enough <= np.sum(own < after.story) and not was_the_event:
                sizes[report] = len(own)
    reports = snapshot.in_order(list(sizes))
    return [
        replace(alert, size=sizes[n]) for n, alert in zip(reports.tolist(), _alerts(snapshot, reports, "development"))
    ]


def _alerts(snapshot: Snapshot, stories: np.ndarray, news: Literal["event", "development"]) -> list[Alert]:
    numbers, which = np.unique(snapshot[EVENT][stories], return_inverse=True)
    events = described.events(snapshot, numbers)
    return [
        Alert(events[at].id, events[at].label, events[at].size, story, news, storyline_name(snapshot, number))
        for at, number, story in zip(which.tolist(), stories.tolist(), views(snapshot, stories))
    ]
