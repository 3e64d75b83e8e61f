"""Stored events, topics and concepts in words. The graph and every interface describe them through these."""

from itertools import islice, pairwise
from operator import itemgetter

import numpy as np

from storygraph.model.arrays import distinct, offsets, pieces, places_of, run_starts
from storygraph.model.corpus import Shape
from storygraph.model.days import DAY
from storygraph.model.describe import best_terms, entry_salience
from storygraph.model.groups import group_of
from storygraph.model.kind import Kind
from storygraph.model.pairs import paired, unpaired
from storygraph.model.rarity import rarity
from storygraph.model.sets import unique
from storygraph.model.storyline import storyline_id
from storygraph.model.views import EVENT_WORDS, LABEL_WORDS, Event, Topic, event_id, moment, topic_id
from storygraph.store.layout import concepts, developments, words
from storygraph.store.layout.events import COUNTS, DF, END, FIRST, MEMBERS, START, TOPIC_SIZE, TOPIC_TERMS
from storygraph.store.layout.stories import DAY_ONLY, OUTLET, TIME
from storygraph.store.layout.storylines import STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists, Numbers
from storygraph.store.written import as_written

EVENTS_AT_ONCE = 5000
ID_STEP = 256  # a concept's id is its key without the last byte


def events(snapshot: Snapshot, numbers: Numbers) -> list[Event]:
    """The events with these distinct numbers, in the same order."""
    return [
        event for some in pieces(np.asarray(numbers, np.int32), EVENTS_AT_ONCE) for event in _events(snapshot, some)
    ]


def headlines(snapshot: Snapshot, events: Numbers) -> list[str]:
    """Cheaper than `events`, where nothing else is needed."""
    return [story.headline for story in snapshot.stories(snapshot[developments.HEADLINE][events])]


def key_words(snapshot: Snapshot, events: np.ndarray) -> list[list[str]]:
    """The words that tell each event from others, as its own stories spell them."""
    sizes, members = snapshot[MEMBERS].get(events)
    terms = _key_terms(snapshot, sizes, members)
    return as_written(snapshot, [members[a:b] for a, b in pairwise(offsets(sizes).tolist())], terms)


def label(key_words: list[str], headline: str) -> str:
    """An event's short caption."""
    return ", ".join(key_words[:LABEL_WORDS]) or headline


def could_be_earlier(snapshot: Snapshot, numbers: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """Whether the dates leave it open which story of each pair came first."""
    one, other = snapshot[TIME][numbers], snapshot[TIME][rivals]
    by_day = snapshot[DAY_ONLY][numbers] | snapshot[DAY_ONLY][rivals]
    is_same = np.where(by_day, np.floor(one / DAY) == np.floor(other / DAY), one == other)
    return (is_same | np.isnan(one)) & (numbers != rivals)


def topic_count(snapshot: Snapshot) -> int:
    return snapshot.header.settings.topics if snapshot.header.settings else 0


def topics(snapshot: Snapshot) -> list[Topic]:
    """Every topic, in the order of its number."""
    numbers = np.arange(topic_count(snapshot))
    sizes = snapshot[TOPIC_SIZE][numbers]
    shares = (sizes / max(sizes.sum(), 1)).tolist()
    return list(map(Topic, map(topic_id, numbers.tolist()), listed_words(snapshot, TOPIC_TERMS, numbers), shares))


def concept_ids(snapshot: Snapshot, numbers: Numbers) -> list[str]:
    return [f"C{key // ID_STEP:014x}" for key in snapshot[concepts.CONCEPT_KEY][numbers].tolist()]


def concepts_with_id(snapshot: Snapshot, name: str) -> np.ndarray:
    """The number of the concept with a well-formed id, as an array that is empty if there is none."""
    has_id = snapshot[concepts.CONCEPT_KEY].all() // ID_STEP == int(name[1:], 16)
    return np.flatnonzero(has_id & (snapshot[concepts.SUPPORT].all() > 0))


def shown_words(snapshot: Snapshot, terms: Numbers) -> list[str]:
    """Each term as people see it; "" if no story has it any more."""
    terms = np.asarray(terms, np.int64)
    read = unique(terms)
    shown = np.array(snapshot[words.FORM_TEXT].get(snapshot[words.TERM_FORM][read]), object)
    return shown[places_of(terms, read)].tolist()


def listed_words(snapshot: Snapshot, table: Lists, numbers: Numbers) -> list[list[str]]:
    """Rows of a table of terms, as words."""
    lengths, terms = snapshot[table].get(numbers)
    shown = iter(shown_words(snapshot, terms))
    return [list(filter(None, islice(shown, length))) for length in lengths.tolist()]


def _events(snapshot: Snapshot, numbers: np.ndarray) -> list[Event]:
    sizes, members = snapshot[MEMBERS].get(numbers)
    group, bounds = group_of(sizes), list(pairwise(offsets(sizes).tolist()))
    first, broke, heading = (snapshot[column][numbers] for column in (FIRST, developments.BROKE, developments.HEADLINE))

    def count(is_counted: np.ndarray) -> list[int]:
        return np.bincount(group[is_counted], minlength=len(numbers)).tolist()

    is_rival = (snapshot[developments.DEVELOPMENT][members] == broke[group]) & (broke[group] >= 0)
    is_rival &= snapshot[developments.KIND][members] == Kind.REPORT
    telling, titles, outlets = key_words(snapshot, numbers), headlines(snapshot, numbers), snapshot[OUTLET].get(members)
    columns = {
        "id": map(event_id, numbers.tolist()),
        "label": map(label, telling, titles),
        "headline": titles,
        "words": telling,
        "size": sizes.tolist(),
        "start": map(moment, snapshot[START][numbers].tolist()),
        "end": map(moment, snapshot[END][numbers].tolist()),
        "outlets": [_commonest_first(outlets[a:b]) for a, b in bounds],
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


def _key_terms(snapshot: Snapshot, sizes: np.ndarray, members: np.ndarray) -> list[np.ndarray]:
    """For groups of stories, given end to end: the terms with the most salience in all. Their keys break ties."""
    lengths, entries = snapshot[COUNTS].get(members)
    terms = distinct(entries["term"])
    terms = terms[np.argsort(snapshot[words.TERM_KEY][terms])]
    is_word = snapshot[words.FORM_SHAPE][snapshot[words.TERM_FORM][terms]] != Shape.NUMBER
    idf = rarity(snapshot[DF][terms], snapshot.notes.get("counted", 0)) * is_word
    column = places_of(entries["term"], terms)
    salience = entry_salience(lengths, entries["count"], entries["emphasis"], idf[column])

    pairs = paired(group_of(sizes).repeat(lengths), column)
    order = np.argsort(pairs, kind="stable")  # which is quick, since each story's terms are in this order already
    starts = run_starts(pairs[order])
    group, column = unpaired(pairs[order[starts]])
    totals = np.add.reduceat(salience[order], starts)
    return best_terms(np.bincount(group, minlength=len(sizes)), terms[column], totals, EVENT_WORDS)


def _commonest_first(outlets: list[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for outlet in filter(None, outlets):
        counts[outlet] = counts.get(outlet, 0) + 1
    return dict(sorted(counts.items(), key=itemgetter(1), reverse=True))
