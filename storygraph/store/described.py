"""Stored events, topics and concepts in words. The graph and every interface describe them through these."""

from collections import Counter
from itertools import islice, pairwise

import numpy as np

from storygraph.model.arrays import offsets, pieces
from storygraph.model.kind import Kind
from storygraph.model.storyline import storyline_id
from storygraph.model.views import EVENT_WORDS, LABEL_WORDS, Event, Topic, event_id, moment, topic_id
from storygraph.store.layout import concepts, developments, words
from storygraph.store.layout.events import END, FIRST, MEMBERS, START, TOPIC_SIZE, TOPIC_TERMS
from storygraph.store.layout.stories import DAY_ONLY, OUTLET, TIME
from storygraph.store.layout.storylines import STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists, Numbers
from storygraph.store.written import as_written

EVENTS_AT_ONCE = 5000


def events(snapshot: Snapshot, numbers: Numbers) -> list[Event]:
    """The events with these distinct numbers, in the same order."""
    return [
        event for some in pieces(np.asarray(numbers, np.int32), EVENTS_AT_ONCE) for event in _events(snapshot, some)
    ]


def headlines(snapshot: Snapshot, events: Numbers) -> list[str]:
    """Cheaper than `events`, where nothing else is needed."""
    return [story.headline for story in snapshot.stories(snapshot[developments.HEADLINE][events])]


def could_be_earlier(snapshot: Snapshot, numbers: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """Whether the dates leave it open which story of each pair came first."""
    one, other = snapshot[TIME][numbers], snapshot[TIME][rivals]
    by_day = snapshot[DAY_ONLY][numbers] | snapshot[DAY_ONLY][rivals]
    is_same = np.where(by_day, np.floor(one / 86400) == np.floor(other / 86400), one == other)
    return (is_same | np.isnan(one)) & (numbers != rivals)


def topics(snapshot: Snapshot) -> list[Topic]:
    """Every topic, in the order of its number."""
    numbers = np.arange(snapshot.header.settings.topics if snapshot.header.settings else 0)
    sizes = snapshot[TOPIC_SIZE][numbers]
    shares = (sizes / max(sizes.sum(), 1)).tolist()
    return list(map(Topic, map(topic_id, numbers.tolist()), listed_words(snapshot, TOPIC_TERMS, numbers), shares))


def concept_ids(snapshot: Snapshot, numbers: Numbers) -> list[str]:
    return [f"C{key >> 8:014x}" for key in snapshot[concepts.CONCEPT_KEY][numbers].tolist()]


def shown_words(snapshot: Snapshot, terms: Numbers) -> list[str]:
    """Each term as people see it; "" if no story has it any more."""
    distinct, which = np.unique(np.asarray(terms, np.int64), return_inverse=True)
    return np.array(snapshot[words.FORM_TEXT].get(snapshot[words.TERM_FORM][distinct]), object)[which].tolist()


def listed_words(snapshot: Snapshot, table: Lists, numbers: Numbers) -> list[list[str]]:
    """Rows of a table of terms, as words."""
    lengths, terms = snapshot[table].get(numbers)
    shown = iter(shown_words(snapshot, terms))
    return [list(filter(None, islice(shown, length))) for length in lengths.tolist()]


def _events(snapshot: Snapshot, numbers: np.ndarray) -> list[Event]:
    sizes, members = snapshot[MEMBERS].get(numbers)
    group, bounds = np.repeat(np.arange(len(numbers)), sizes), list(pairwise(offsets(sizes).tolist()))
    first, broke, heading = (snapshot[column][numbers] for column in (FIRST, developments.BROKE, developments.HEADLINE))

    def count(is_counted: np.ndarray) -> list[int]:
        return np.bincount(group[is_counted], minlength=len(numbers)).tolist()

    is_rival = (snapshot[developments.DEVELOPMENT][members] == broke[group]) & (broke[group] >= 0)
    is_rival &= snapshot[developments.KIND][members] == Kind.REPORT
    key_words = as_written(snapshot, [members[a:b] for a, b in bounds], _key_terms(snapshot, members, sizes))
    titles, outlets = headlines(snapshot, numbers), snapshot[OUTLET].get(members)
    columns = {
        "id": map(event_id, numbers.tolist()),
        "label": [", ".join(some[:LABEL_WORDS]) or title for some, title in zip(key_words, titles)],
        "headline": titles,
        "words": key_words,
        "size": sizes.tolist(),
        "start": map(moment, snapshot[START][numbers].tolist()),
        "end": map(moment, snapshot[END][numbers].tolist()),
        "outlets": [dict(Counter(filter(None, outlets[a:b])).most_common()) for a, b in bounds],
        "first_story": snapshot.ids(first),
        "tied": count(could_be_earlier(snapshot, first[group], members)),
        "typical_story": snapshot.ids(heading),
        "broke": [story or None for story in snapshot.ids(broke)],
        "broke_outlet": [outlet or None for outlet in snapshot[OUTLET].get(broke)],
        "broke_tied": count(is_rival & could_be_earlier(snapshot, broke[group], members)),
        "developments": count(snapshot[developments.DEVELOPMENT_SIZE][members] > 0),
        "storyline": [storyline_id(number) if number else None for number in snapshot[STORYLINE][numbers].tolist()],
    }
    return [Event(**dict(zip(columns, values))) for values in zip(*columns.values())]


def _key_terms(snapshot: Snapshot, members: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    from storygraph.model.describe import telling_terms  # which needs SciPy

    window = snapshot.window(members)
    return telling_terms(window.corpus, window.analysis, window.rows_of(members), sizes, EVENT_WORDS)
