"""Storylines' records and names."""

from collections import Counter
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.sets import difference
from storygraph.store.described import listed_words
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import END, MEMBERS, START
from storygraph.store.snapshot import Snapshot
from storygraph.storylines import naming
from storygraph.storylines.affairs import importance
from storygraph.storylines.profiles import cut_to, summed
from storygraph.workspace.stages.storylines.numbering import group_numbers
from storygraph.workspace.stages.storylines.profiles import Loaded

SHOWN_TERMS, NAMING_TERMS = 8, 32
SAMPLE_POWER = 0.8  # a storyline is named from its size to this power of its stories
LARGEST_SAMPLE = 64
RENAMING_GROWTH = 1.3  # a name lasts until the storyline has grown or shrunk so much


def save(snapshot: Snapshot, loaded: Loaded, affair: np.ndarray, chances: np.ndarray, opened: np.ndarray) -> None:
    """Make the affairs among the loaded events storylines, in place of the `opened` ones that they were in."""
    rows = np.flatnonzero(affair)
    profiles, events, group = loaded.profiles.take(rows), loaded.events[rows], affair[rows] - 1
    counts, sizes = np.bincount(group), np.bincount(group, profiles.sizes).astype(np.int32)
    worth = np.bincount(group, importance(profiles.sizes, chances[rows]))
    vectors = profiles.matrix()
    keys = cut_to(summed(group, vectors, profiles.masses), NAMING_TERMS)
    numbers = group_numbers(snapshot, events, group, (vectors * keys[group]).sum(axis=1) * profiles.masses, worth)
    snapshot[layout.STORYLINE][loaded.events] = np.append(0, numbers)[affair]
    _close(snapshot, difference(opened, numbers))
    snapshot.tally(storylines=len(numbers) - len(opened))
    if not len(numbers):
        return

    order, firsts = np.argsort(group, kind="stable"), np.cumsum(counts) - counts
    has_changed = (snapshot[layout.STORIES][numbers] != sizes) | (snapshot[layout.NAMED_AT][numbers] == 0)
    snapshot[layout.EVENTS].put(numbers, counts, events[order])
    snapshot[layout.STORIES][numbers] = sizes
    snapshot[layout.BEGAN][numbers] = np.fmin.reduceat(snapshot[START][events[order]], firsts)
    snapshot[layout.ENDED][numbers] = np.fmax.reduceat(snapshot[END][events[order]], firsts)
    snapshot[layout.IMPORTANCE][numbers[has_changed]] = worth[has_changed]

    shown = cut_to(keys, SHOWN_TERMS)
    snapshot[layout.TERMS].put(numbers, np.diff(shown.indptr), loaded.terms[shown.indices])
    named_at = snapshot[layout.NAMED_AT][numbers]
    due = np.flatnonzero(np.maximum(sizes, named_at) >= RENAMING_GROWTH * np.minimum(sizes, named_at))
    due = due[np.argsort(-worth[due], kind="stable")]  # of two that would have one name, the greater keeps it
    if len(due):
        _name(snapshot, numbers[due], keys[due], loaded.terms)
        snapshot[layout.NAMED_AT][numbers[due]] = sizes[due]


def _close(snapshot: Snapshot, numbers: np.ndarray) -> None:
    for column in (layout.STORIES, layout.BEGAN, layout.ENDED, layout.IMPORTANCE, layout.NAMED_AT):
        snapshot[column][numbers] = column.empty
    for table in (layout.EVENTS, layout.TERMS, layout.NAME):
        snapshot[table].erase(numbers)


def _name(snapshot: Snapshot, numbers: np.ndarray, keys: csr_array, terms: np.ndarray) -> None:
    """`keys` has each storyline's weights for `terms`."""
    members = snapshot[MEMBERS].get(snapshot[layout.EVENTS].get(numbers)[1])[1]
    samples = list(map(_sample, np.split(members, np.cumsum(snapshot[layout.STORIES][numbers])[:-1])))
    sampled = np.concatenate(samples)
    snapshot[layout.NAMED_FROM].add(sampled, np.repeat(numbers, list(map(len, samples))))
    window = snapshot.window(sampled, tokens=True)
    corpus, rows, columns = window.corpus, window.rows_of(sampled), window.columns_of(terms)
    openings, languages = naming.openings(corpus, rows), (corpus.languages[row] for row in rows)
    names: list[str] = []
    for place, (sample, words) in enumerate(zip(samples, listed_words(snapshot, layout.TERMS, numbers))):
        own = slice(*keys.indptr[place : place + 2])
        weights = dict(
            zip(columns[keys.indices[own]].tolist(), (keys.data[own] / keys.data[own].max(initial=0)).tolist())
        )
        ((language, _),) = Counter(islice(languages, len(sample))).most_common(1)
        names.append(naming.name(list(islice(openings, len(sample))), weights, language, names) or ", ".join(words[:3]))
    snapshot[layout.NAME].put(numbers, names)


def _sample(stories: np.ndarray) -> np.ndarray:
    count = min(1 + round(len(stories) ** SAMPLE_POWER), LARGEST_SAMPLE)
    return stories[np.linspace(0, len(stories) - 1, count).astype(int)]
