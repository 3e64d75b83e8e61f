"""Typed words as a store's terms."""

import numpy as np

from storygraph.store.layout import words
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import Language, language
from storygraph.text.query import query_keys


def store_languages(snapshot: Snapshot) -> list[Language]:
    """The commonest first."""
    return [language(name) for name in snapshot.notes.get("languages") or [snapshot.header.language]]


def readings(snapshot: Snapshot, text: str) -> list[np.ndarray]:
    """A text's distinct terms in each of the store's languages that finds any, with -1 for those that no story had."""
    keys = (query_keys(text, tongue) for tongue in store_languages(snapshot))
    return [snapshot[words.TERMS_BY_KEY].lookup(some) for some in keys if len(some)]


def query_terms(snapshot: Snapshot, text: str) -> np.ndarray:
    """The reading with the fewest terms that no story has, and of those the one in the commonest language."""

    def unknown(terms: np.ndarray) -> int:
        return int(np.count_nonzero(snapshot[words.TERM_STORIES][terms] == 0))

    return min(readings(snapshot, text), key=unknown, default=np.empty(0, np.int32))
