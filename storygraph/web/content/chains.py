"""The chain that a reader's controls ask for."""

from dataclasses import replace

import numpy as np

from storygraph.errors import NotFound, require
from storygraph.model.chain import Chain, NoChain
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.web.controls import Controls
from storygraph.workspace import connecting
from storygraph.workspace.facade import Workspace


def chain(graph: Workspace, controls: Controls) -> Chain:
    """Without its alternatives."""
    if not (controls.steps or controls.is_all_pinned):
        return _search(graph, controls)
    with graph.reading() as snapshot:
        if controls.steps and (snapshot.numbers_of(controls.steps) < 0).any():
            raise NotFound("One of this chain's stories is no longer in the archive.")
        return connecting.score(snapshot, controls.steps or (controls.start, *controls.pins, controls.goal))


def alternatives(graph: Workspace, controls: Controls, shown: Chain) -> list[Chain]:
    """With every step pinned there could be none, so then the search goes without the pins."""
    try:
        best = _search(graph, replace(controls, via=()) if controls.is_all_pinned else controls, controls.alternatives)
    except NoChain:
        return []
    return [other for other in (best, *best.alternatives) if other.id != shown.id][: controls.alternatives]


def stray_pins(snapshot: Snapshot, controls: Controls) -> list[str]:
    """The pinned stories that were not published between the two ends, as after a change of ends."""
    first, last = np.sort(snapshot[TIME][snapshot.numbers_of([controls.start, controls.goal])])
    times = snapshot[TIME][snapshot.numbers_of(controls.pins)]
    return [story for story, time in zip(controls.pins, times) if not np.isnan(last) and (time < first or time > last)]


def place_of(snapshot: Snapshot, controls: Controls, story: str) -> int:
    """Where a story would go among the steps: by its date, or failing that before the last."""
    *times, time = snapshot[TIME][snapshot.numbers_of([*controls.steps, story])]
    if np.isnan([*times, time]).any():
        return len(times) - 1
    return 0 if time < times[0] else len(times) if time > times[-1] else 1 + sum(other <= time for other in times[1:-1])


def _search(graph: Workspace, controls: Controls, alternatives: int = 0) -> Chain:
    ends = controls.start, controls.goal
    require({"Both ends are the same story": controls.start != controls.goal})
    avoid = [story for story in controls.avoid if story not in ends]
    return graph.connect(
        *ends, length=controls.length, via=controls.pins, avoid=avoid, alternatives=alternatives, save=False
    )
