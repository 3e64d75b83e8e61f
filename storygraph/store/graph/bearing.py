"""Whose nodes a changed row bears on: an event's row on its stories, and a term's on whatever quotes it."""

from collections.abc import Callable

import numpy as np

from storygraph.model.groups import group_of
from storygraph.model.sets import difference, union, unique
from storygraph.store.layout import concepts, events, storylines, words
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists


def borne_on(snapshot: Snapshot, changed: np.ndarray, numbering: str, wanted: str) -> np.ndarray:
    """From numbers of one numbering, such as "term", to those of another, such as "story". They may repeat."""
    return changed if numbering == wanted or not len(changed) else _WAYS[numbering, wanted](snapshot, changed)


def _members(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    return snapshot[events.MEMBERS].get(numbers)[1]


def _stories_quoting(snapshot: Snapshot, terms: np.ndarray) -> np.ndarray:
    found = unique(snapshot[words.POSTINGS].find(terms)[1]["story"])
    return found[snapshot[events.EVENT][found] > 0]


def _events_quoting(snapshot: Snapshot, terms: np.ndarray) -> np.ndarray:
    """In the reasons of the edges that lead to them."""
    found = unique(snapshot[events.EVENT][_stories_quoting(snapshot, terms)])
    return found[np.isin(snapshot[storylines.SOURCE_TERMS][found], terms).any(axis=(1, 2))]


def _topics_quoting(snapshot: Snapshot, terms: np.ndarray) -> np.ndarray:
    return _having(snapshot, events.TOPIC_TERMS, np.arange(snapshot.size("topic")), terms)


def _concepts_quoting(snapshot: Snapshot, terms: np.ndarray) -> np.ndarray:
    """Up from the most specific ones: every concept below one that has a term has it too."""
    _, reached = snapshot[concepts.STORY_CONCEPTS].get(unique(snapshot[concepts.HOLDERS].find(terms)[1]))
    found = np.empty(0, np.int32)
    while len(new := _having(snapshot, concepts.TERMS, difference(reached, found), terms)):
        found, (_, reached) = union(found, new), snapshot[concepts.PARENTS].get(new)
    return found


def _having(snapshot: Snapshot, table: Lists, numbers: np.ndarray, terms: np.ndarray) -> np.ndarray:
    lengths, listed = snapshot[table].get(numbers)
    return numbers[unique(group_of(lengths)[np.isin(listed, terms)])]


_WAYS: dict[tuple[str, str], Callable[[Snapshot, np.ndarray], np.ndarray]] = {
    ("event", "story"): _members,
    ("term", "story"): _stories_quoting,
    ("term", "event"): _events_quoting,
    ("term", "topic"): _topics_quoting,
    ("term", "concept"): _concepts_quoting,
}
