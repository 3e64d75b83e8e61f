"""What `ingest` knows about all the stories, as columns."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

# The first forms are marks in the token stream, not words. UNSPLIT stands for a run of a script without spaces.
SENTENCE_END, TITLE_END, UNSPLIT = 0, 1, 2
MARKS = 3


class Shape(IntEnum):
    LOWER_CASE = 0
    CAPITALISED = 1
    ALL_CAPITALS = 2
    NUMBER = 3


@dataclass
class Corpus:
    """One row per story, in story order: by time, then id, with undated stories last.

    A *form* is a word as written ("Earthquakes") and a *term* is its stem. Both are numbered by first appearance
    in story order, so the numbers depend only on which stories there are, and later stories never change them.
    """

    ids: list[str]
    keys: np.ndarray  # uint64 hash of id, title, text and time: a corrected story gets a new one
    times: np.ndarray  # float64 seconds since 1970, NaN where undated
    day_only: np.ndarray  # bool
    ingests: np.ndarray  # int32 number of the ingest that added the story
    outlets: list[str]  # "" where unknown
    copy_of: np.ndarray  # int32 row of the earliest story that this one is a copy of, or -1
    fingerprints: np.ndarray  # uint32, stories x bands: near-copies agree on several bands
    starts: np.ndarray  # int64: row r is tokens[starts[r] : starts[r + 1]]
    tokens: np.ndarray  # int32 forms without stop words: the title, TITLE_END, then the text
    forms: list[str]
    form_terms: np.ndarray  # int32 term of each form, -1 for the marks
    form_shapes: np.ndarray  # uint8 Shape of each form
    term_keys: np.ndarray  # uint64 hash of each term's stem
    words: list[str]  # what people see for each term: its commonest form
    is_word: np.ndarray  # for each term, False if it is a bare number

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self))))

    @cached_property
    def title_ends(self) -> np.ndarray:
        """Where in `tokens` each story's TITLE_END is."""
        return np.flatnonzero(self.tokens == TITLE_END)
