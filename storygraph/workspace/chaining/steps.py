"""Stored stories as the steps of a chain."""

import numpy as np

from storygraph.model.chain import Step
from storygraph.store import described
from storygraph.store.layout.events import EVENT
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers


def steps(snapshot: Snapshot, numbers: Numbers) -> list[Step]:
    distinct, places = np.unique(snapshot[EVENT][np.asarray(numbers, int)], return_inverse=True)
    events = described.events(snapshot, distinct)
    return [
        Step(
            id=story.id,
            title=story.headline,
            published=story.published.isoformat() if story.published else None,
            source=story.source,
            url=story.url,
            event=events[place].id,
            event_label=events[place].label,
            event_size=events[place].size,
        )
        for story, place in zip(snapshot.stories(numbers), places)
    ]
