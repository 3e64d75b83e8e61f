"""LDA topics, and each story's weights under the store's scheme."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.events.weighting import weigh_online, weigh_together
from storygraph.model.arrays import offsets, rank_in_group
from storygraph.model.corpus import Shape
from storygraph.model.describe import TOPIC_WORDS
from storygraph.model.rarity import rarity
from storygraph.model.sets import union
from storygraph.model.sparse import overlay
from storygraph.store.layout.events import DF, STORY_TOPICS, TOPIC_SIZE, TOPIC_TERMS, WEIGHTS, WORD_TOPICS
from storygraph.store.layout.words import FORM_SHAPE, TERM_FORM, TERM_KEY
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists, packed
from storygraph.workspace.stages.batch import Batch, Departure


def update(snapshot: Snapshot, batch: Batch) -> None:
    corpus, analysis, rows = batch.corpus, batch.analysis, batch.counted

    def model(terms: np.ndarray) -> csr_array:
        lengths, entries = snapshot[WORD_TOPICS].get(corpus.terms[terms])
        return csr_array((entries["tokens"], entries["topic"], offsets(lengths)), (len(terms), batch.settings.topics))

    if batch.settings.online:
        weights, story_topics, terms, word_topics = weigh_online(analysis, rows, batch.settings)
    else:
        if batch.is_refit:
            snapshot[WORD_TOPICS].clear()
        weights, story_topics, terms, word_topics = weigh_together(
            analysis, rows, batch.settings, None if batch.is_refit else model, snapshot.header.totals.words
        )
    if batch.settings.events_need_topics:
        analysis.weights = overlay(analysis.weights, rows, weights)
        analysis.story_topics = overlay(analysis.story_topics, rows, story_topics)
    snapshot[WEIGHTS].put(corpus.numbers[rows], np.diff(weights.indptr), weights.data)
    _save(snapshot, STORY_TOPICS, corpus.numbers[rows], story_topics)
    _save(snapshot, WORD_TOPICS, corpus.terms[terms], word_topics)
    snapshot.claim("topic", max(batch.settings.topics - snapshot.size("topic"), 0))
    snapshot[TOPIC_SIZE][np.arange(batch.settings.topics)] = analysis.topic_sizes
    snapshot.notes["fitted"] = analysis.fitted
    _name_topics(snapshot, corpus.terms[terms], np.arange(batch.settings.topics))


def forget(snapshot: Snapshot, departure: Departure) -> None:
    """The model keeps what it learnt from these stories."""
    snapshot[WEIGHTS].erase(departure.numbers)
    snapshot[STORY_TOPICS].erase(departure.numbers)


def reset(snapshot: Snapshot) -> None:
    for table in (WEIGHTS, STORY_TOPICS, WORD_TOPICS, TOPIC_SIZE, TOPIC_TERMS):
        snapshot[table].clear()
    snapshot.notes["fitted"] = 0


def _name_topics(snapshot: Snapshot, changed: np.ndarray, topics: np.ndarray) -> None:
    """Only a term whose tokens have changed can displace one of a topic's most telling."""
    terms = union(changed, snapshot[TOPIC_TERMS].get(topics)[1])
    # Weighting by rarity keeps words that are common everywhere from heading every topic.
    idf = rarity(snapshot[DF][terms], snapshot.notes["counted"])
    idf *= snapshot[FORM_SHAPE][snapshot[TERM_FORM][terms]] != Shape.NUMBER
    lengths, entries = snapshot[WORD_TOPICS].get(terms)
    scores, keys = entries["tokens"] * idf.repeat(lengths), snapshot[TERM_KEY][terms].repeat(lengths)
    hopeful = np.flatnonzero(scores >= _least_needed(scores, entries["topic"], len(topics))[entries["topic"]])
    order = hopeful[np.lexsort((keys[hopeful], -scores[hopeful], entries["topic"][hopeful]))]
    best = order[(rank_in_group(entries["topic"][order]) < TOPIC_WORDS) & (scores[order] > 0)]
    sizes = np.bincount(entries["topic"][best], minlength=len(topics))
    snapshot[TOPIC_TERMS].put(topics, sizes, terms.repeat(lengths)[best])


def _least_needed(scores: np.ndarray, topic: np.ndarray, topics: int) -> np.ndarray:
    """For each topic, a score that TOPIC_WORDS of its terms reach, which spares sorting the others."""
    best = np.zeros((topics, TOPIC_WORDS))
    np.maximum.at(best.ravel(), topic.astype(np.int64) * TOPIC_WORDS + np.arange(len(topic)) % TOPIC_WORDS, scores)
    return best.min(axis=1)


def _save(snapshot: Snapshot, table: Lists, numbers: np.ndarray, tokens: csr_array) -> None:
    snapshot[table].put(numbers, np.diff(tokens.indptr), packed(table.dtype, topic=tokens.indices, tokens=tokens.data))
