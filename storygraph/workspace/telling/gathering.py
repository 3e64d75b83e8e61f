"""Read a bounded share of a subject's stories, however many it has."""

from datetime import date

import numpy as np

from storygraph.errors import NotReady
from storygraph.model.arrays import rank_in_group
from storygraph.model.kind import Kind
from storygraph.store.layout.developments import DEVELOPMENT_SIZE, KIND, STRAIGHTNESS
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import COPY_OF, KEY, TIME, day_keys
from storygraph.store.snapshot import Snapshot
from storygraph.timelines.belonging import belonging
from storygraph.timelines.coverage import Coverage
from storygraph.timelines.days import Calendar
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling.subjects import Subject

MOST_READ = 750  # stories. Twice as many are weighed, by their counts alone
OF_A_BURST = 8  # when there are too many, so many stand for an event's day, and any more count for ever less


def calendar_of(
    snapshot: Snapshot, subject: Subject, since: date | None = None, until: date | None = None, most: int = MOST_READ
) -> Calendar:
    """At most so many of the subject's stories, read. Those between the two days come first."""
    numbers, match = subject.numbers, subject.match
    usable = (snapshot[EVENT][numbers] > 0) & ~np.isnan(snapshot[TIME][numbers])
    if not usable.any():
        raise NotReady(
            "A timeline needs dates, and none of these stories has one, or none is analysed yet. Ingest them with "
            "--date COLUMN and run `storygraph detect`. `storygraph events` needs no dates."
        )
    numbers, match, stands_for = _originals(snapshot, numbers[usable], match[usable])
    wanted = np.where(within(snapshot[TIME][numbers], since, until), 1, 0.01)
    wanted *= np.where(snapshot[KIND][numbers] == Kind.ROUTINE, 0.01, 1)
    kept, stands_for = _thinned(snapshot, numbers, stands_for, wanted * (match + 0.05) ** 3, 2 * most)
    window = snapshot.window(numbers[kept])
    rows = window.rows_of(numbers[kept])
    belongs = match[kept] if subject.is_archive else belonging(window.analysis, rows, match[kept])
    some = np.flatnonzero(belongs > 0)
    read, stands_for = _thinned(snapshot, numbers[kept][some], stands_for[some], (wanted[kept] * belongs)[some], most)
    order = np.argsort(rows[some[read]])
    read = some[read][order]
    coverage = Coverage(window.corpus, window.analysis, rows[read], belongs[read], stands_for[order])
    return Calendar(coverage, snapshot.stories(coverage.numbers))


def _originals(snapshot: Snapshot, numbers: np.ndarray, match: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Without copies: each story, its match, and how many it stands for."""
    originals = snapshot[COPY_OF][numbers]
    is_usable = np.isin(originals, numbers)
    kept, which = np.unique(np.where(is_usable, originals, numbers), return_inverse=True)
    counts = np.bincount(which).astype(float)
    return kept, np.bincount(which, match) / counts, counts


def _thinned(
    snapshot: Snapshot, numbers: np.ndarray, stands_for: np.ndarray, worth: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The places of at most so many stories, and how many each then stands for.

    A burst is an event's stories of one day. The weightiest bursts are kept, each by its best reports: those that
    broke a development, and the straightest.
    """
    if len(numbers) <= most:
        return np.arange(len(numbers)), stands_for
    days = day_keys(snapshot[TIME][numbers])
    burst = np.unique(snapshot[EVENT][numbers] * (np.ptp(days) + 1) + days, return_inverse=True)[1]
    keys = snapshot[KEY][numbers]
    own_worth = worth * (0.1 + snapshot[STRAIGHTNESS][numbers]) * (1 + snapshot[DEVELOPMENT_SIZE][numbers])
    best_first = np.lexsort((keys, -own_worth.round(6), burst))
    spare = (rank_in_group(burst[best_first]) - OF_A_BURST).clip(min=0)
    claim = np.bincount(burst, stands_for * worth)[burst[best_first]] / (1 + spare) ** 2
    kept = best_first[np.lexsort((keys[best_first], -claim.round(6)))[:most]]
    total, shown = np.bincount(burst, stands_for), np.bincount(burst[kept], stands_for[kept])
    return kept, stands_for[kept] * total[burst[kept]] / shown[burst[kept]]
