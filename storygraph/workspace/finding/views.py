"""Stories with what was found about them, as every question returns them."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time

import numpy as np

from storygraph.model.arrays import pieces
from storygraph.model.kind import Kind
from storygraph.model.storyline import storyline_id
from storygraph.model.views import StoryView, event_id
from storygraph.store.layout import developments, events, stories
from storygraph.store.layout.storylines import STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers

PAGE = 2000  # stories fetched at a time


def views(snapshot: Snapshot, numbers: Numbers) -> Iterator[StoryView]:
    """These stories, a page at a time. Iterate inside the `reading` block."""
    labels = {kind.value: kind.label for kind in Kind}
    for page in pieces(np.asarray(numbers, np.int64), PAGE):
        originals, event = snapshot.ids(snapshot[stories.COPY_OF][page]), snapshot[events.EVENT][page]
        first, novelty = (snapshot[events.FIRST][event] == page).tolist(), snapshot[events.NOVELTY][page].tolist()
        kinds = [labels[kind] for kind in snapshot[developments.KIND][page].tolist()]
        broke = (snapshot[developments.BROKE][event] == page).tolist()
        reports = snapshot.ids(snapshot[developments.DEVELOPMENT][page])
        storylines = snapshot[STORYLINE][event].tolist()
        for at, (s, number) in enumerate(zip(snapshot.stories(page), event.tolist())):
            view = StoryView(
                s.id, s.title, s.text, s.published, s.day_only, s.source, s.url, s.meta, s.ingest, s.language
            )
            view.copy_of = originals[at] or None
            if number:
                view.event, view.first, view.novelty = event_id(number), first[at], round(novelty[at], 6)
                view.kind, view.broke, view.development = kinds[at], broke[at], reports[at] or None
                view.storyline = storyline_id(storylines[at]) if storylines[at] else None
            yield view


def within(times: np.ndarray, since: date | None, until: date | None) -> np.ndarray:
    """Which times fall between two days in UTC, both included. Undated ones do only if neither day is given."""
    inside = np.ones(len(times), bool)
    if since:
        inside &= times >= datetime.combine(since, time.min, UTC).timestamp()
    if until:
        inside &= times <= datetime.combine(until, time.max, UTC).timestamp()
    return inside
