"""Each story's kind."""

import numpy as np

from storygraph.developments.kinds import UNREAD, classify, form_cues
from storygraph.model.arrays import distinct, spans
from storygraph.model.corpus import Corpus
from storygraph.model.sets import unique
from storygraph.store.layout.developments import CUE, KIND, STRAIGHTNESS
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    corpus, analysis = batch.corpus, batch.analysis
    languages = np.array(corpus.languages)[batch.new]
    for language in unique(languages).tolist():
        rows = batch.new[languages == language]
        found = classify(corpus, rows, _cues_of_forms(snapshot, corpus, rows, language), language)
        analysis.kind[rows], analysis.straightness[rows] = found
        snapshot[KIND][corpus.numbers[rows]], snapshot[STRAIGHTNESS][corpus.numbers[rows]] = found


def forget(snapshot: Snapshot, departure: Departure) -> None:
    snapshot[KIND][departure.numbers] = snapshot[STRAIGHTNESS][departure.numbers] = 0


def reset(snapshot: Snapshot) -> None:
    for table in (KIND, STRAIGHTNESS, CUE):
        snapshot[table].clear()


def _cues_of_forms(snapshot: Snapshot, corpus: Corpus, rows: np.ndarray, language: str) -> np.ndarray:
    """For every form of the window. Those of these rows are read, if they never were."""
    cues = snapshot[CUE][corpus.form_numbers]
    used = distinct(corpus.tokens[spans(corpus.starts[rows], np.diff(corpus.starts)[rows])])
    unread = used[cues[used] == UNREAD]
    snapshot[CUE][corpus.form_numbers[unread]] = cues[unread] = form_cues(corpus.forms[unread], language)
    return cues
