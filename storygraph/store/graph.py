"""A store as nodes and relationships. Neo4j, NetworkX and exports all show this one projection."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from storygraph.model import describe
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.arrays import hashes
from storygraph.model.sparse import entry_rows, with_data
from storygraph.model.story import Story
from storygraph.model.views import event_id
from storygraph.store.protocol import SavedChain
from storygraph.store.snapshot import Snapshot

LABELS = ("Story", "Word", "Event", "Topic", "Concept", "Chain")
ENDS = {
    "COPY_OF": ("Story", "Story"),
    "CONTAINS": ("Story", "Word"),
    "REPORTS": ("Story", "Event"),
    "FIRST_STORY": ("Event", "Story"),
    "ABOUT": ("Story", "Topic"),
    "IN_CONCEPT": ("Story", "Concept"),
    "SPECIALISES": ("Concept", "Concept"),
    "HAS_TERM": ("Concept", "Word"),
}
ABOUT_SHARE = 0.1  # a story is ABOUT its largest topic, and any other with at least this share of its words
DIGITS = 6  # significant digits: more would only show the noise of 32-bit floats


@dataclass
class Nodes:
    label: str
    keys: np.ndarray  # int64, distinct across labels, and the same for as long as a node exists
    properties: dict[str, list[Any]]  # a column each; None where a node lacks the property

    def rows(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.properties, values)) for values in zip(*self.properties.values()))


@dataclass
class Relationships:
    type: str
    sources: np.ndarray  # keys
    targets: np.ndarray
    properties: dict[str, np.ndarray] = field(default_factory=dict)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The source, the target and the properties of each."""
        columns, step = (self.sources, self.targets, *self.properties.values()), 10_000
        for start in range(0, len(self.sources), step):
            yield from zip(*(column[start : start + step].tolist() for column in columns))


def keys_of(label: str, ids: Iterable[str]) -> np.ndarray:
    return hashes(f"{label}:{name!a}" for name in ids).view(np.int64)


def story_properties(story: Story) -> dict[str, Any]:
    """What a Story node holds before any analysis."""
    return {
        "id": story.id,
        "title": story.title,
        "headline": story.headline,
        "text": story.text,
        "published": story.published,
        "day_only": story.day_only,
        "source": story.source,
        "url": story.url,
        "meta": json.dumps(story.meta, ensure_ascii=False) if story.meta else None,
        "ingest": story.ingest,
    }


def chain_graph(chain: SavedChain) -> tuple[Nodes, Relationships, Relationships]:
    """A chain's node, its steps, and the links from each story to the next."""
    key, stories = keys_of("Chain", [chain["id"]]), keys_of("Story", (step["id"] for step in chain["stories"]))
    properties = {name: [chain.get(name)] for name in ("id", "minedge", "dispersion", "redundancy", "method")}
    properties["label"] = [f"{chain['stories'][0]['title']} → {chain['stories'][-1]['title']}"]
    links = [{"chain": chain["id"], **link} for link in chain["links"]]
    reasons = {
        name: np.fromiter((link[name] for link in links), object)
        for name in ("chain", "distance", "words", "concept", "weak")
    }
    return (
        Nodes("Chain", key, properties),
        Relationships("STEP", key.repeat(len(stories)), stories, {"position": np.arange(len(stories))}),
        Relationships("NEXT", stories[:-1], stories[1:], reasons),
    )


class Projection:
    """The stories in `rows` (all by default), with the words, events, topics and concepts that they touch.

    Story nodes come with their id and their analysis; `story_properties` and `chain_graph` give the rest.
    """

    def __init__(self, snapshot: Snapshot, rows: Sequence[int] | np.ndarray | None = None) -> None:
        self.store, self.corpus = snapshot.store, snapshot.corpus
        self.analysis = snapshot.analysis if snapshot.is_analysed else Analysis.blank(0).aligned(self.corpus)
        self.is_whole = rows is None
        self.stories = np.arange(len(self.corpus)) if rows is None else np.unique(np.asarray(rows, np.int64))

    def nodes(self, label: str) -> Nodes:
        describers = self._stories, self._words, self._events, self._topics, self._concepts
        shown, keys = self._shown(label)
        return Nodes(label, keys[shown], describers[LABELS.index(label)](shown))

    def relationships(self, kind: str) -> Relationships:
        sources, targets, properties = self._entries(kind)
        (shown_sources, source_keys), (shown_targets, target_keys) = map(self._shown, ENDS[kind])
        kept = np.isin(sources, shown_sources) & np.isin(targets, shown_targets)
        properties = {name: values[kept] for name, values in properties.items()}
        return Relationships(kind, source_keys[sources[kept]], target_keys[targets[kept]], properties)

    def _shown(self, label: str) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of a label's nodes that are in the projection, and the key for every number."""
        return getattr(self, f"_shown_{label.lower()}")

    @cached_property
    def _shown_story(self) -> tuple[np.ndarray, np.ndarray]:
        return self.stories, keys_of("Story", self.corpus.ids)

    @cached_property
    def _shown_word(self) -> tuple[np.ndarray, np.ndarray]:
        # Keyed by stem, so that a word stays the same node when its commonest form changes.
        keys = self.corpus.term_keys.view(np.int64)
        return np.arange(len(keys)) if self.is_whole else np.unique(self.analysis.counts[self.stories].indices), keys

    @cached_property
    def _shown_event(self) -> tuple[np.ndarray, np.ndarray]:
        ids = map(event_id, range(self.analysis.last_event + 1))
        return np.setdiff1d(self.analysis.event[self.stories], [PENDING]), keys_of("Event", ids)

    @cached_property
    def _shown_topic(self) -> tuple[np.ndarray, np.ndarray]:
        stories, topics, _ = self._entries("ABOUT")
        every = np.arange(self.analysis.story_topics.shape[1])
        shown = every if self.is_whole else np.unique(topics[np.isin(stories, self.stories)])
        return shown, keys_of("Topic", map(describe.topic_id, every.tolist()))

    @cached_property
    def _shown_concept(self) -> tuple[np.ndarray, np.ndarray]:
        lattice = self.analysis.lattice
        every = np.arange(len(lattice.support))
        shown = every if self.is_whole else np.unique(lattice.members[self.stories].indices)
        keys = np.zeros(len(every), np.int64)
        keys[shown] = keys_of("Concept", describe.concept_ids(self.corpus, self.analysis, shown))
        # Until the next `detect`, two concepts are alike if a corrected story took away the term that told them apart.
        return np.sort(shown[np.unique(keys[shown], return_index=True)[1]]), keys

    def _stories(self, rows: np.ndarray) -> dict[str, list[Any]]:
        weights = self.analysis.weights[rows]
        order = np.lexsort((-weights.data, entry_rows(weights)))
        words = np.array(self.corpus.words, object)[weights.indices[order]]
        found = {
            "novelty": _rounded(self.analysis.novelty[rows]).tolist(),
            "first": self.analysis.first[rows].tolist(),
            "terms": _split(words, weights.indptr),
            "weights": _split(_rounded(weights.data[order]), weights.indptr),
            "topics": self._shares[rows].toarray().tolist(),
        }
        analysed = (self.analysis.event[rows] != PENDING).tolist()
        found = {name: [value if known else None for value, known in zip(found[name], analysed)] for name in found}
        return {"id": [self.corpus.ids[row] for row in rows.tolist()], **found}

    def _words(self, terms: np.ndarray) -> dict[str, list[Any]]:
        words = [self.corpus.words[term] for term in terms.tolist()]
        return {"text": words, "label": words, "df": self.analysis.df[terms].tolist()}

    def _events(self, numbers: np.ndarray) -> dict[str, list[Any]]:
        events = describe.events(self.corpus, self.analysis, numbers, self.store.stories) if len(numbers) else []
        return _columns(events, "id", "label", "headline", "start", "end", "size")

    def _topics(self, numbers: np.ndarray) -> dict[str, list[Any]]:
        topics = describe.topics(self.corpus, self.analysis) if len(numbers) else []
        columns = _columns([topics[number] for number in numbers], "id", "words")
        return columns | {"label": [", ".join(words[: describe.LABEL_WORDS]) for words in columns["words"]]}

    def _concepts(self, rows: np.ndarray) -> dict[str, list[Any]]:
        # Alphabetical order does not shift, and so rewrite the node, as other stories arrive.
        terms = list(map(sorted, describe.concept_terms(self.corpus, self.analysis, rows)))
        return {
            "id": describe.concept_ids(self.corpus, self.analysis, rows),
            "terms": terms,
            "label": list(map(", ".join, terms)),
            "support": self.analysis.lattice.support[rows].tolist(),
        }

    def _entries(self, kind: str) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
        """The numbers of the nodes at both ends of every relationship of a type, and its properties."""
        analysis, rows = self.analysis, np.arange(len(self.corpus))
        match kind:
            case "COPY_OF":
                return rows, self.corpus.copy_of, {}
            case "REPORTS":
                return rows, analysis.event, {}
            case "FIRST_STORY":
                return analysis.event[analysis.first], rows[analysis.first], {}
            case "CONTAINS":
                properties = {"count": analysis.counts.data, "weight": _rounded(analysis.weights.data)}
                return entry_rows(analysis.counts), analysis.counts.indices, properties
            case "ABOUT":
                shares, stories = self._shares, entry_rows(self._shares)
                least = np.zeros(len(rows))
                np.maximum.at(least, stories, np.minimum(shares.data, ABOUT_SHARE))
                kept = shares.data >= least[stories]
                return stories[kept], shares.indices[kept], {"share": shares.data[kept]}
        matrix = getattr(analysis.lattice, {"IN_CONCEPT": "members", "SPECIALISES": "parents"}.get(kind, "intents"))
        return entry_rows(matrix), matrix.indices, {}

    @cached_property
    def _shares(self) -> csr_array:
        """The share of each story's words in each topic."""
        counts = self.analysis.story_topics
        shares = counts.data / np.maximum(counts.sum(axis=1), 1)[entry_rows(counts)]
        return with_data(counts, _rounded(shares))


def _rounded(values: np.ndarray) -> np.ndarray:
    values = values.astype(np.float64)
    scale = 10.0 ** (DIGITS - np.ceil(np.log10(np.maximum(np.abs(values), 1e-15))))
    return np.round(values * scale) / scale


def _split(values: np.ndarray, ends: np.ndarray) -> list[list[Any]]:
    flat = values.tolist()
    return [flat[start:end] for start, end in pairwise(ends.tolist())]


def _columns(things: Sequence[object], *names: str) -> dict[str, list[Any]]:
    return {name: [getattr(thing, name) for thing in things] for name in names}
