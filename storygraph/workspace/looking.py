"""Looking at the graph: stories, events, topics, and why a story is new."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from storygraph.errors import UsageError
from storygraph.model.views import Explanation, Share, StoryView, event_id
from storygraph.store import status
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session

if TYPE_CHECKING:
    from storygraph.model.describe import Event, Topic

EventOrder = Literal["size", "newest", "oldest"]
PAGE = 2000  # stories fetched at a time
WORDS, SHARES = 12, 5  # how many an explanation gives


class Looking(Session):
    """`since` and `until` are days in UTC, both included. `words` keeps what matches every word."""

    def status(self) -> dict[str, Any]:
        """What `status --json` prints."""
        with self.reading():
            return status(self.store)

    def stories(
        self,
        *,
        event: str | None = None,
        first: bool = False,
        since: date | None = None,
        until: date | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[StoryView]:
        """Stories in story order, copies included: all, one event's, or with `first` only each event's first."""
        with self.reading():
            return list(self.views(self.story_rows(event, first, since, until)[offset:][:limit]))

    def search(
        self,
        words: str,
        *,
        since: date | None = None,
        until: date | None = None,
        limit: int | None = 20,
        offset: int = 0,
    ) -> list[StoryView]:
        """Stories that hold these words, or failing that most of them, best first."""
        with self.reading():
            return list(self.views(self.search_rows(words, since, until)[offset:][:limit]))

    def events(
        self,
        words: str = "",
        *,
        since: date | None = None,
        until: date | None = None,
        min_size: int = 1,
        sort: EventOrder = "size",
        limit: int | None = None,
        offset: int = 0,
    ) -> list["Event"]:
        """Events that began between two days, with a story that matches `words`."""
        with self.reading():
            return self.describe_events(self.event_numbers(words, since, until, min_size, sort)[offset:][:limit])

    def event(self, name: str) -> "Event":
        """One event, by an id such as "E12"."""
        with self.reading():
            return self.describe_events(np.array([self.known_event(name)]))[0]

    def topics(self) -> list["Topic"]:
        """The topics that have words, largest first."""
        from storygraph.model import describe

        with self.reading() as snapshot:
            topics = describe.topics(snapshot.corpus, snapshot.analysis)
        return sorted((topic for topic in topics if topic.words), key=lambda topic: -topic.share)

    def explain(self, name: str) -> Explanation:
        """A story by id, URL or search words, with its nearest earlier story, weights, topics and concepts."""
        with self.reading() as snapshot:
            corpus, row = snapshot.corpus, self.locate(name)
            (story,) = self.views(np.array([row]))
            copies = [corpus.ids[copy] for copy in np.flatnonzero(corpus.copy_of == row)]
            return self._explained(snapshot, row, story, copies) if story.event else Explanation(story, copies)

    def story_rows(
        self, event: str | None = None, first: bool = False, since: date | None = None, until: date | None = None
    ) -> np.ndarray:
        with self.reading() as snapshot:
            chosen = _within(snapshot.corpus.times, since, until)
            if event:
                chosen &= snapshot.analysis.event == self.known_event(event)
            return np.flatnonzero(chosen & snapshot.analysis.first if first else chosen)

    def search_rows(self, words: str, since: date | None = None, until: date | None = None) -> np.ndarray:
        with self.reading() as snapshot:
            matches = self.matches(words)
            rows = matches.rows[matches.fullest]
            return rows[_within(snapshot.corpus.times[rows], since, until)]

    def event_numbers(
        self,
        words: str = "",
        since: date | None = None,
        until: date | None = None,
        min_size: int = 1,
        sort: EventOrder = "size",
    ) -> np.ndarray:
        with self.reading() as snapshot:
            analysis, times = snapshot.analysis, snapshot.corpus.times
            firsts = np.flatnonzero(analysis.first & _within(times, since, until))
            firsts = firsts[analysis.event_sizes[analysis.event[firsts]] >= min_size]
            sizes = analysis.event_sizes
            if words.strip():  # then size is how many of its stories match, with a title counting most
                matches = self.matches(words)
                whole = matches.complete
                sizes = np.bincount(analysis.event[matches.rows[whole]], 1 + 2 * matches.in_title[whole], len(sizes))
                firsts = firsts[sizes[analysis.event[firsts]] > 0]
            keys = {"size": -sizes[analysis.event[firsts]], "newest": -times[firsts], "oldest": firsts}
            if sort not in keys:
                raise UsageError(f"Events sort by {', '.join(keys)}, not by {sort!r}.")
            return analysis.event[firsts[np.argsort(keys[sort], kind="stable")]]

    def describe_events(self, numbers: np.ndarray) -> list["Event"]:
        from storygraph.model import describe

        with self.reading() as snapshot:
            return describe.events(snapshot.corpus, snapshot.analysis, numbers, self.store.stories)

    def views(self, rows: np.ndarray) -> Iterator[StoryView]:
        """These rows' stories, a page at a time. Iterate inside a `reading` block."""
        with self.reading() as snapshot:
            corpus, analysis = snapshot.corpus, snapshot.analysis if snapshot.is_analysed else None
        for start in range(0, len(rows), PAGE):
            page = rows[start : start + PAGE].tolist()
            for row, s in zip(page, self.stories_in(page)):
                view = StoryView(s.id, s.title, s.text, s.published, s.day_only, s.source, s.url, s.meta, s.ingest)
                if corpus.copy_of[row] >= 0:
                    view.copy_of = corpus.ids[corpus.copy_of[row]]
                if analysis and analysis.event[row]:
                    view.event, view.first = event_id(analysis.event[row]), bool(analysis.first[row])
                    view.novelty = round(float(analysis.novelty[row]), 6)
                yield view

    def _explained(self, snapshot: Snapshot, row: int, story: StoryView, copies: list[str]) -> Explanation:
        from storygraph.model import describe
        from storygraph.model.sparse import with_data

        corpus, analysis = snapshot.corpus, snapshot.analysis
        nearest = analysis.nearest[[row]]
        nearest = nearest[nearest >= 0]
        salience = describe.salience(corpus, analysis, np.array([row]))
        shared = np.isin(salience.indices, analysis.counts[nearest].indices)
        (new,), (old,) = (
            describe.top_words(corpus, with_data(salience, salience.data * m), WORDS) for m in (~shared, shared)
        )
        weights, tokens = analysis.weights[[row]], analysis.story_topics[[row]].toarray()[0]
        heaviest = np.argsort(-weights.data, kind="stable")[: 2 * WORDS]
        topics = describe.topics(corpus, analysis)
        concepts = analysis.lattice.members[[row]].indices
        concepts = concepts[np.argsort(-np.diff(analysis.lattice.intents.indptr)[concepts], kind="stable")[:SHARES]]
        named = zip(
            describe.concept_ids(corpus, analysis, concepts), describe.concept_terms(corpus, analysis, concepts)
        )
        return Explanation(
            story=story,
            copies=copies,
            nearest=next(self.views(nearest), None),
            new_words=new,
            old_words=old,
            weights={corpus.words[weights.indices[at]]: round(float(weights.data[at]), 6) for at in heaviest},
            topics=[
                Share(topics[k].id, topics[k].words, round(float(tokens[k] / tokens.sum()), 4))
                for k in np.argsort(-tokens, kind="stable")[:SHARES]
                if tokens[k]
            ],
            concepts=[Share(*name, int(size)) for name, size in zip(named, analysis.lattice.support[concepts])],
        )


def _within(times: np.ndarray, since: date | None, until: date | None) -> np.ndarray:
    inside = np.ones(len(times), bool)
    if since:
        inside &= times >= datetime.combine(since, time.min, UTC).timestamp()
    if until:
        inside &= times <= datetime.combine(until, time.max, UTC).timestamp()
    return inside
