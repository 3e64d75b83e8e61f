"""A window's Analysis, read from the store column by column."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Analysis
from storygraph.model.arrays import offsets, positions
from storygraph.model.sparse import select
from storygraph.store.layout import concepts, developments, events
from storygraph.store.tables import Column, Lists
from storygraph.store.window import StoredCorpus


class StoredAnalysis(Analysis):
    def __init__(self, corpus: StoredCorpus) -> None:
        self._corpus, self._snapshot = corpus, corpus.snapshot
        self.population = self._snapshot.notes.get("counted", 0)
        self.last_event = self._snapshot.size("event") - 1
        self.fitted = self._snapshot.notes.get("fitted", 0)

    @cached_property
    def keys(self) -> np.ndarray:
        return self._corpus.keys

    @cached_property
    def counts(self) -> csr_array:
        lengths, entries = self._corpus.counted
        return self._by_term(lengths, entries["term"], entries["count"].copy())

    @cached_property
    def emphasis(self) -> csr_array:
        lengths, entries = self._corpus.counted
        return self._by_term(lengths, entries["term"], entries["emphasis"].copy())

    @cached_property
    def weights(self) -> csr_array:
        lengths, entries = self._corpus.counted
        return self._by_term(lengths, entries["term"], self._snapshot[events.WEIGHTS].get(self._corpus.numbers)[1])

    @cached_property
    def df(self) -> np.ndarray:
        return self._snapshot[events.DF][self._corpus.terms]

    @cached_property
    def key_terms(self) -> csr_array:
        lengths, terms = self._snapshot[concepts.KEY_TERMS].get(self._corpus.numbers)
        matrix = self._by_term(lengths, terms, np.ones(len(terms), bool))
        return select(matrix, matrix.indices >= 0)

    @cached_property
    def story_topics(self) -> csr_array:
        return self._by_topic(events.STORY_TOPICS, self._corpus.numbers)

    @cached_property
    def word_topics(self) -> csr_array:
        return self._by_topic(events.WORD_TOPICS, self._corpus.terms)

    @cached_property
    def topic_sizes(self) -> np.ndarray:
        return self._snapshot[events.TOPIC_SIZE][np.arange(self._topics)]

    @cached_property
    def event(self) -> np.ndarray:
        return self._by_story(events.EVENT)

    @cached_property
    def former_event(self) -> np.ndarray:
        return self._by_story(events.FORMER_EVENT)

    @cached_property
    def novelty(self) -> np.ndarray:
        return self._by_story(events.NOVELTY)

    @cached_property
    def nearest(self) -> np.ndarray:
        return positions(self._by_story(events.NEAREST), self._corpus.numbers)

    @cached_property
    def kind(self) -> np.ndarray:
        return self._by_story(developments.KIND)

    @cached_property
    def straightness(self) -> np.ndarray:
        return self._by_story(developments.STRAIGHTNESS)

    @cached_property
    def development(self) -> np.ndarray:
        return positions(self._by_story(developments.DEVELOPMENT), self._corpus.numbers)

    @cached_property
    def development_size(self) -> np.ndarray:
        return self._by_story(developments.DEVELOPMENT_SIZE)

    @cached_property
    def broke(self) -> np.ndarray:
        return positions(self._snapshot[developments.BROKE][self.event], self._corpus.numbers)

    @cached_property
    def event_sizes(self) -> np.ndarray:
        sizes = np.zeros(self.last_event + 1, np.int64)
        sizes[self.event] = self._snapshot[events.SIZE][self.event]
        return sizes

    @property
    def _topics(self) -> int:
        settings = self._snapshot.header.settings
        return settings.topics if settings else 0

    def _by_story(self, column: Column) -> np.ndarray:
        return self._snapshot[column][self._corpus.numbers]

    def _by_term(self, lengths: np.ndarray, terms: np.ndarray, values: np.ndarray) -> csr_array:
        shape = len(lengths), len(self._corpus.terms)
        return csr_array((values, self._corpus.columns(terms), offsets(lengths).astype(np.int32)), shape)

    def _by_topic(self, table: Lists, numbers: np.ndarray) -> csr_array:
        lengths, entries = self._snapshot[table].get(numbers)
        parts = entries["tokens"].copy(), entries["topic"].astype(np.int32), offsets(lengths).astype(np.int32)
        return csr_array(parts, (len(numbers), self._topics))
