"""Who reported it first, and how each outlet put it."""

from collections import Counter

import numpy as np

from storygraph.model.kind import Kind
from storygraph.model.storyline import FirstReport
from storygraph.store.layout.developments import KIND
from storygraph.store.layout.stories import COPY_OF, DAY_ONLY, OUTLET, TIME
from storygraph.store.snapshot import Snapshot


def first_reports(snapshot: Snapshot, numbers: np.ndarray) -> list[FirstReport]:
    """Each outlet's first report among these stories, earliest first. Stories with no outlet are left out.

    A preview or a column does not report the news, so an outlet that has only those comes last, with no place.
    """
    numbers = snapshot.in_order(numbers)
    numbers = numbers[np.argsort(snapshot[KIND][numbers] != Kind.REPORT, kind="stable")]
    outlets = snapshot[OUTLET].get(numbers)
    counts = Counter(filter(None, outlets))
    firsts = numbers[[outlets.index(outlet) for outlet in counts]]

    kinds = snapshot[KIND][firsts]
    earliest = np.where(kinds == Kind.REPORT, snapshot[TIME][firsts], np.nan)
    latest = earliest + snapshot[DAY_ONLY][firsts] * 86399
    places = 1 + np.sort(latest).searchsorted(earliest)  # one more than the outlets that were certainly earlier
    return [
        FirstReport(
            outlet=outlet,
            story=story.id,
            published=story.published,
            day_only=story.day_only,
            headline=story.headline,
            kind=Kind(kinds[at]).label,
            place=None if np.isnan(earliest[at]) else int(places[at]),
            stories=counts[outlet],
            is_copy=bool(original >= 0),
        )
        for at, (outlet, story, original) in enumerate(zip(counts, snapshot.stories(firsts), snapshot[COPY_OF][firsts]))
    ]
