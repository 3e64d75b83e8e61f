"""What `ingest` knows about stories, as columns."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import Any, Protocol

import numpy as np

# The first forms are marks in the token stream. Each ends a sentence.
SENTENCE_END, TITLE_END, QUESTION_END = 0, 1, 2
MARKS = 3


class Shape(IntEnum):
    LOWER_CASE = 0  # and whatever has no case, such as punctuation
    CAPITALISED = 1
    ALL_CAPITALS = 2
    NUMBER = 3


class Spellings(Protocol):
    """Like a list of texts, which also takes an array of places. That is far quicker than many single ones."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[str]: ...

    def __getitem__(self, at: Any) -> Any: ...


class Corpus:
    """A window on a store: some of its stories, one row each, in story order (by time, then id, undated ones last).

    A *form* is a word as written ("Earthquakes") and a *term* is its stem. Both have numbers local to the window.
    Terms are in the order of their keys, so nothing depends on how the stories arrived.
    """

    numbers: np.ndarray  # each row's permanent number in the store
    ids: list[str]
    keys: np.ndarray  # uint64 hash of the id
    times: np.ndarray  # float64 seconds since 1970, NaN where undated
    outlets: list[str]  # "" where unknown
    urls: list[str]  # "" where unknown
    languages: list[str]
    copy_of: np.ndarray  # int32 row of the earliest story that this one is a copy of, or -1
    fingerprints: np.ndarray  # uint32, stories x bands: near-copies agree on several bands
    starts: np.ndarray  # int64: row r is tokens[starts[r] : starts[r + 1]]
    tokens: np.ndarray  # int32 forms of every word and punctuation mark: the title, TITLE_END, then the text
    form_numbers: np.ndarray  # each form's permanent number, ascending
    forms: Spellings  # "" for the marks
    form_terms: np.ndarray  # int32 term of each form, -1 for marks, punctuation and function words
    form_shapes: np.ndarray  # uint8 Shape of each form
    terms: np.ndarray  # each term's permanent number
    term_keys: np.ndarray  # uint64 hash of each term's stem, ascending
    words: Spellings  # what people see for each term: its commonest form
    is_word: np.ndarray  # for each term, False if it is a bare number

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def title_ends(self) -> np.ndarray:
        """Where in `tokens` each story's TITLE_END is."""
        return np.flatnonzero(self.tokens == TITLE_END)
