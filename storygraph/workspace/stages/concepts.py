"""Key terms, and the concept lattice of the developments.

A development's concepts are subsets of its own few key terms, so an update mines only around the developments that
came, went or changed. The result is the lattice that mining the whole store would give.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from storygraph.chains.key_terms import key_terms
from storygraph.chains.lattice import Lattice, lattice_around
from storygraph.model.arrays import distinct, places_of
from storygraph.model.corpus import Corpus
from storygraph.model.fitted import cues
from storygraph.model.kind import NO_DEVELOPMENT, Kind
from storygraph.model.sets import difference, union
from storygraph.store.layout import concepts
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import MEMBERS
from storygraph.store.layout.stories import COPY_OF
from storygraph.store.layout.words import TERM_KEY
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys
from storygraph.text.wording import wording
from storygraph.workspace.indexing.numbering import numbered
from storygraph.workspace.stages.batch import Batch, Departure


class Mined(NamedTuple):
    """Some stories' concepts."""

    lattice: Lattice
    terms: np.ndarray  # the number of each of its columns
    numbers: np.ndarray  # of its concepts
    witnesses: np.ndarray  # for each concept, a story that it holds besides those, or -1


def update(snapshot: Snapshot, batch: Batch) -> None:
    corpus = batch.corpus
    rows = np.arange(len(corpus)) if batch.settings.online else batch.counted  # a stream has no refits
    chosen = key_terms(corpus, batch.analysis, rows, corpus.is_word & ~_is_incidental(corpus))
    changed = union(corpus.numbers[rows], _misplaced(snapshot, batch.events))
    witnesses = _take_out(snapshot, changed)
    _save(snapshot, concepts.KEY_TERMS, corpus.numbers[rows], chosen, corpus.terms)
    _put_in(snapshot, changed, witnesses)


def forget(snapshot: Snapshot, departure: Departure) -> None:
    others = difference(_misplaced(snapshot, departure.events), departure.numbers)
    witnesses = _take_out(snapshot, np.append(departure.numbers, others))
    snapshot[concepts.KEY_TERMS].erase(departure.numbers)
    _put_in(snapshot, others, witnesses)


def reset(snapshot: Snapshot) -> None:
    for table in (concepts.KEY_TERMS, concepts.IN_LATTICE, concepts.STORY_CONCEPTS, concepts.HOLDERS, concepts.SUPPORT):
        snapshot[table].clear()
    snapshot.tally(concepts=-snapshot.header.totals.concepts)


def _is_incidental(corpus: Corpus) -> np.ndarray:
    """Weekdays, months and the likes of "Inc", which stories share by chance."""
    found = np.zeros(len(corpus.terms), bool)
    for name in set(corpus.languages):
        words = wording(name)
        calendar = [word for spellings in (*words.months, *words.weekdays, words.relative) for word in spellings]
        companies = cues("storygraph.names", name).get("company", "").split()
        found |= np.isin(corpus.term_keys, term_keys([*calendar, *companies], language(name)))
    return found


def _belongs(snapshot: Snapshot, stories: np.ndarray) -> np.ndarray:
    """A development is there by the report that broke it. News that is in no development stands for itself."""
    development = snapshot[DEVELOPMENT][stories]
    has_news = (snapshot[KIND][stories] != Kind.ROUTINE) & (snapshot[COPY_OF][stories] < 0)
    return (development == stories) | ((development == NO_DEVELOPMENT) & has_news)


def _misplaced(snapshot: Snapshot, events: np.ndarray) -> np.ndarray:
    """These events' stories that have come to belong in the lattice, or have ceased to."""
    _, stories = snapshot[MEMBERS].get(events)
    return stories[_belongs(snapshot, stories) != snapshot[concepts.IN_LATTICE][stories]]


def _take_out(snapshot: Snapshot, stories: np.ndarray) -> np.ndarray:
    """Strike out these stories and all their concepts. Returns witnesses, from which the survivors are mined again."""
    stories = stories[snapshot[concepts.IN_LATTICE][stories]]
    mined = _mine_around(snapshot, stories)
    snapshot[concepts.SUPPORT][mined.numbers] = 0
    snapshot.tally(concepts=-len(mined.numbers))
    lengths, terms = snapshot[concepts.KEY_TERMS].get(stories)
    snapshot[concepts.HOLDERS].discard(terms, stories.repeat(lengths))
    snapshot[concepts.IN_LATTICE][stories] = False
    snapshot[concepts.STORY_CONCEPTS].erase(stories)
    return mined.witnesses


def _put_in(snapshot: Snapshot, stories: np.ndarray, witnesses: np.ndarray) -> None:
    """Add those that belong, and mend the lattice.

    When a concept comes or goes, just one other can gain or lose it as a parent: that of all the terms which its
    unchanged stories share. Any one of those stories has both concepts, so one witness for each is enough.
    """
    stories = stories[_belongs(snapshot, stories)]
    lengths, terms = snapshot[concepts.KEY_TERMS].get(stories)
    snapshot[concepts.HOLDERS].add(terms, stories.repeat(lengths))
    snapshot[concepts.IN_LATTICE][stories] = True
    witnesses = union(witnesses, _refresh(snapshot, stories))
    _refresh(snapshot, witnesses[witnesses >= 0])


def _refresh(snapshot: Snapshot, stories: np.ndarray) -> np.ndarray:
    """Write these stories' concepts as they now are. Returns the witnesses of those that are new."""
    lattice, terms, numbers, witnesses = _mine_around(snapshot, stories)
    new = np.flatnonzero(snapshot[concepts.SUPPORT][numbers] == 0)
    snapshot.tally(concepts=len(new))
    for table in (concepts.TERMS, concepts.PARENTS):  # one that comes back has its old rows, but no relationships
        snapshot.touch(table, numbers[new])
    snapshot[concepts.SUPPORT][numbers] = lattice.support
    _save(snapshot, concepts.TERMS, numbers[new], lattice.intents[new], terms)
    _save(snapshot, concepts.PARENTS, numbers, lattice.parents[:, np.argsort(numbers)], np.sort(numbers))
    _save(snapshot, concepts.STORY_CONCEPTS, stories, lattice.members[:, np.argsort(numbers)], np.sort(numbers))
    return witnesses[new]


def _mine_around(snapshot: Snapshot, stories: np.ndarray) -> Mined:
    terms = distinct(snapshot[concepts.KEY_TERMS].get(stories)[1])
    terms = terms[np.argsort(snapshot[TERM_KEY][terms])]
    columns, holders = snapshot[concepts.HOLDERS].find(terms)
    others = np.setdiff1d(distinct(holders), stories, assume_unique=True)
    entries = np.ones(len(holders), bool), (places_of(holders, np.append(stories, others)), columns)
    lattice = lattice_around(csr_array(entries, (len(stories) + len(others), len(terms))), len(stories))
    witnesses = np.append(np.full(len(stories), -1), others)[lattice.last]
    return Mined(lattice, terms, _numbered(snapshot, lattice.intents @ snapshot[TERM_KEY][terms]), witnesses)


def _numbered(snapshot: Snapshot, keys: np.ndarray) -> np.ndarray:
    """The numbers of the concepts with these keys. One that was gone gets its old number back."""
    numbers, new = numbered(snapshot, concepts.CONCEPTS_BY_KEY, "concept", keys)
    snapshot[concepts.CONCEPT_KEY][numbers[new]] = keys[new]
    return numbers


def _save(snapshot: Snapshot, table: Lists, numbers: np.ndarray, relation: csr_array, columns: np.ndarray) -> None:
    """Each row in the order of the columns, so that a row which has not changed is not written again."""
    snapshot[table].put(numbers, np.diff(relation.indptr), columns[relation.sorted_indices().indices])
