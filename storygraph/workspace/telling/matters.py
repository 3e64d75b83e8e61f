"""A large or mixed archive is told through its main matters: its storylines, and its biggest one-off events."""

from collections import Counter
from datetime import date

import numpy as np

from storygraph.model.kind import Kind
from storygraph.model.vectors import highest
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.stories import TIME
from storygraph.store.layout.storylines import IMPORTANCE, STORIES, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling.subjects import Subject, of_stories, of_storyline

ONE_OFF = 0.5  # the importance of each report of an event in no storyline, which may be a run of like notices


def main_matters(snapshot: Snapshot, entries: int, since: date | None, until: date | None) -> list[tuple[Subject, int]]:
    """The matters between two days, each with its share of so many entries.

    They are shared like seats, by D'Hondt, but none gets more than it has developments.
    """
    matters, importance, developments = _contenders(snapshot, since, until)
    main, seat = highest(importance, entries), np.arange(1, entries + 1)
    claims = importance[main, None] / seat * (seat <= developments[main, None].clip(min=1))
    shares = Counter(matters[main][highest(claims.ravel(), entries) // entries].tolist())
    return [
        (of_storyline(snapshot, matter) if matter > 0 else of_stories(snapshot[MEMBERS].one(-matter)), share)
        for matter, share in shares.items()
    ]


def _contenders(snapshot: Snapshot, since: date | None, until: date | None) -> tuple[np.ndarray, ...]:
    """Each matter with reports between two days, and its importance and number of developments then.

    A matter is a storyline's number, or the negative of a one-off event's.
    """
    times, event = snapshot[TIME].all(), snapshot[EVENT].all()
    is_report = (event > 0) & (snapshot[KIND].all() == Kind.REPORT)
    reports = np.flatnonzero(is_report & ~np.isnan(times) & within(times, since, until))
    line = snapshot[STORYLINE][event[reports]]
    matter = np.where(line > 0, line, -event[reports])
    matters, which, sizes = np.unique(matter, return_inverse=True, return_counts=True)
    # A storyline's importance goes with the root of its stories.
    lines = matters.clip(min=0)
    of_lines = snapshot[IMPORTANCE][lines] * np.sqrt(sizes / snapshot[STORIES][lines].clip(min=1))
    developments = np.bincount(which, snapshot[DEVELOPMENT][reports] == reports)
    return matters, np.where(matters > 0, of_lines, ONE_OFF * sizes), developments
