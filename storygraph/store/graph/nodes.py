"""Each kind of node: which numbers have one, its key in Neo4j, and its properties with the tables they come from."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from storygraph.model.arrays import offsets
from storygraph.model.groups import group_of
from storygraph.model.kind import Kind
from storygraph.model.ranking import highest_first
from storygraph.model.storyline import storyline_id
from storygraph.model.views import LABEL_WORDS, event_id, moment, topic_id
from storygraph.store import described
from storygraph.store.layout import concepts, developments, events, names, stories, storylines, words
from storygraph.store.names import name_texts
from storygraph.store.snapshot import Snapshot
from storygraph.store.storylines import storylines as describe_storylines
from storygraph.store.tables import Column, Table

Columns = dict[str, list[Any]]  # by property: a value for each node, or None where it has none
DIGITS = 6  # significant digits: more would only show the noise of 32-bit floats


@dataclass(frozen=True)
class Properties:
    tables: Sequence[Table]  # when a row of these that bears on a node changes, so may these properties
    of: Callable[[Snapshot, np.ndarray], Columns]


@dataclass(frozen=True)
class Label:
    name: str
    presence: Column  # a number has a node while this is not 0
    ids: Callable[[Snapshot, np.ndarray], list[str]]
    properties: Sequence[Properties]
    stored_key: Column | None = None  # where the key is not the hash of the id, or has to outlast it
    salt: int = 0  # tells such a key from another label's: a name of one word has the key of that word

    def present(self, snapshot: Snapshot) -> np.ndarray:
        return np.flatnonzero(snapshot[self.presence].all())

    def keys(self, snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
        """Distinct across labels, and the same for as long as a node exists, as an int64."""
        if self.stored_key:
            return snapshot[self.stored_key][numbers].view("i8") ^ self.salt
        return stories.id_keys(self.ids(snapshot, numbers), self.name).view("i8")


def rounded(values: np.ndarray) -> np.ndarray:
    values = values.astype(np.float64)
    scale = 10.0 ** (DIGITS - np.ceil(np.log10(np.maximum(np.abs(values), 1e-15))))
    return np.round(values * scale) / scale


def topic_shares(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    """Stories x topics: the share of each story's words in each topic."""
    lengths, entries = snapshot[events.STORY_TOPICS].get(numbers)
    shares = np.zeros((len(numbers), described.topic_count(snapshot)))
    rows = group_of(lengths)
    shares[rows, entries["topic"]] = rounded(entries["tokens"] / np.bincount(rows, entries["tokens"])[rows])
    return shares


def _story_record(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    found = snapshot.stories(numbers)
    fields = "id", "title", "headline", "text", "published", "day_only", "source", "url", "ingest", "language"
    return _columns(found, *fields) | {
        "meta": [json.dumps(s.meta, ensure_ascii=False) if s.meta else None for s in found]
    }


def _story_standing(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    is_first = snapshot[events.FIRST][snapshot[events.EVENT][numbers]] == numbers
    found = {"novelty": rounded(snapshot[events.NOVELTY][numbers]).tolist(), "first": is_first.tolist()}
    # Not `kind`, which NetworkX and GraphML already use for a node's label.
    found["genre"] = [Kind(kind).label for kind in snapshot[developments.KIND][numbers].tolist()]
    return _once_analysed(snapshot, numbers, found)


def _story_words(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    (lengths, counts), (_, weights) = snapshot[events.COUNTS].get(numbers), snapshot[events.WEIGHTS].get(numbers)
    heaviest_first = highest_first(group_of(lengths), weights)
    found = {
        "terms": _split(described.shown_words(snapshot, counts["term"][heaviest_first]), lengths),
        "weights": _split(rounded(weights[heaviest_first]).tolist(), lengths),
    }
    return _once_analysed(snapshot, numbers, found)


def _story_topics(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    return _once_analysed(snapshot, numbers, {"topics": topic_shares(snapshot, numbers).tolist()})


def _word(snapshot: Snapshot, terms: np.ndarray) -> Columns:
    shown = described.shown_words(snapshot, terms)
    return {"text": shown, "label": shown, "df": snapshot[events.DF][terms].tolist()}


def _event(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    headlines = described.headlines(snapshot, numbers)
    return {
        "id": list(map(event_id, numbers.tolist())),
        "label": list(map(described.label, described.key_words(snapshot, numbers), headlines)),
        "headline": headlines,
        "start": list(map(moment, snapshot[events.START][numbers].tolist())),
        "end": list(map(moment, snapshot[events.END][numbers].tolist())),
        "size": snapshot[events.SIZE][numbers].tolist(),
    }


def _storyline(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    columns = _columns(describe_storylines(snapshot, numbers), "id", "name", "start", "end", "size", "importance")
    return columns | {"label": columns["name"]}


def _name(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    texts = name_texts(snapshot, numbers)
    return {"text": texts, "label": texts}


def _topic(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    topics = described.topics(snapshot)
    columns = _columns([topics[number] for number in numbers], "id", "words")
    return columns | {"label": [", ".join(top[:LABEL_WORDS]) for top in columns["words"]]}


def _concept(snapshot: Snapshot, numbers: np.ndarray) -> Columns:
    terms = list(map(sorted, described.listed_words(snapshot, concepts.TERMS, numbers)))
    return {
        "id": described.concept_ids(snapshot, numbers),
        "terms": terms,
        "label": list(map(", ".join, terms)),
        "support": snapshot[concepts.SUPPORT][numbers].tolist(),
    }


def _once_analysed(snapshot: Snapshot, numbers: np.ndarray, found: Columns) -> Columns:
    analysed = (snapshot[events.EVENT][numbers] > 0).tolist()
    return {name: [value if known else None for value, known in zip(found[name], analysed)] for name in found}


def _split(values: list[Any], lengths: np.ndarray) -> list[list[Any]]:
    return [values[start:end] for start, end in pairwise(offsets(lengths).tolist())]


def _columns(things: Sequence[object], *fields: str) -> Columns:
    return {name: [getattr(thing, name) for thing in things] for name in fields}


def _numbered(name: Callable[[int], str]) -> Callable[[Snapshot, np.ndarray], list[str]]:
    return lambda _, numbers: list(map(name, numbers.tolist()))


STORY = Label(
    "Story",
    stories.INGEST,
    Snapshot.ids,
    [
        Properties([stories.RECORD], _story_record),
        Properties([events.EVENT, events.NOVELTY, events.FIRST, developments.KIND], _story_standing),
        Properties([events.EVENT, events.WEIGHTS, words.TERM_FORM], _story_words),
        Properties([events.EVENT, events.STORY_TOPICS], _story_topics),
    ],
    stories.KEY,
)
# Keyed by stem, so that a word stays the same node when its commonest form changes.
WORD = Label(
    "Word", words.TERM_STORIES, described.shown_words, [Properties([words.TERM_FORM, events.DF], _word)], words.TERM_KEY
)
EVENT = Label("Event", events.SIZE, _numbered(event_id), [Properties([events.MEMBERS, developments.HEADLINE], _event)])
STORYLINE = Label(
    "Storyline",
    storylines.STORIES,
    _numbered(storyline_id),
    [
        Properties(
            [storylines.STORIES, storylines.NAME, storylines.BEGAN, storylines.ENDED, storylines.IMPORTANCE], _storyline
        )
    ],
)
NAME = Label("Name", names.MENTIONED, name_texts, [Properties([names.NAME_SPELLING], _name)], names.NAME_KEY, salt=1)
TOPIC = Label(
    "Topic", events.TOPIC_SIZE, _numbered(topic_id), [Properties([events.TOPIC_TERMS, words.TERM_FORM], _topic)]
)
CONCEPT = Label(
    "Concept", concepts.SUPPORT, described.concept_ids, [Properties([concepts.SUPPORT, words.TERM_FORM], _concept)]
)

LABELS = (STORY, WORD, EVENT, STORYLINE, NAME, TOPIC, CONCEPT)
LEFT_OUT_WHEN_LEAN = (WORD, CONCEPT)
