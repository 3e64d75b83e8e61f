"""`browse`: the right query for an event, a chain or anything else, and a link to it in the Neo4j Browser."""

import re
from dataclasses import dataclass

import numpy as np

from storygraph.errors import NotFound, StoreError, UsageError
from storygraph.model.corpus import MARKS, Corpus
from storygraph.store.neo4j import browser as neo4j_browser
from storygraph.workspace.graphing import Graphing

IDS = {"event": r"E\d+", "chain": r"K[0-9a-f]{10}", "concept": r"C[0-9a-f]{14}", "topic": r"T\d+"}


@dataclass(frozen=True)
class BrowserView:
    query: str  # ready to paste
    url: str


class Browsing(Graphing):
    def browse(self, name: str | None = None, *, query: str | None = None, browser: str | None = None) -> BrowserView:
        """The view of an event, a chain, a concept, a topic or a story; the latest events by default.

        `query` picks another of the shipped queries, or "style" for the command that sets colours and captions.
        """
        address, known = self.store.address, [*neo4j_browser.catalogue(), "style"]
        if "://" not in address:
            raise StoreError(
                f"The Neo4j Browser needs a Neo4j store, and {address} is an embedded one. Look at it with "
                "`storygraph serve`, or move it with `storygraph copy bolt://localhost:7687`."
            )
        query = query or (self._kind(name) if name else "latest-events")
        if query not in known:
            raise UsageError(f"There is no query {query!r}. Choose from {', '.join(known)}.")
        if query == "style":
            text = neo4j_browser.style_command()
        else:
            kind = neo4j_browser.parameter(query)
            if bool(kind) != bool(name):
                raise UsageError(f"Name the {kind} to show." if kind else f"The query {query} takes no name.")
            with self.reading() as snapshot:
                _ = snapshot.corpus if query in ("story", "copies") else snapshot.analysis  # or says what to run first
                text = neo4j_browser.filled(query, self._checked(kind, name) if kind and name else "")
        return BrowserView(text, neo4j_browser.link(address, text, browser))

    def _kind(self, name: str) -> str:
        if self.store.stories([name]):
            return "story"
        return next((kind for kind, pattern in IDS.items() if re.fullmatch(pattern, name, re.IGNORECASE)), "story")

    def _checked(self, kind: str, name: str) -> str:
        """The id as the graph spells it."""
        from storygraph.model import describe

        with self.reading() as snapshot:
            corpus = snapshot.corpus
            match kind:
                case "story":
                    return corpus.ids[self.locate(name)]
                case "chain":
                    return self.saved_chain(name)["id"]
                case "word":
                    return _as_shown(corpus, name)
                case "event":
                    ids = [describe.event_id(number) for number in np.unique(snapshot.analysis.event) if number]
                case "topic":
                    ids = list(map(describe.topic_id, range(snapshot.analysis.story_topics.shape[1])))
                case _:
                    ids = describe.concept_ids(corpus, snapshot.analysis, np.arange(snapshot.header.totals.concepts))
        if name.capitalize() not in ids:
            raise NotFound(f"There is no {kind} {name}. List them with `storygraph {kind}s`.")
        return name.capitalize()


def _as_shown(corpus: Corpus, word: str) -> str:
    """The form that a word's node goes by, such as "earthquake" for "Earthquakes"."""
    for form, term in zip(corpus.forms[MARKS:], corpus.form_terms[MARKS:]):
        if form.casefold() == word.casefold():
            return corpus.words[term]
    raise NotFound(f"No story has the word {word!r}, or it is too common to be kept. Try another.")
