"""`detect`: analyse what is pending, and save it in one step."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from storygraph.errors import UsageError
from storygraph.model.progress import Progress, silent
from storygraph.model.settings import Reduction, Scheme, Settings
from storygraph.model.views import event_id
from storygraph.store.snapshot import Snapshot
from storygraph.workspace import stages
from storygraph.workspace.indexing.stories import pending, set_pending
from storygraph.workspace.session import Session


@dataclass(frozen=True)
class Detection:
    analysed: int  # stories, in this run
    new_events: list[str]  # ids
    events: int  # in the whole store
    storylines: int
    concepts: int


def detect(
    session: Session,
    *,
    rebuild: bool = False,
    scheme: Scheme | None = None,
    reduce: Reduction | None = None,
    proportion: float | None = None,
    topics: int | None = None,
    sweeps: int | None = None,
    threshold: float | None = None,
    online: bool | None = None,
    multilingual: bool | None = None,
    model: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Detection:
    """Find events, storylines, names, topics and concepts for the stories not yet analysed.

    A setting left out is the one that the store remembers. Changing one takes `rebuild`.
    """
    asked: dict[str, Any] = {"scheme": scheme, "reduce": reduce, "proportion": proportion, "topics": topics}
    asked |= {"sweeps": sweeps, "threshold": threshold, "online": online, "multilingual": multilingual}
    asked["model"] = model and str(Path(model).resolve() if Path(model).is_dir() else model)
    asked = {name: value for name, value in asked.items() if value is not None}
    with session.reading() as snapshot:
        snapshot.require_stories()  # an empty store is refused before a file is made for it
    with session.writing() as snapshot:
        known = snapshot.size("event")
        analysed = analyse(snapshot, _settings(snapshot.header.settings, asked, rebuild), rebuild, progress)
        progress("Saving", analysed, analysed)
        totals, new_events = snapshot.header.totals, list(map(event_id, range(known, snapshot.size("event"))))
    return Detection(analysed, new_events, totals.events, totals.storylines, totals.concepts)


def analyse(snapshot: Snapshot, settings: Settings, rebuild: bool, progress: Progress = silent) -> int:
    """Analyse the pending stories, or all afresh, and return how many."""
    if rebuild and snapshot.is_analysed:
        stages.reset(snapshot)
    numbers = snapshot.all_stories() if rebuild else pending(snapshot)
    if len(numbers):
        snapshot.header = replace(snapshot.header, settings=settings)
        stages.analyse(snapshot, numbers, progress)
        set_pending(snapshot, np.empty(0, np.int32))
    return len(numbers)


def _settings(remembered: Settings | None, asked: dict[str, Any], rebuild: bool) -> Settings:
    base = remembered or Settings()
    changed = [name for name, value in asked.items() if value != getattr(base, name)]
    # A threshold belongs to its scheme, a proportion to its strategy, and a model to its option.
    followers = {"scheme": "threshold", "reduce": "proportion", "multilingual": "model"}
    stale: dict[str, Any] = {followers[name]: None for name in changed if name in followers}
    settings = replace(base, **stale | asked)
    if remembered and changed and not rebuild:
        was = ", ".join(f"--{name} {'default' if (old := getattr(base, name)) is None else old}" for name in changed)
        raise UsageError(
            f"This store was analysed with {was}. Add --rebuild to analyse every story with the new setting."
        )
    return settings
