"""Looking at the graph: stories, events, topics, and why a story is new.

`since` and `until` are days in UTC, both included. `words` keeps what matches every word.
"""

from datetime import date
from typing import Literal

import numpy as np

from storygraph.errors import UsageError
from storygraph.model import describe
from storygraph.model.describe import Event, Topic
from storygraph.model.sparse import with_data
from storygraph.model.views import Explanation, Share, StoryView
from storygraph.store import described
from storygraph.store.layout import concepts
from storygraph.store.layout.events import EVENT, FIRST, MEMBERS, NEAREST, SIZE, START
from storygraph.store.layout.stories import COPY_OF, INGEST, TIME
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.naming import known_event, locate
from storygraph.workspace.searching import matches
from storygraph.workspace.views import views, within

EventOrder = Literal["size", "newest", "oldest"]
WORDS, SHARES = 12, 5  # how many an explanation gives


def stories(
    snapshot: Snapshot,
    *,
    event: str | None = None,
    first: bool = False,
    since: date | None = None,
    until: date | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[StoryView]:
    """Stories in story order, copies included: all, one event's, or with `first` only each event's first."""
    numbers = story_numbers(snapshot, event, first, since, until)
    return list(views(snapshot, snapshot.in_order(numbers, None if limit is None else offset + limit)[offset:]))


def events(
    snapshot: Snapshot,
    words: str = "",
    *,
    since: date | None = None,
    until: date | None = None,
    min_size: int = 1,
    sort: EventOrder = "size",
    limit: int | None = None,
    offset: int = 0,
) -> list[Event]:
    """Events that began between two days, with a story that matches `words`."""
    return described.events(snapshot, event_numbers(snapshot, words, since, until, min_size, sort)[offset:][:limit])


def event(snapshot: Snapshot, name: str) -> Event:
    """One event, by an id such as "E12"."""
    return described.events(snapshot, [known_event(snapshot, name)])[0]


def topics(snapshot: Snapshot) -> list[Topic]:
    """The topics that have words, largest first."""
    snapshot.require_analysis()
    return sorted((topic for topic in described.topics(snapshot) if topic.words), key=lambda topic: -topic.share)


def explain(snapshot: Snapshot, name: str) -> Explanation:
    """A story by id, URL or search words, with its nearest earlier story, weights, topics and concepts."""
    number = locate(snapshot, name)
    (story,) = views(snapshot, [number])
    copies = snapshot.ids(snapshot.in_order(np.flatnonzero(snapshot[COPY_OF].all() == number)))
    return _explained(snapshot, number, story, copies) if story.event else Explanation(story, copies)


def story_numbers(
    snapshot: Snapshot,
    event: str | None = None,
    first: bool = False,
    since: date | None = None,
    until: date | None = None,
) -> np.ndarray:
    """In no set order: see `Snapshot.in_order`."""
    snapshot.require_analysis() if first else snapshot.require_stories()
    numbers = snapshot[MEMBERS].one(known_event(snapshot, event)) if event else snapshot.all_stories()
    if first:
        numbers = numbers[snapshot[FIRST][snapshot[EVENT][numbers]] == numbers]
    return numbers[within(snapshot[TIME][numbers], since, until)]


def event_numbers(
    snapshot: Snapshot,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
    min_size: int = 1,
    sort: EventOrder = "size",
) -> np.ndarray:
    snapshot.require_analysis()
    sizes, starts = snapshot[SIZE].all(), snapshot[START].all()
    chosen = (sizes >= max(min_size, 1)) & within(starts, since, until)
    if words.strip():  # then size is how many of its stories match, with a title counting most
        found = matches(snapshot, words)
        sizes = np.bincount(snapshot[EVENT][found.numbers], found.complete * (1 + 2 * found.in_title), len(sizes))
        chosen &= sizes > 0
    numbers = np.flatnonzero(chosen)
    keys = {"size": -sizes, "newest": -starts, "oldest": starts}
    if sort not in keys:
        raise UsageError(f"Events sort by {', '.join(keys)}, not by {sort!r}.")
    return numbers[np.lexsort((starts[numbers], keys[sort][numbers]))]


def _explained(snapshot: Snapshot, number: int, story: StoryView, copies: list[str]) -> Explanation:
    nearest = snapshot[NEAREST][[number]]
    nearest = nearest[snapshot[INGEST][nearest] > 0]
    window = snapshot.window(np.append(nearest, number))
    corpus, analysis, rows = window.corpus, window.analysis, window.rows_of([number])
    salience = describe.salience(corpus, analysis, rows)
    shared = np.isin(salience.indices, analysis.counts[window.rows_of(nearest)].indices)
    (new,), (old,) = (
        describe.top_words(corpus, with_data(salience, salience.data * m), WORDS) for m in (~shared, shared)
    )
    weights, tokens = analysis.weights[rows], analysis.story_topics[rows].toarray()[0]
    heaviest = np.argsort(-weights.data, kind="stable")[: 2 * WORDS]
    all_topics = described.topics(snapshot)
    own = snapshot[concepts.STORY_CONCEPTS].one(number)
    named = zip(
        described.concept_ids(snapshot, own),
        described.listed_words(snapshot, concepts.TERMS, own),
        snapshot[concepts.SUPPORT][own].tolist(),
    )
    return Explanation(
        story=story,
        copies=copies,
        nearest=next(views(snapshot, nearest), None),
        new_words=new,
        old_words=old,
        weights={corpus.words[weights.indices[at]]: round(float(weights.data[at]), 6) for at in heaviest},
        topics=[
            Share(all_topics[k].id, all_topics[k].words, round(float(tokens[k] / tokens.sum()), 4))
            for k in np.argsort(-tokens, kind="stable")[:SHARES]
            if tokens[k]
        ],
        concepts=sorted((Share(*parts) for parts in named), key=lambda share: (-len(share.words), share.id))[:SHARES],
    )
