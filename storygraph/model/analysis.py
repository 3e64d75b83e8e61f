"""What `detect` found, as columns over the rows and terms of a Corpus."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PENDING = 0  # the event of a story that is not analysed yet

# An `emphasis` byte: NAME if the story always capitalises the term, plus where it first comes: 0 in the title,
# else 1 + half the number of terms before it in the text, up to PLACE.
NAME, PLACE = 128, 127


class Analysis:
    """Sparse rows have sorted indices, and are empty for pending stories."""

    keys: np.ndarray  # the Corpus's
    population: int  # how many stories of the whole store are counted
    df: np.ndarray  # int32 number of those that hold each term
    counts: csr_array  # uint16, stories x terms, boilerplate left out
    weights: csr_array  # float32 weights of the store's scheme (LGT for blend and pz), same entries as counts
    emphasis: csr_array  # uint8, same entries as counts: how early a term first comes, and whether it is a name
    key_terms: csr_array  # bool, stories x terms: the few that say what each story is about
    story_topics: csr_array  # int32 tokens, stories x topics
    word_topics: csr_array  # int32 tokens, terms x topics
    topic_sizes: np.ndarray  # tokens in each topic, over the whole store
    fitted: int  # how many stories there were when the topics were last fitted
    kind: np.ndarray  # uint8 Kind
    straightness: np.ndarray  # float32 chance that the story is a report
    development: np.ndarray  # int32 row of the report that broke its development; -1 if there is none in the window
    development_size: np.ndarray  # int32: at a development's report, all its stories; elsewhere 0
    broke: np.ndarray  # int32 row of the report that broke its event; -1 if there is none in the window
    event: np.ndarray  # int32 permanent number of each story's event, from 1, or PENDING; shown as "E12"
    former_event: np.ndarray  # int32: for a pending story that was analysed before, its event then; else PENDING
    last_event: int  # the highest event number ever given out
    event_sizes: np.ndarray  # by event number, for the window's events: all their stories, copies included
    novelty: np.ndarray  # float32 from 0 to 1
    nearest: np.ndarray  # int32 row of the most similar earlier story; -1 if there is none in the window
