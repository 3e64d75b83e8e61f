"""The concept lattice, mined from every story's key terms."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.lattice import build_lattice, key_terms
from storygraph.model.sparse import select
from storygraph.store.layout import concepts
from storygraph.store.layout.events import EVENT
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    corpus, analysis, rows = batch.corpus, batch.analysis, batch.counted
    chosen = key_terms(analysis.counts[rows], analysis.df, analysis.population, corpus.is_word)
    _save(snapshot, concepts.KEY_TERMS, corpus.numbers[rows], chosen, corpus.terms)
    _mine(snapshot)


def forget(snapshot: Snapshot, departure: Departure) -> None:
    snapshot[concepts.KEY_TERMS].erase(departure.numbers)
    snapshot[concepts.STORY_CONCEPTS].erase(departure.numbers)
    _mine(snapshot)


def reset(snapshot: Snapshot) -> None:
    for table in (concepts.KEY_TERMS, concepts.STORY_CONCEPTS, concepts.SUPPORT):
        snapshot[table].clear()


def _mine(snapshot: Snapshot) -> None:
    window = snapshot.window(np.flatnonzero(snapshot[EVENT].all()))
    corpus, terms = window.corpus, window.analysis.key_terms
    lattice = build_lattice(select(terms, np.repeat(corpus.copy_of < 0, np.diff(terms.indptr))))
    sums = np.append(np.uint64(0), np.cumsum(corpus.term_keys[lattice.intents.indices], dtype=np.uint64))
    keys = np.diff(sums[lattice.intents.indptr])
    numbers = snapshot[concepts.CONCEPTS_BY_KEY].lookup(keys)
    is_new = numbers < 0
    numbers[is_new] = snapshot.claim("concept", np.count_nonzero(is_new))
    snapshot[concepts.CONCEPTS_BY_KEY].add(keys[is_new], numbers[is_new])
    snapshot[concepts.CONCEPT_KEY][numbers] = keys
    support = np.zeros(snapshot.size("concept"), np.int32)
    support[numbers] = lattice.support
    snapshot[concepts.SUPPORT][np.arange(len(support))] = support
    _save(snapshot, concepts.TERMS, numbers, lattice.intents, corpus.terms)
    _save(snapshot, concepts.PARENTS, numbers, lattice.parents, numbers)
    _save(snapshot, concepts.STORY_CONCEPTS, corpus.numbers, lattice.members, numbers)
    snapshot.tally(concepts=len(numbers) - snapshot.header.totals.concepts)


def _save(snapshot: Snapshot, table: Lists, numbers: np.ndarray, relation: csr_array, columns: np.ndarray) -> None:
    snapshot[table].put(numbers, np.diff(relation.indptr), columns[relation.indices])
