"""Each story's development, and the report that broke each event. An event that changes is gone through afresh."""

import numpy as np

from storygraph.developments.grouping import find_developments
from storygraph.developments.novelty import newsworthy
from storygraph.store.layout.developments import BROKE, DEVELOPMENT, DEVELOPMENT_SIZE, HEADLINE, KIND
from storygraph.store.layout.events import EVENT, MEMBERS, NOVELTY
from storygraph.store.snapshot import Snapshot
from storygraph.store.window import Window
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    members = snapshot[MEMBERS].get(batch.events)[1]
    is_loaded = (batch.window.rows_of(members) >= 0).all()
    _redo(snapshot, batch.window if is_loaded else snapshot.window(members), members)
    if batch.settings.scheme == "blend" and not batch.settings.online:  # a stream must not look ahead
        _weigh_novelty(snapshot, batch.corpus.numbers[batch.new])


def forget(snapshot: Snapshot, departure: Departure) -> None:
    snapshot[DEVELOPMENT][departure.numbers], snapshot[DEVELOPMENT_SIZE][departure.numbers] = DEVELOPMENT.empty, 0
    sizes, members = snapshot[MEMBERS].get(departure.events)
    snapshot[BROKE][departure.events[sizes == 0]] = snapshot[HEADLINE][departure.events[sizes == 0]] = -1
    _redo(snapshot, snapshot.window(members), members)


def reset(snapshot: Snapshot) -> None:
    for table in (DEVELOPMENT, DEVELOPMENT_SIZE, BROKE, HEADLINE):
        snapshot[table].clear()


def _redo(snapshot: Snapshot, window: Window, members: np.ndarray) -> None:
    """Find and store the developments of whole events, given all their stories."""
    if not len(members):
        return
    corpus, analysis, rows = window.corpus, window.analysis, np.sort(window.rows_of(members))
    found = find_developments(corpus, analysis, rows)
    number_or_none = np.append(corpus.numbers, -1)
    snapshot[DEVELOPMENT][corpus.numbers[rows]] = number_or_none[found.development[rows]]
    snapshot[DEVELOPMENT_SIZE][corpus.numbers[rows]] = found.sizes[rows]
    snapshot[BROKE][analysis.event[rows]] = number_or_none[found.broke[rows]]
    snapshot[HEADLINE][analysis.event[rows]] = corpus.numbers[found.headline[rows]]


def _weigh_novelty(snapshot: Snapshot, numbers: np.ndarray) -> None:
    """Once for each story, so that later ones never change it."""
    novelty, kind, sizes = (snapshot[column][numbers] for column in (NOVELTY, KIND, DEVELOPMENT_SIZE))
    snapshot[NOVELTY][numbers] = newsworthy(novelty, kind, snapshot[BROKE][snapshot[EVENT][numbers]] >= 0, sizes)
