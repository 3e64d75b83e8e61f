"""Each story's event, novelty and nearest earlier story; and each event's record."""

import numpy as np

from storygraph.events.detection import cluster
from storygraph.events.numbering import number_events
from storygraph.model.arrays import offsets
from storygraph.model.sets import difference, union, unique
from storygraph.store.layout.events import (
    END,
    EVENT,
    FIRST,
    FORMER_EVENT,
    MEANING,
    MEMBERS,
    NEAREST,
    NOVELTY,
    SIZE,
    START,
)
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.stages import languages
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    analysis, numbers = batch.analysis, batch.corpus.numbers
    nearest_before = analysis.nearest
    cluster(batch.corpus, analysis, batch.settings)
    languages.join_events(snapshot, batch)
    number_events(analysis, is_vacant=snapshot[SIZE][analysis.former_event] == 0)
    snapshot.claim("event", analysis.last_event + 1 - snapshot.size("event"))
    snapshot[NOVELTY][numbers] = analysis.novelty
    changed = np.flatnonzero(analysis.nearest != nearest_before)  # the others' nearest may lie outside the window
    snapshot[NEAREST][numbers[changed]] = np.where(analysis.nearest >= 0, numbers[analysis.nearest], -1)[changed]
    join(snapshot, numbers[batch.new], analysis.event[batch.new])
    batch.events = unique(analysis.event[batch.new])


def forget(snapshot: Snapshot, departure: Departure) -> None:
    numbers, events = departure.numbers, departure.events
    firsts = snapshot[FIRST][events]
    snapshot[FORMER_EVENT][numbers] = snapshot[EVENT][numbers]
    snapshot[EVENT][numbers] = 0
    snapshot[MEANING].erase(numbers)
    _record(snapshot, events, difference(snapshot[MEMBERS].get(events)[1], numbers))
    heirs = snapshot[FIRST][events]
    for column in (NOVELTY, NEAREST):  # where an event's first story goes, the next is as new as it was
        snapshot[column][heirs[heirs >= 0]] = snapshot[column][firsts[heirs >= 0]]
        snapshot[column][numbers] = column.empty


def reset(snapshot: Snapshot) -> None:
    analysed = np.flatnonzero(snapshot[EVENT].all())
    snapshot[FORMER_EVENT][analysed] = snapshot[EVENT][analysed]
    for table in (EVENT, NOVELTY, NEAREST, MEANING, MEMBERS, SIZE, FIRST, START, END):
        snapshot[table].clear()
    snapshot.tally(events=-snapshot.header.totals.events)


def join(snapshot: Snapshot, numbers: np.ndarray, events: np.ndarray) -> None:
    """Put stories in events."""
    snapshot[EVENT][numbers] = events
    snapshot[FORMER_EVENT][numbers] = 0
    events = unique(events)
    _record(snapshot, events, union(snapshot[MEMBERS].get(events)[1], numbers))


def _record(snapshot: Snapshot, events: np.ndarray, members: np.ndarray) -> None:
    """Write the records of these ascending events, which now have just these members."""
    members = snapshot.in_order(members)
    place = events.searchsorted(snapshot[EVENT][members])
    order, sizes = np.argsort(place, kind="stable"), np.bincount(place, minlength=len(events))
    firsts = np.where(sizes > 0, np.append(members[order], -1)[offsets(sizes)[:-1]], -1)
    ends = np.full(len(events), np.nan)
    np.fmax.at(ends, place, snapshot[TIME][members])
    snapshot.tally(events=np.count_nonzero(sizes) - np.count_nonzero(snapshot[SIZE][events]))
    snapshot[MEMBERS].put(events, sizes, members[order])
    snapshot[SIZE][events], snapshot[FIRST][events] = sizes, firsts
    snapshot[START][events], snapshot[END][events] = snapshot[TIME][firsts], ends
