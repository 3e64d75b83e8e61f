"""What `detect` does, stage by stage. Each stage is a module with three functions:

update(snapshot, batch)      analyse a batch of stories
forget(snapshot, departure)  let go of analysed stories that are being corrected or removed
reset(snapshot)              let go of everything, before a rebuild

A stage writes only its own tables, and only `reset` may read a whole one. It may use what the stages before it have
found; but in a large window some run aside, in a second thread, so it has to name any of those that it `needs`.
The stages are imported on first use, so that a plain `ingest` never loads the algorithms.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import numpy as np

from storygraph.model.progress import Progress
from storygraph.model.sets import unique
from storygraph.model.settings import Settings
from storygraph.store.layout.events import EVENT
from storygraph.store.snapshot import Snapshot
from storygraph.threads import LARGE_BATCH, second_thread


class Stage(NamedTuple):
    name: str
    doing: str
    aside: bool = False
    needs: tuple[str, ...] = ()

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name}")


TOPICS = Stage("topics", "Fitting topics", aside=True)
STAGES = (
    Stage("kinds", "Telling reports from comment", aside=True),
    Stage("counts", "Counting words"),
    Stage("names", "Finding names", aside=True),
    Stage("events", "Finding events"),
    Stage("developments", "Finding developments", needs=("kinds",)),
    Stage("concepts", "Mining concepts", aside=True),
    TOPICS,  # so late that the events have both cores, and its kernels then go well beside the storylines' Python
    Stage("storylines", "Following storylines", needs=("kinds", "names")),
)


def analyse(snapshot: Snapshot, numbers: np.ndarray, progress: Progress) -> None:
    """Run every stage on these stories, a batch at a time."""
    from storygraph.workspace.stages.batch import batches

    done = 0
    for batch in batches(snapshot, numbers):
        is_apart = not (batch.settings.events_need_topics or batch.settings.online)
        with second_thread(is_apart and len(batch.corpus) >= LARGE_BATCH) as aside:
            started = {}
            for stage in _in_order(batch.settings):
                progress(stage.doing, done, len(numbers))
                if stage.aside:
                    started[stage.name] = aside(stage.module.update, snapshot, batch)
                    continue
                if stage is STAGES[-1]:
                    aside(snapshot.pages.flush)  # so that little is left to write at the end
                for name in stage.needs:
                    started[name].result()
                stage.module.update(snapshot, batch)
        done += len(batch.new)


def forget(snapshot: Snapshot, numbers: np.ndarray) -> None:
    from storygraph.workspace.stages.batch import Departure

    departure = Departure(numbers, unique(snapshot[EVENT][numbers]))
    for stage in STAGES:
        stage.module.forget(snapshot, departure)


def reset(snapshot: Snapshot) -> None:
    """The last stage goes first, so that each can still see what it was built on."""
    for stage in reversed(STAGES):
        stage.module.reset(snapshot)


def _in_order(settings: Settings) -> list[Stage]:
    stages = list(STAGES)
    if settings.events_need_topics:
        stages.remove(TOPICS)
        stages.insert([stage.name for stage in stages].index("events"), TOPICS)
    return stages
