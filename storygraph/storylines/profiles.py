"""All that storylines need to know of an event, so that its stories are not read again."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Analysis
from storygraph.model.arrays import offsets, spans
from storygraph.model.corpus import Corpus
from storygraph.model.emphasis import are_names, earliness
from storygraph.model.groups import group_of
from storygraph.model.heaviest import heaviest
from storygraph.model.kind import Kind
from storygraph.model.rarity import rarity
from storygraph.model.sets import unique
from storygraph.model.sparse import with_data
from storygraph.model.storyline import ENTRY, TRAITS
from storygraph.model.vectors import unit_rows
from storygraph.storylines.wording import affair_keys

EVENT_TERMS = 50
SIZE_POWER = 0.75  # in a group, an event weighs its stories to this power
FEW_STORIES = 3
LONG_DAYS = 30
UNSEEN_NEWS = 2000  # stories on other matters, which the store is taken to be a part of: see `_worth`
FEW_TERMS = 8  # a story of so many terms counts for half in its event, since a flash says little
PLAIN_WORDS = 50  # added to each story, so that one figure does not make a bare headline a table
USUAL_WORDING = 0.02  # stands in for `_affair_wording` in a language that has no cues
NAME_WEIGHT = 0.8  # the same people turn up in many affairs, so what is said of them counts for more


@dataclass(frozen=True)
class Profiles:
    """One row for each event, in the order of their first stories."""

    ends: np.ndarray  # row r is entries[ends[r] : ends[r + 1]], heaviest first and of unit length
    entries: np.ndarray  # of ENTRY: a term's column, its weight, and how many of the event's stories have it
    traits: np.ndarray  # of TRAITS
    sizes: np.ndarray  # stories
    starts: np.ndarray  # in days, NaN if undated
    days: np.ndarray  # from its first story to its last
    df: np.ndarray  # how many stories of the whole store have each term
    population: int  # and how many it has in all

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def masses(self) -> np.ndarray:
        return self.sizes**SIZE_POWER

    @property
    def is_routine(self) -> np.ndarray:
        return self.traits["routine"] > 0.5

    @property
    def is_long(self) -> bool:
        """Whether the events span so many days that it means something for two of them to come at once."""
        return bool((self.starts > np.fmin.reduce(self.starts, initial=np.inf) + LONG_DAYS).any())

    def matrix(self, field: str = "weight") -> csr_array:
        """Events x terms."""
        parts = self.entries[field].astype(np.float32), self.entries["term"].astype(np.int32), self.ends
        return csr_array(parts, (len(self), len(self.df)))

    def names(self) -> np.ndarray:
        """For each term, whether it is a name in most of the events that have it."""
        return np.bincount(self.entries["term"], np.where(self.entries["is_name"], 1, -1), len(self.df)) > 0

    def take(self, rows: np.ndarray) -> "Profiles":
        widths = np.diff(self.ends)[rows]
        entries = self.entries.take(spans(self.ends[rows], widths))
        by_event = {name: getattr(self, name)[rows] for name in ("traits", "sizes", "starts", "days")}
        return replace(self, ends=offsets(widths), entries=entries, **by_event)


def profile(
    corpus: Corpus, analysis: Analysis, rows: np.ndarray, event: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `ends`, `entries` and `traits` of the events of these ascending rows, where `event` numbers them from 0."""
    counts, emphasis, sizes = analysis.counts[rows], analysis.emphasis[rows], np.bincount(event)
    is_name = np.bincount(counts.indices, np.where(are_names(emphasis), 1, -1), counts.shape[1]) > 0
    worth, terms = _worth(analysis.df, analysis.population) * corpus.is_word, np.diff(counts.indptr)
    vectors = unit_rows(with_data(counts, np.log1p(counts.data) * worth[counts.indices] * earliness(emphasis)))
    weights = (
        vectors.data * np.where(is_name, NAME_WEIGHT, 1)[vectors.indices] * (terms / (terms + FEW_TERMS)).repeat(terms)
    )
    # A sum of complex numbers adds up the weights and counts the stories in one pass.
    sums = summed(event, with_data(vectors, (weights + 1j).astype(np.complex64)))
    entries = np.empty(sums.nnz, ENTRY)
    entries["term"], entries["is_name"] = sums.indices, is_name[sums.indices]
    entries["stories"] = np.minimum(sums.data.imag, np.iinfo(np.uint16).max)
    ends, entries = _ranked(sums.indptr.astype(np.int64), entries, sums.data.real.copy())

    by_story = {
        "wording": _affair_wording(corpus, rows, vectors),
        "routine": analysis.kind[rows] == Kind.ROUTINE,
        "figures": counts @ (~corpus.is_word).astype(np.int32) / (counts.sum(axis=1) + PLAIN_WORDS),
    }
    traits = np.empty(len(sizes), TRAITS)
    for name, values in by_story.items():
        traits[name] = np.bincount(event, values) / sizes
    return ends, entries, traits


def _worth(df: np.ndarray, stories: int) -> np.ndarray:
    """Each term's rarity in the news at large. By the store's own, an affair that fills half of it would have no words.

    But what nearly every story has is the archive's subject, which tells no affair from another.
    """
    return rarity(df, stories + UNSEEN_NEWS) * (1 - (df / (stories + 1)) ** 10)


def _affair_wording(corpus: Corpus, rows: np.ndarray, vectors: csr_array) -> np.ndarray:
    """How much of each story's vector lies in words such as "scandal" and "talks"."""
    languages = np.array(corpus.languages)[rows]
    keys = {name: affair_keys(name) for name in unique(languages).tolist()}
    is_cue = np.isin(corpus.term_keys, np.concatenate(list(keys.values())))
    has_cues = np.isin(languages, [name for name in keys if len(keys[name])])
    return np.where(has_cues, with_data(vectors, vectors.data**2) @ is_cue, USUAL_WORDING)


def shared(profiles: Profiles) -> Profiles:
    """The profiles to compare, where a word that only the event's own few stories have counts for little.

    It can join the event to nothing, and in a small store such words are most of the heaviest. But a word that many
    of its stories have is what sets it apart, and stays.
    """
    entries = profiles.entries
    own = entries["stories"].clip(1, FEW_STORIES)
    outside = 1 - own / np.maximum(profiles.df[entries["term"]], own)
    ends, entries = _ranked(profiles.ends, entries, entries["weight"] * np.sqrt(outside, dtype=np.float32))
    return replace(profiles, ends=ends, entries=entries)


def _ranked(ends: np.ndarray, entries: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of entries with these weights, as a profile has them."""
    ends, kept = heaviest(ends, np.ascontiguousarray(entries["term"]), weights, EVENT_TERMS)
    entries, weights, row = entries.take(kept), weights[kept], group_of(np.diff(ends))
    entries["weight"] = weights / np.sqrt(np.bincount(row, weights**2))[row]
    return ends, entries


def summed(group: np.ndarray, vectors: csr_array, weights: np.ndarray | None = None) -> csr_array:
    """The weighted sum of each group's rows."""
    weights = np.ones(len(group), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((weights, (group, np.arange(len(group)))), (group.max(initial=-1) + 1, len(group))) @ vectors


def cut_to(matrix: csr_array, most: int) -> csr_array:
    """Each row's `most` heaviest entries, heaviest first."""
    ends, kept = heaviest(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data, most)
    return csr_array((matrix.data[kept], matrix.indices[kept], ends), matrix.shape)
