"""Each story's terms, without its boilerplate, and how many stories hold each term."""

import numpy as np

from storygraph.model.sparse import entries_by_column, overlay
from storygraph.store.layout.events import COUNTS, DF
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import packed
from storygraph.text.counting import count_terms
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    corpus, analysis, rows = batch.corpus, batch.analysis, batch.counted
    counts, emphasis = count_terms(corpus, rows, causal=batch.settings.online)
    analysis.df = analysis.df - entries_by_column(analysis.counts[rows]) + entries_by_column(counts)
    analysis.counts = overlay(analysis.counts, rows, counts)
    analysis.emphasis = overlay(analysis.emphasis, rows, emphasis)
    analysis.population = snapshot.notes["counted"] = analysis.population + len(batch.new)
    entries = packed(COUNTS.dtype, term=corpus.terms[counts.indices], count=counts.data, emphasis=emphasis.data)
    snapshot[COUNTS].put(corpus.numbers[rows], np.diff(counts.indptr), entries)
    snapshot[DF][corpus.terms] = analysis.df


def forget(snapshot: Snapshot, departure: Departure) -> None:
    terms, holders = np.unique(snapshot[COUNTS].get(departure.numbers)[1]["term"], return_counts=True)
    snapshot[DF][terms] -= holders
    snapshot[COUNTS].erase(departure.numbers)
    snapshot.notes["counted"] -= len(departure.numbers)


def reset(snapshot: Snapshot) -> None:
    snapshot[COUNTS].clear()
    snapshot[DF].clear()
    snapshot.notes["counted"] = 0
