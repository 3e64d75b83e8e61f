"""What `detect` does, stage by stage. Each stage is a module with three functions:

update(snapshot, batch)      analyse a batch of stories
forget(snapshot, departure)  let go of analysed stories that are being corrected or removed
reset(snapshot)              let go of everything, before a rebuild

They run in the order of STAGES, so each sees what those before it have done. Only `reset` may read a whole table.
The stages are imported on first use, so that a plain `ingest` never loads the algorithms.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

import numpy as np

from storygraph.model.progress import Progress
from storygraph.model.sets import unique
from storygraph.store.layout.events import EVENT
from storygraph.store.snapshot import Snapshot

STAGES = {
    "counts": "Counting words",
    "topics": "Fitting topics",
    "kinds": "Telling reports from comment",
    "events": "Finding events",
    "names": "Finding names",
    "developments": "Finding developments",
    "storylines": "Following storylines",
    "concepts": "Mining concepts",
}


def analyse(snapshot: Snapshot, numbers: np.ndarray, progress: Progress) -> None:
    """Run every stage on these stories, a batch at a time."""
    from storygraph.workspace.stages.batch import batches

    done = 0
    for batch in batches(snapshot, numbers):
        for name, stage in _stages():
            progress(STAGES[name], done, len(numbers))
            stage.update(snapshot, batch)
        done += len(batch.new)


def forget(snapshot: Snapshot, numbers: np.ndarray) -> None:
    from storygraph.workspace.stages.batch import Departure

    departure = Departure(numbers, unique(snapshot[EVENT][numbers]))
    for _, stage in _stages():
        stage.forget(snapshot, departure)


def reset(snapshot: Snapshot) -> None:
    """The last stage goes first, so that each can still see what it was built on."""
    for _, stage in reversed(list(_stages())):
        stage.reset(snapshot)


def _stages() -> Iterator[tuple[str, ModuleType]]:
    return ((name, import_module(f"{__name__}.{name}")) for name in STAGES)
