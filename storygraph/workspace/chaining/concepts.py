"""`concepts`: listing the lattice, and walking from a concept to its neighbours and developments."""

import re

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.chain import Concept, ConceptView
from storygraph.model.groups import group_of
from storygraph.model.sets import difference, unique
from storygraph.store.described import concept_ids, concepts_with_id, shown_words
from storygraph.store.layout.concepts import CONCEPT_KEY, HOLDERS, PARENTS, STORY_CONCEPTS, SUPPORT, TERMS
from storygraph.store.layout.events import DF
from storygraph.store.layout.words import TERM_KEY
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.chaining.steps import steps
from storygraph.workspace.finding.terms import query_terms


def concepts(snapshot: Snapshot, words: str = "", *, limit: int | None = 20) -> list[Concept]:
    """The concepts that have all these words among their terms, the largest first."""
    return _described(snapshot, _with_words(snapshot, words), limit)


def concept(snapshot: Snapshot, name: str, *, limit: int | None = 20) -> ConceptView:
    """A concept by its id, or the largest with these words; with at most `limit` of each kind of neighbour."""
    snapshot.require_analysis()
    found = concepts_with_id(snapshot, name) if is_concept_id(name) else _with_words(snapshot, name)
    if not len(found):
        raise NotFound(f"No concept has the id or words {name!r}. List them with `storygraph concepts`.")
    number = _largest_first(snapshot, found)[0]
    terms = snapshot[TERMS].one(number)
    below = _with_terms(snapshot, terms)
    lengths, parents = snapshot[PARENTS].get(below)
    return ConceptView(
        **vars(_described(snapshot, np.array([number]))[0]),
        broader=_described(snapshot, snapshot[PARENTS].one(number), limit),
        narrower=_described(snapshot, below.repeat(lengths)[parents == number], limit),
        stories=steps(snapshot, snapshot.in_order(extent(snapshot, terms))[:limit]),
    )


def is_concept_id(name: str) -> bool:
    return bool(re.fullmatch(r"C[0-9a-f]{14}", name))


def extent(snapshot: Snapshot, terms: np.ndarray) -> np.ndarray:
    """The developments that have all these key terms."""
    holders, held = np.unique(snapshot[HOLDERS].find(terms)[1], return_counts=True)
    return holders[held == len(terms)]


def _commonest_first(snapshot: Snapshot, lengths: np.ndarray, terms: np.ndarray) -> list[list[str]]:
    """Termsets as words."""
    order = np.lexsort((snapshot[TERM_KEY][terms], -snapshot[DF][terms], group_of(lengths)))
    shown = iter(shown_words(snapshot, terms[order]))
    return [[next(shown) for _ in range(length)] for length in lengths.tolist()]


def _with_words(snapshot: Snapshot, words: str) -> np.ndarray:
    snapshot.require_analysis()
    if not words.strip():
        return np.flatnonzero(snapshot[SUPPORT].all())
    terms = unique(query_terms(snapshot, words))
    return _with_terms(snapshot, terms) if len(terms) and terms[0] >= 0 else np.empty(0, int)


def _with_terms(snapshot: Snapshot, terms: np.ndarray) -> np.ndarray:
    """Going up from the developments that have these terms, for as long as the concepts still have them all."""
    found, reached = np.empty(0, np.int32), snapshot[STORY_CONCEPTS].get(extent(snapshot, terms))[1]
    while len(reached := difference(reached, found)):
        lengths, held = snapshot[TERMS].get(reached)
        shared = np.bincount(group_of(lengths), np.isin(held, terms), len(reached))
        found = np.append(found, reached[shared == len(terms)])
        reached = snapshot[PARENTS].get(reached[shared == len(terms)])[1]
    return found


def _largest_first(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    return numbers[np.lexsort((snapshot[CONCEPT_KEY][numbers], -snapshot[SUPPORT][numbers]))]


def _described(snapshot: Snapshot, numbers: np.ndarray, limit: int | None = None) -> list[Concept]:
    numbers = _largest_first(snapshot, numbers)[:limit]
    terms = _commonest_first(snapshot, *snapshot[TERMS].get(numbers))
    return list(map(Concept, concept_ids(snapshot, numbers), terms, snapshot[SUPPORT][numbers].tolist()))
