"""`evaluate`: score the events against the user's own labels. Nothing is written."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from storygraph.errors import InputError, NotFound, NotReady
from storygraph.events import evaluation
from storygraph.events.evaluation import Evaluation
from storygraph.model.progress import Progress, silent
from storygraph.model.settings import Scheme, Settings
from storygraph.store.layout.events import EVENT, FIRST, NOVELTY
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import log

BATCH = 5000  # stories held in memory at once
COLUMNS_SHOWN = 12


def evaluate(
    snapshot: Snapshot, labels: str = "event", schemes: Iterable[Scheme] = (), progress: Progress = silent
) -> list[Evaluation]:
    """Score the store's analysis, then each other scheme, against the ingested column named `labels`.

    Stories with the same label are one event, and those without one are left out. The other schemes run in
    memory, with their default thresholds and the store's other settings.
    """
    snapshot.require_analysis()
    numbers = snapshot.in_order(snapshot.all_stories())
    own = snapshot.header.settings or Settings()
    others = [replace(own, scheme=name, threshold=None) for name in dict.fromkeys(schemes) if name != own.scheme]
    label = _labels(snapshot, numbers, labels, progress)
    labelled, label = numbers[label >= 0], label[label >= 0]
    if pending := np.count_nonzero(snapshot[EVENT][labelled] == 0):
        raise NotReady(f"{pending:,} of the labelled stories are not analysed yet. Run `storygraph detect`.")
    if len(labelled) < len(numbers):
        log.info(f"Scoring the {len(labelled):,} of {len(numbers):,} stories that have a label in {labels!r}.")

    def score(settings: Settings) -> Evaluation:
        from storygraph.events.detection import threshold
        from storygraph.workspace.detecting import analyse

        progress(f"Scoring {settings.scheme}", 0, None)
        found = snapshot if settings is own else snapshot.scratch()
        if found is not snapshot:
            analyse(found, settings, rebuild=True)
        event = found[EVENT][labelled]
        columns = found[NOVELTY][labelled], found[FIRST][event] == labelled, event, label
        return evaluation.evaluate(settings.scheme, threshold(settings), *columns)

    return [score(settings) for settings in (own, *others)]


def _labels(snapshot: Snapshot, stories: np.ndarray, column: str, progress: Progress) -> np.ndarray:
    """A number for each story's label, or -1."""
    label = np.full(len(stories), -1)
    numbers: dict[str, int] = {}
    columns: set[str] = set()
    for start in range(0, len(label), BATCH):
        progress("Reading labels", start, len(label))
        for row, story in enumerate(snapshot.stories(stories[start : start + BATCH]), start):
            columns.update(name for name in story.meta if not name.startswith("_"))
            if text := _label_text(story.meta.get(column), column, story.id):
                label[row] = numbers.setdefault(text, len(numbers))
    if not numbers:
        raise NotFound(f"No story has a label in the column {column!r}. {_advice(column, columns - {column})}")
    if len(numbers) == np.count_nonzero(label >= 0):
        raise InputError(
            f"No two stories share a label in the column {column!r}, so there is nothing to score. "
            "Give the stories of one event the same label."
        )
    return label


def _label_text(value: Any, column: str, story_id: str) -> str:
    """7, 7.0 and "7" are one label, since files of different formats may share a store."""
    if isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise InputError(f"Story {story_id} has several labels in the column {column!r}. Give each story one at most.")
    text = "" if value is None else str(value).strip()
    return text.removesuffix(".0") if text.removesuffix(".0").lstrip("-").isdecimal() else text


def _advice(column: str, others: set[str]) -> str:
    if not others:
        return "Ingest a file with a column that names each story's event, and pass its name with --labels."
    closest = get_close_matches(column, others, COLUMNS_SHOWN, cutoff=0)
    return f"Name another with --labels: {', '.join(map(repr, closest))}."
