"""A large archive's history is that of its main matters: its storylines, and its biggest one-off events."""

from collections import Counter
from datetime import date

import numpy as np

from storygraph.model.kind import Kind
from storygraph.model.vectors import highest
from storygraph.store.layout.developments import KIND
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.stories import TIME
from storygraph.store.layout.storylines import IMPORTANCE, STORIES, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling.subjects import Subject, of_stories, of_storyline

ONE_OFF = 0.5  # the importance of each story of an event in no storyline, which may be a run of like notices


def main_matters(snapshot: Snapshot, entries: int, since: date | None, until: date | None) -> list[tuple[Subject, int]]:
    """The matters between two days, each with its share of so many entries. They are shared like seats, by D'Hondt."""
    matters, importance = _contenders(snapshot, since, until)
    main = highest(importance, entries)
    claims = importance[main, None] / np.arange(1, entries + 1)
    shares = Counter(matters[main][highest(claims.ravel(), entries) // entries].tolist())
    return [
        (of_storyline(snapshot, matter) if matter > 0 else of_stories(snapshot[MEMBERS].one(-matter)), share)
        for matter, share in shares.items()
    ]


def _contenders(snapshot: Snapshot, since: date | None, until: date | None) -> tuple[np.ndarray, np.ndarray]:
    """Each matter with news between two days, and its importance then.

    A matter is a storyline's number, or the negative of a one-off event's.
    """
    times, event = snapshot[TIME].all(), snapshot[EVENT].all()
    is_news = (event > 0) & (snapshot[KIND].all() != Kind.ROUTINE) & ~np.isnan(times) & within(times, since, until)
    line = snapshot[STORYLINE][event[is_news]]
    in_line, in_one_off = np.bincount(line[line > 0]), np.bincount(event[is_news][line == 0])
    lines, one_offs = np.flatnonzero(in_line), np.flatnonzero(in_one_off)
    # A storyline's importance goes with the root of its stories.
    of_lines = snapshot[IMPORTANCE][lines] * np.sqrt(in_line[lines] / snapshot[STORIES][lines])
    return np.append(lines, -one_offs), np.append(of_lines, ONE_OFF * in_one_off[one_offs])
