"""Topics and term weights for newly counted stories: all at once, or window by window as in a stream."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from storygraph.events.reduction import kept_terms
from storygraph.events.schemes import weigh
from storygraph.events.topics import fit_topics, infer_topics, topical_association
from storygraph.model.analysis import Analysis
from storygraph.model.sets import unique
from storygraph.model.settings import Settings
from storygraph.model.sparse import entries_by_column, from_dense, select, with_data
from storygraph.threads import LARGE_BATCH, second_thread

WINDOW = 50
BLEND_EFFORT = 600_000  # the default detector does not use the topics, so it spends less on them than the paper's


class Weighed(NamedTuple):
    weights: csr_array  # of the rows asked for
    story_topics: csr_array  # likewise
    terms: np.ndarray  # those whose topics may have changed
    word_topics: csr_array  # of those terms


def weigh_together(
    analysis: Analysis,
    rows: np.ndarray,
    settings: Settings,
    model: Callable[[np.ndarray], csr_array] | None,
    words: int,
) -> Weighed:
    """Add these rows to the topic model and weigh them.

    `model` gives some terms' topics so far, and without one the model starts afresh. `words` is store-wide.
    """
    stories, counts = analysis.population, analysis.counts[rows]
    kept = kept_terms(settings.reduce, analysis.df, stories, settings.proportion)
    terms, modelled = _narrowed(select(counts, kept[counts.indices]))
    if not model:
        analysis.topic_sizes, analysis.fitted = np.zeros(settings.topics, np.int64), stories
    background, vocabulary = (model(terms).toarray(), words) if model else (None, len(terms))
    totals, effort = analysis.topic_sizes, BLEND_EFFORT if settings.scheme == "blend" else np.inf
    story_topics, word_topics = fit_topics(
        modelled, settings.topics, settings.sweeps, background, totals=totals, vocabulary=vocabulary, effort=effort
    )
    totals = analysis.topic_sizes = totals + story_topics.sum(axis=0)
    if background is not None:
        word_topics += background
    association = topical_association(modelled, story_topics, word_topics, totals, vocabulary)
    weights = weigh(settings.scheme, modelled, analysis.df[terms], stories, association)
    return Weighed(_widened(weights.data, counts, kept), from_dense(story_topics), terms, from_dense(word_topics))


def windows(analysis: Analysis, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Walk new rows as a stream: each window's rows, with the document frequencies and story count before it.

    The first WINDOW stories are a window each, so even they depend on nothing later. The frequencies are updated
    in place between windows.
    """
    stream = _stream(analysis, rows)
    done, start = len(stream) - len(rows), _window_start(len(stream) - len(rows))
    df = analysis.df - entries_by_column(analysis.counts[stream[start:]])
    while start < len(stream):
        end = start + (WINDOW if start >= WINDOW else 1)
        yield stream[max(start, done) : end], df, start
        np.add.at(df, analysis.counts[stream[start:end]].indices, np.int32(1))
        start = end


def weigh_online(analysis: Analysis, rows: np.ndarray, settings: Settings) -> Weighed:
    """Eqs. 20 and 21, and batched LDA: a story is weighed by earlier windows, and joins the model with its own."""
    stream, model = _stream(analysis, rows), analysis.word_topics.toarray()
    totals, vocabulary, kept = model.sum(axis=0), 0, np.ones(len(model), bool)
    jobs: list[Future[tuple[np.ndarray, csr_array]]] = []
    with second_thread(len(rows) >= LARGE_BATCH) as aside:  # one window is weighed while the model takes it in
        for fresh, df, before in windows(analysis, rows):
            if settings.reduce != "none" and before >= WINDOW:
                kept = kept_terms(settings.reduce, df, before, settings.proportion) | (df == 0)
            vocabulary = vocabulary or int(np.count_nonzero(df))
            counts = analysis.counts[fresh]
            terms, modelled = _narrowed(select(counts, kept[counts.indices]))
            known = _Known(before, df[terms], model[terms], totals, vocabulary + 1)
            wait(jobs[-2:-1])  # or a backlog could fill the memory
            jobs.append(aside(_fold_in, counts, kept, modelled, analysis.keys[fresh], known, settings))

            size = WINDOW if before >= WINDOW else 1
            if before + size <= len(stream):
                counts = analysis.counts[stream[before : before + size]]
                vocabulary += int(np.count_nonzero(df[unique(counts.indices)] == 0))
                terms, modelled = _narrowed(select(counts, kept[counts.indices]))
                _, learnt = fit_topics(
                    modelled, settings.topics, settings.sweeps, model[terms], before, totals, vocabulary
                )
                model[terms] += learnt
                totals = totals + learnt.sum(axis=0)
                analysis.fitted = before + size
    weights, story_topics = zip(*(job.result() for job in jobs))
    analysis.topic_sizes, weighed = totals, with_data(analysis.counts[rows], np.concatenate(weights))
    return Weighed(weighed, vstack(story_topics, "csr"), np.arange(len(model)), from_dense(model))


class _Known(NamedTuple):
    """What the earlier windows say, of one window's modelled terms."""

    stories: int
    df: np.ndarray
    word_topics: np.ndarray
    totals: np.ndarray
    vocabulary: int


def _fold_in(
    counts: csr_array, kept: np.ndarray, modelled: csr_array, seeds: np.ndarray, known: _Known, settings: Settings
) -> tuple[np.ndarray, csr_array]:
    """A window's weights, one for each entry of `counts`, and its stories' topics."""
    frozen = known.word_topics, known.totals, known.vocabulary
    topics = infer_topics(modelled, *frozen, settings.sweeps, seeds)
    association = topical_association(modelled, topics, *frozen, folded_in=True)
    weights = weigh(settings.scheme, modelled, known.df, known.stories, association)
    return _widened(weights.data, counts, kept).data, from_dense(topics)


def _stream(analysis: Analysis, rows: np.ndarray) -> np.ndarray:
    """Every row in order of arrival: late ones come after those already analysed."""
    return np.append(np.delete(np.arange(len(analysis.event)), rows), rows)


def _window_start(place: int) -> int:
    return place if place < WINDOW else place - place % WINDOW


def _widened(values: np.ndarray, counts: csr_array, kept: np.ndarray) -> csr_array:
    """Values for the kept entries of `counts`, with zeros for the others."""
    data = np.zeros(counts.nnz, np.float32)
    data[kept[counts.indices]] = values
    return with_data(counts, data)


def _narrowed(counts: csr_array) -> tuple[np.ndarray, csr_array]:
    """The terms in use, and the matrix with only their columns, so that a small batch costs little."""
    if counts.nnz < counts.shape[1]:
        terms, columns = np.unique(counts.indices, return_inverse=True)
    else:
        used = entries_by_column(counts) > 0
        terms, columns = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[counts.indices]
    return terms, csr_array(
        (counts.data, columns.astype(np.int32, copy=False), counts.indptr), (counts.shape[0], len(terms))
    )
