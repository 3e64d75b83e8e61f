"""Stored events, topics and concepts in words. The graph and every interface describe them through these."""

from itertools import islice

import numpy as np

from storygraph.model import describe
from storygraph.model.arrays import pieces
from storygraph.model.describe import Event, Topic, topic_id
from storygraph.store.layout import concepts, words
from storygraph.store.layout.events import MEMBERS, TOPIC_SIZE, TOPIC_TERMS
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Lists, Numbers

EVENTS_AT_ONCE = 5000


def events(snapshot: Snapshot, numbers: Numbers) -> list[Event]:
    """The events with these distinct numbers, in the same order."""
    found = []
    for some in pieces(np.asarray(numbers, np.int32), EVENTS_AT_ONCE):
        window = snapshot.window(snapshot[MEMBERS].get(some)[1])
        found += describe.events(window.corpus, window.analysis, some, snapshot.stories_by_id)
    return found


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
