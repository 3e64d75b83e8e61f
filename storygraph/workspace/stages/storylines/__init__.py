"""Each event's storyline and the edges into it; and each storyline's record.

Events that changed are grouped afresh with their neighbours, and with the storylines that any of those are in. Letting
storylines only grow would be cheaper, but each would swell until it barely passed for an affair.
"""

import numpy as np

from storygraph.model.sets import difference, union
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import MEMBERS, SIZE
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Table
from storygraph.storylines.affairs import find_affairs
from storygraph.workspace.stages.batch import Batch, Departure
from storygraph.workspace.stages.storylines import linking, profiles, records


def update(snapshot: Snapshot, batch: Batch) -> None:
    events = union(batch.events, batch.analysis.event[batch.counted])
    profiles.save(snapshot, batch.window, events)
    _regroup(snapshot, events, storylines=events[:0])


def forget(snapshot: Snapshot, departure: Departure) -> None:
    events = departure.events
    profiles.save(snapshot, snapshot.window(snapshot[MEMBERS].get(events)[1]), events)
    # A name may have words that only these stories had, even if their events have since left its storyline.
    named = union(snapshot[layout.STORYLINE][events], snapshot[layout.NAMED_FROM].find(departure.numbers)[1])
    named = named[snapshot[layout.STORIES][named] > 0]
    snapshot[layout.NAMED_AT][named] = 0
    _regroup(snapshot, events, named)


def reset(snapshot: Snapshot) -> None:
    for table in vars(layout).values():
        if isinstance(table, Table) and table not in (layout.ANCHOR, layout.ANCHORED):
            snapshot[table].clear()
    snapshot.tally(storylines=-snapshot.header.totals.storylines)


def _regroup(snapshot: Snapshot, changed: np.ndarray, storylines: np.ndarray) -> None:
    """Around the events that changed, and these storylines besides."""
    is_all = np.count_nonzero(snapshot[SIZE][changed]) == snapshot.header.totals.events
    near = changed if is_all else union(changed, profiles.neighbours(snapshot, changed))
    open_storylines = difference(np.append(snapshot[layout.STORYLINE][near], storylines), [0])
    involved = union(near, snapshot[layout.EVENTS].get(open_storylines)[1])
    before = snapshot[layout.STORYLINE][involved]

    loaded = profiles.load(snapshot, involved)
    affair, chances = find_affairs(loaded.profiles, snapshot[layout.STORYLINE][loaded.events] > 0)
    snapshot[layout.STORYLINE][involved[snapshot[SIZE][involved] == 0]] = 0
    records.save(snapshot, loaded, affair, chances, open_storylines)
    linking.save(snapshot, loaded, changed, moved=involved[snapshot[layout.STORYLINE][involved] != before])
