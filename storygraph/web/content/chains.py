"""The chain that a reader's controls ask for."""

from dataclasses import replace

import numpy as np

from storygraph.errors import NotFound, UsageError, require
from storygraph.model.chain import Chain, NoChain, chain_id
from storygraph.model.sets import unique
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.web.controls import Controls
from storygraph.workspace.chaining import connecting
from storygraph.workspace.facade import Workspace


def chain(graph: Workspace, controls: Controls) -> Chain:
    if not (controls.steps or controls.is_all_pinned):
        return _search(graph, controls)
    steps = controls.steps or (controls.start, *controls.pins, controls.goal)
    with graph.reading() as snapshot:
        if (snapshot.numbers_of(controls.steps) < 0).any():
            raise NotFound("One of this chain's stories is no longer in the archive.")
        others = {other.id: other for other in _rivals(graph, controls)} if controls.alternatives else {}
        held = others.pop(chain_id(steps), None) or connecting.score(snapshot, steps)
    return replace(held, alternatives=list(others.values())[: controls.alternatives])


def stray_pins(snapshot: Snapshot, controls: Controls) -> list[str]:
    """The pinned stories that were not published between the two ends, as after a change of ends."""
    asked = [controls.start, controls.goal, *controls.pins]
    if not (order := _in_order(snapshot, asked)):
        return []
    first, last = sorted(map(order.index, asked[:2]))
    return order[:first] + order[last + 1 :]


def place_of(snapshot: Snapshot, controls: Controls, story: str) -> int:
    """Where a story would go among the steps: by its date, or failing that before the last."""
    order = _in_order(snapshot, [*controls.steps, story])
    return order.index(story) if order else len(controls.steps) - 1


def _in_order(snapshot: Snapshot, ids: list[str]) -> list[str]:
    """In story order. Empty if they have none, because one is no story's id or all are undated."""
    numbers = unique(snapshot.numbers_of(ids))
    has_order = numbers[0] >= 0 and not np.isnan(snapshot[TIME][numbers]).all()
    return snapshot.ids(snapshot.in_order(numbers)) if has_order else []


def _rivals(graph: Workspace, controls: Controls) -> list[Chain]:
    """With every step pinned there could be no alternative, so then the search goes without the pins."""
    try:
        best = _search(graph, replace(controls, via=()) if controls.is_all_pinned else controls)
    except (NoChain, UsageError):
        return []
    return [replace(best, alternatives=[]), *best.alternatives]


def _search(graph: Workspace, controls: Controls) -> Chain:
    ends = controls.start, controls.goal
    require({"Both ends are the same story": controls.start != controls.goal})
    avoid = [story for story in controls.avoid if story not in ends]
    return graph.connect(
        *ends, length=controls.length, via=controls.pins, avoid=avoid, alternatives=controls.alternatives, save=False
    )
