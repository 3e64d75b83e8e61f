"""Events, topics and concepts in words. Every interface describes them through these functions."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import PLACE, Analysis
from storygraph.model.arrays import offsets, rank_in_group
from storygraph.model.corpus import Corpus
from storygraph.model.sparse import entry_rows, with_data
from storygraph.model.story import Story
from storygraph.model.views import event_id

Fetch = Callable[[list[str]], dict[str, Story]]

EVENT_WORDS, LABEL_WORDS, TOPIC_WORDS = 8, 4, 10
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Event:
    id: str
    label: str  # its first few key words
    headline: str  # of its most typical story
    words: list[str]
    size: int  # stories, copies included
    start: datetime | None
    end: datetime | None
    outlets: dict[str, int]  # stories from each, most first
    first_story: str
    tied: int  # how many other stories could be the first, because their dates do not settle the order
    typical_story: str


@dataclass(frozen=True)
class Topic:
    id: str
    words: list[str]
    share: float  # of all the words in the store


def topic_id(column: int) -> str:
    return f"T{column + 1}"


def concept_ids(corpus: Corpus, analysis: Analysis, concepts: Sequence[int] | np.ndarray) -> list[str]:
    """A concept is named after its terms, so it keeps its id for as long as it exists."""
    intents = analysis.lattice.intents[np.asarray(concepts, np.int64)]
    totals = np.append(np.uint64(0), np.cumsum(corpus.term_keys[intents.indices], dtype=np.uint64))
    return [f"C{key >> 8:014x}" for key in np.diff(totals[intents.indptr]).tolist()]


def concept_terms(corpus: Corpus, analysis: Analysis, concepts: Sequence[int] | np.ndarray) -> list[list[str]]:
    """Each concept's words, commonest first."""
    intents = analysis.lattice.intents[np.asarray(concepts, np.int64)]
    return top_words(corpus, with_data(intents, analysis.df[intents.indices] + 1))


def moment(seconds: float) -> datetime | None:
    return None if np.isnan(seconds) else _EPOCH + timedelta(seconds=float(seconds))


def top_words(corpus: Corpus, scores: csr_array, most: int | None = None) -> list[list[str]]:
    """For each row of a matrix over terms, its words with positive scores, highest first."""
    rows = entry_rows(scores)
    order = np.lexsort((-scores.data, rows))
    order = order[(scores.data[order] > 0) & (rank_in_group(rows) < (most or scores.shape[1]))]
    words = corpus.words[scores.indices[order]]
    ends = offsets(np.bincount(rows[order], minlength=scores.shape[0])).tolist()
    return [words[start:end] for start, end in pairwise(ends)]


def salience(corpus: Corpus, analysis: Analysis, rows: np.ndarray) -> csr_array:
    """How well each word would tell a reader what these stories are about: unit rows of TF-IDF that favour the lead."""
    counts, place = analysis.counts[rows], analysis.emphasis[rows].data & PLACE
    rarity = np.log((analysis.population + 1) / (analysis.df[counts.indices] + 0.5))
    values = np.log1p(counts.data) * rarity * (1 + 2 / (1 + place / 4)) * corpus.is_word[counts.indices]
    story = entry_rows(counts)
    values /= np.sqrt(np.bincount(story, values**2) + 1e-12)[story]
    return with_data(counts, values)


def events(corpus: Corpus, analysis: Analysis, numbers: Sequence[int] | np.ndarray, stories: Fetch) -> list[Event]:
    """The events with these distinct numbers, in the same order. `stories` fetches stories by id."""
    numbers = np.asarray(numbers, np.int32)
    group = np.full(analysis.last_event + 1, -1)
    group[numbers] = np.arange(len(numbers))
    group = group[analysis.event]
    rows = np.flatnonzero(group >= 0)
    rows = rows[np.argsort(group[rows], kind="stable")]
    group, ends = group[rows], offsets(np.bincount(group[rows], minlength=len(numbers)))
    vectors = salience(corpus, analysis, rows)
    centres = csr_array((np.ones(len(rows)), np.arange(len(rows)), ends), (len(numbers), len(rows))) @ vectors
    centres.sort_indices()
    words = top_words(corpus, centres, EVENT_WORDS)
    entries = vectors.tocoo()
    closeness = np.bincount(entries.row, entries.data * _at(centres, group[entries.row], entries.col), len(rows))
    typical = [corpus.ids[row] for row in rows[np.lexsort((-closeness.round(9), group))[ends[:-1]]].tolist()]
    found = stories(typical)
    described = []
    for number, members, key_words, story_id in zip(numbers.tolist(), np.split(rows, ends[1:-1]), words, typical):
        times = corpus.times[members]
        outlets = Counter(corpus.outlets[row] for row in members.tolist() if corpus.outlets[row])
        described.append(
            Event(
                id=event_id(number),
                label=", ".join(key_words[:LABEL_WORDS]) or found[story_id].headline,
                headline=found[story_id].headline,
                words=key_words,
                size=len(members),
                start=moment(times[0]),
                end=moment(np.fmax.reduce(times)),
                outlets=dict(outlets.most_common()),
                first_story=corpus.ids[members[0]],
                tied=_tied(times, corpus.day_only[members]) if len(members) > 1 else 0,
                typical_story=story_id,
            )
        )
    return described


def _at(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return matrix[rows, columns] if len(rows) else np.empty(0)


def _tied(times: np.ndarray, day_only: np.ndarray) -> int:
    if np.isnan(times[0]):
        return len(times) - 1
    return int(np.count_nonzero(times[1:] < times[0] + 86400 if day_only[0] else times[1:] == times[0]))
