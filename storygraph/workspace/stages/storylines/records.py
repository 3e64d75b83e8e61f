"""Storylines' records and names."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import offsets
from storygraph.model.groups import group_of
from storygraph.model.sets import difference, unique
from storygraph.model.sparse import entry_rows
from storygraph.store.described import listed_words
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import END, MEMBERS, START
from storygraph.store.layout.words import LENGTH
from storygraph.store.snapshot import Snapshot
from storygraph.storylines import naming
from storygraph.storylines.affairs import importance
from storygraph.storylines.phrases import LARGEST_SAMPLE, OPENING, openings
from storygraph.storylines.profiles import Profiles, cut_to, summed
from storygraph.workspace.stages.storylines.numbering import group_numbers
from storygraph.workspace.stages.storylines.profiles import Loaded

SHOWN_TERMS, NAMING_TERMS = 8, 40
SAMPLE_POWER, SPARE = 0.8, 2  # a storyline is named from its size to this power of its stories, and so many more
RENAMING_GROWTH = 1.3  # a name lasts until the storyline has grown or shrunk so much


def save(snapshot: Snapshot, loaded: Loaded, affair: np.ndarray, chances: np.ndarray, opened: np.ndarray) -> None:
    """Make the affairs among the loaded events storylines, in place of the `opened` ones that they were in."""
    rows = np.flatnonzero(affair)
    profiles, events, group = loaded.profiles.take(rows), loaded.events[rows], affair[rows] - 1
    counts, sizes = np.bincount(group), np.bincount(group, profiles.sizes).astype(np.int32)
    worth = importance(profiles, group, chances[rows])
    vectors, keys = profiles.matrix(), key_terms(profiles, group)
    numbers = group_numbers(snapshot, events, group, (vectors * keys[group]).sum(axis=1) * profiles.masses, worth)
    snapshot[layout.STORYLINE][loaded.events] = np.append(0, numbers)[affair]
    _close(snapshot, difference(opened, numbers))
    snapshot.tally(storylines=len(numbers) - len(opened))
    if not len(numbers):
        return

    order, firsts = np.argsort(group, kind="stable"), offsets(counts)[:-1]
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


def key_terms(profiles: Profiles, group: np.ndarray) -> csr_array:
    return cut_to(summed(group, profiles.matrix(), profiles.masses), NAMING_TERMS)


def _close(snapshot: Snapshot, numbers: np.ndarray) -> None:
    for column in (layout.STORIES, layout.BEGAN, layout.ENDED, layout.IMPORTANCE, layout.NAMED_AT):
        snapshot[column][numbers] = column.empty
    for table in (layout.EVENTS, layout.TERMS, layout.NAME):
        snapshot[table].erase(numbers)


def _name(snapshot: Snapshot, numbers: np.ndarray, keys: csr_array, terms: np.ndarray) -> None:
    """`keys` has each storyline's weights for `terms`."""
    members = snapshot[MEMBERS].get(snapshot[layout.EVENTS].get(numbers)[1])[1]
    samples = [sample(snapshot, own) for own in np.split(members, offsets(snapshot[layout.STORIES][numbers])[1:-1])]
    snapshot[layout.NAMED_FROM].add(np.concatenate(samples), numbers.repeat(list(map(len, samples))))
    names = np.array([", ".join(words[:3]) for words in listed_words(snapshot, layout.TERMS, numbers)], object)
    for places, slugs in slugs_by_language(snapshot, samples, keys, terms):
        names[places] = [name or words for name, words in zip(naming.names(slugs, len(places)), names[places])]
    snapshot[layout.NAME].put(numbers, names.tolist())


def slugs_by_language(
    snapshot: Snapshot, samples: list[np.ndarray], keys: csr_array, terms: np.ndarray
) -> Iterator[tuple[np.ndarray, naming.Slugs]]:
    """For each language, the places of the samples that are mostly in it, and their slugs."""
    window = snapshot.window(np.concatenate(samples), tokens=True)
    corpus, rows = window.corpus, [window.rows_of(stories) for stories in samples]
    columns = window.columns_of(terms)[keys.indices]
    weights = keys.data / keys.data[keys.indptr[entry_rows(keys)]] * (columns >= 0)  # a row's first is its heaviest
    keys = csr_array((weights, columns.clip(0), keys.indptr), (len(samples), len(corpus.terms)))
    languages = np.array([Counter(corpus.languages[row] for row in own).most_common(1)[0][0] for own in rows])
    for language in unique(languages).tolist():
        places = np.flatnonzero(languages == language)
        own = [rows[place] for place in places]
        text, storyline = openings(corpus, np.concatenate(own)), group_of(list(map(len, own)))
        yield places, naming.find_slugs(text, storyline, keys[places], language)


def sample(snapshot: Snapshot, stories: np.ndarray) -> np.ndarray:
    """Evenly spread over their words, so that a run of flashes does not crowd out the reports."""
    count = min(round(len(stories) ** SAMPLE_POWER) + SPARE, LARGEST_SAMPLE)
    if len(stories) <= count:
        return stories
    words = np.cumsum(np.minimum(snapshot[LENGTH][stories], OPENING))
    return stories[unique(words.searchsorted(np.linspace(0, words[-1], count)))]
