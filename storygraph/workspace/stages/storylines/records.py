"""Storylines' numbers, records and names."""

from collections import Counter
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from storygraph.store.described import listed_words
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import END, START
from storygraph.store.snapshot import Snapshot
from storygraph.store.storylines import members
from storygraph.storylines import naming
from storygraph.storylines.affairs import importance
from storygraph.storylines.profiles import cut_to, summed
from storygraph.workspace.stages.storylines.profiles import Loaded

SHOWN_TERMS, NAMING_TERMS = 8, 48
NAMING_STORIES = 32
RENAMING_GROWTH = 1.3  # a name lasts until the storyline has grown or shrunk so much


def save(snapshot: Snapshot, loaded: Loaded, affair: np.ndarray, chances: np.ndarray, opened: np.ndarray) -> None:
    """Make the affairs among the loaded events storylines, in place of the `opened` ones that they were in."""
    rows = np.flatnonzero(affair)
    profiles, events, group = loaded.profiles.take(rows), loaded.events[rows], affair[rows] - 1
    counts, sizes = np.bincount(group), np.bincount(group, profiles.sizes).astype(np.int32)
    worth = np.bincount(group, importance(profiles.sizes, chances[rows]))
    numbers = _numbers(snapshot, events, group, profiles.sizes, opened, worth)

    before = snapshot[layout.STORYLINE][loaded.events]
    after = np.append(0, numbers)[affair]
    snapshot[layout.STORYLINE][loaded.events] = after
    snapshot[layout.FORMER_STORYLINE][loaded.events[before > 0]] = np.where(after > 0, 0, before)[before > 0]
    for number in np.setdiff1d(opened, numbers).tolist():
        _close(snapshot, number, after[before == number])
    snapshot.tally(storylines=len(numbers) - len(opened))
    if not len(numbers):
        return

    order, firsts = np.argsort(group, kind="stable"), np.cumsum(counts) - counts
    has_changed = (snapshot[layout.STORIES][numbers] != sizes) | (snapshot[layout.NAMED_AT][numbers] == 0)
    snapshot[layout.EVENTS].put(numbers, counts, events[order])
    snapshot[layout.STORIES][numbers], snapshot[layout.HEIR][numbers] = sizes, 0
    snapshot[layout.BEGAN][numbers] = np.fmin.reduceat(snapshot[START][events[order]], firsts)
    snapshot[layout.ENDED][numbers] = np.fmax.reduceat(snapshot[END][events[order]], firsts)
    snapshot[layout.IMPORTANCE][numbers[has_changed]] = worth[has_changed]

    keys = cut_to(summed(group, profiles.matrix(), profiles.masses), NAMING_TERMS)
    shown = cut_to(keys, SHOWN_TERMS)
    snapshot[layout.TERMS].put(numbers, np.diff(shown.indptr), loaded.terms[shown.indices])
    named_at = snapshot[layout.NAMED_AT][numbers]
    due = np.flatnonzero(np.maximum(sizes, named_at) >= RENAMING_GROWTH * np.minimum(sizes, named_at))
    if len(due):
        _name(snapshot, numbers[due], keys[due], loaded.terms)
        snapshot[layout.NAMED_AT][numbers[due]] = sizes[due]


def _numbers(
    snapshot: Snapshot, events: np.ndarray, group: np.ndarray, sizes: np.ndarray, opened: np.ndarray, worth: np.ndarray
) -> np.ndarray:
    """An old number goes to the group with most of its stories. New ones are given out by importance."""
    current = snapshot[layout.STORYLINE][events]
    old = np.where(current > 0, current, snapshot[layout.FORMER_STORYLINE][events])
    is_free = (old > 0) & (np.isin(old, opened) | (snapshot[layout.STORIES][old] == 0))
    overlaps: Counter[tuple[bool, int, int]] = Counter()
    for is_open, number, heir, size in zip(*(v[is_free].tolist() for v in (np.isin(old, opened), old, group, sizes))):
        overlaps[is_open, number, heir] += size
    numbers = np.zeros(len(worth), np.int32)
    for _, number, heir in sorted(overlaps, key=lambda claim: (not claim[0], -overlaps[claim])):
        if not numbers[heir] and number not in numbers:
            numbers[heir] = number
    new = np.flatnonzero(numbers == 0)
    numbers[new[np.argsort(-worth[new], kind="stable")]] = snapshot.claim("storyline", len(new))
    return numbers


def _close(snapshot: Snapshot, number: int, successors: np.ndarray) -> None:
    """`successors` has the storyline that each of its events is in now."""
    heirs = Counter(successors[successors > 0].tolist()).most_common(1)
    snapshot[layout.HEIR][number] = heirs[0][0] if heirs else 0
    for column in (layout.STORIES, layout.BEGAN, layout.ENDED, layout.IMPORTANCE, layout.NAMED_AT):
        snapshot[column][number] = column.empty
    for table in (layout.EVENTS, layout.TERMS, layout.NAME):
        snapshot[table].erase([number])


def _name(snapshot: Snapshot, numbers: np.ndarray, keys: csr_array, terms: np.ndarray) -> None:
    """`keys` has each storyline's weights for `terms`."""
    samples = []
    for number in numbers.tolist():
        stories = members(snapshot, number)
        samples.append(stories[np.linspace(0, len(stories) - 1, min(len(stories), NAMING_STORIES)).astype(int)])
    window = snapshot.window(np.concatenate(samples), tokens=True)
    corpus, rows, columns = window.corpus, window.rows_of(np.concatenate(samples)), window.columns_of(terms)
    openings, languages, names = naming.openings(corpus, rows), (corpus.languages[row] for row in rows), []
    for place, (sample, words) in enumerate(zip(samples, listed_words(snapshot, layout.TERMS, numbers))):
        own = slice(*keys.indptr[place : place + 2])
        weights = dict(
            zip(columns[keys.indices[own]].tolist(), (keys.data[own] / keys.data[own].max(initial=0)).tolist())
        )
        ((language, _),) = Counter(islice(languages, len(sample))).most_common(1)
        names.append(naming.name(list(islice(openings, len(sample))), weights, language) or ", ".join(words[:3]))
    snapshot[layout.NAME].put(numbers, names)
