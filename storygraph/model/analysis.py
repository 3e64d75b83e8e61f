"""What `detect` found, as columns over the rows and terms of a Corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

PENDING = 0  # the event of a story that is not analysed yet


@dataclass
class Lattice:
    """Closed termsets. A concept's intent is its terms and its extent is its stories."""

    intents: csr_array  # bool, concepts x terms
    support: np.ndarray  # int32 size of each extent
    parents: csr_array  # bool, concepts x concepts: a row holds the concepts that it directly specialises
    members: csr_array  # bool, stories x concepts: only each story's most specific concepts


@dataclass
class Analysis:
    """Sparse rows have sorted indices, and are empty for pending stories."""

    keys: np.ndarray  # Corpus.keys and Corpus.term_keys at the time, to follow the rows when stories come and go
    term_keys: np.ndarray
    counts: csr_array  # uint16, stories x terms, boilerplate left out
    df: np.ndarray  # int32 number of analysed stories that hold each term
    weights: csr_array  # float32 weights of the store's scheme (LGT for blend and pz), same entries as counts
    emphasis: csr_array  # uint8, same entries as counts: how early a term first comes, and whether it is a name
    key_terms: csr_array  # bool, stories x terms: what the lattice is mined from; empty for copies
    story_topics: csr_array  # int32 tokens, stories x topics
    word_topics: csr_array  # int32 tokens, terms x topics
    event: np.ndarray  # int32 number of each story's event, from 1, or PENDING; shown as "E12"
    novelty: np.ndarray  # float32 from 0 to 1
    nearest: np.ndarray  # int32 row of the most similar earlier story, or -1
    lattice: Lattice
    fitted: int  # how many stories there were when the topics were last fitted
    last_event: int  # the highest event number ever given out

    @cached_property
    def event_sizes(self) -> np.ndarray:
        """Stories in each event, copies included, by event number."""
        return np.bincount(self.event, minlength=self.last_event + 1)

    @cached_property
    def first(self) -> np.ndarray:
        """Whether each story is the earliest of its event."""
        first = np.zeros(len(self.event), bool)
        first[np.unique(self.event, return_index=True)[1]] = True
        return first & (self.event != PENDING)
