"""What a stage is given: some new stories, in a window with the older ones that could bear on them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.sets import unique
from storygraph.model.settings import Settings
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import TIME, day_keys
from storygraph.store.layout.words import LENGTH
from storygraph.store.snapshot import Snapshot
from storygraph.store.window import Window
from storygraph.workspace.stages.context import context

MOST_STORIES, MOST_TOKENS = 30_000, 8_000_000  # in one batch, which bounds the memory of a build
REFIT_GROWTH = 1.5  # while the store fits in one batch, it is counted and fitted afresh each time it grows so much


@dataclass
class Batch:
    window: Window
    settings: Settings
    new: np.ndarray  # the rows to analyse
    counted: np.ndarray  # the rows whose counts and weights are made now: the new ones, or in a refit all
    is_refit: bool  # the window is the whole store, and topics start afresh
    events: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))  # those that gained stories

    def __post_init__(self) -> None:
        self.analysis: Analysis = self.window.analysis  # now, so that two threads cannot each make their own

    @property
    def corpus(self) -> Corpus:
        return self.window.corpus


@dataclass(frozen=True)
class Departure:
    numbers: np.ndarray  # of the stories, whose texts and tokens can still be read
    events: np.ndarray  # that they were in. After the events stage, some are smaller and some are gone


def batches(snapshot: Snapshot, numbers: np.ndarray) -> Iterator[Batch]:
    """These stories in story order. Each batch is loaded once the one before it has been analysed."""
    settings = snapshot.header.settings or Settings()
    numbers = snapshot.in_order(numbers)
    for new in [numbers] if settings.online else _split(snapshot, numbers):
        old, is_refit = snapshot.notes.get("counted", 0), False
        if settings.online:  # a stream must give the same results however it is cut up, so it sees all that went before
            older = _analysed(snapshot)
        elif is_refit := _is_refit_due(snapshot, old + len(new)):
            older = _analysed(snapshot) if old else new[:0]
        else:
            older = context(snapshot, new)
        window = snapshot.window(np.append(older, new), tokens=True)
        rows = np.sort(window.rows_of(new))
        counted = unique(window.rows_of(np.append(older, new))) if is_refit else rows
        yield Batch(window, settings, rows, counted, is_refit)


def _split(snapshot: Snapshot, numbers: np.ndarray) -> list[np.ndarray]:
    load = np.cumsum(np.maximum(snapshot[LENGTH][numbers] / MOST_TOKENS, 1 / MOST_STORIES))
    parts = int(np.ceil(load[-1]))
    cuts = load.searchsorted(np.arange(1, parts) * load[-1] / parts)
    # A day is grouped best as a whole, so a cut moves back to the start of its day, unless that is far.
    days = day_keys(snapshot[TIME][numbers])
    dawns = days.searchsorted(days[cuts])
    cuts = np.where(load[cuts] - load[dawns] < 0.25, dawns, cuts)
    return [part for part in np.split(numbers, cuts) if len(part)]


def _is_refit_due(snapshot: Snapshot, stories: int) -> bool:
    if not snapshot.notes.get("counted"):
        return True
    is_due = REFIT_GROWTH * snapshot.notes["fitted"] <= stories <= MOST_STORIES
    return is_due and snapshot[LENGTH][_analysed(snapshot)].sum() <= MOST_TOKENS


def _analysed(snapshot: Snapshot) -> np.ndarray:
    return np.flatnonzero(snapshot[EVENT].all())
