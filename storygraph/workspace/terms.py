"""Typed words as a store's terms."""

import numpy as np

from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import Language, language
from storygraph.text.search import query_keys


def store_languages(snapshot: Snapshot) -> list[Language]:
    """The commonest first."""
    return [language(name) for name in snapshot.notes.get("languages") or [snapshot.header.language]]


def readings(snapshot: Snapshot, text: str) -> list[np.ndarray]:
    """The text's term keys in each of the store's languages that finds any."""
    return [keys for tongue in store_languages(snapshot) if len(keys := query_keys(text, tongue))]
