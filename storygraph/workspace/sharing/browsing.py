"""`browse`: the right query for an event, a chain or anything else, and a link to it in the Neo4j Browser."""

import re
from dataclasses import dataclass

from storygraph.errors import NotFound, StoreError, UsageError
from storygraph.store.chains import saved_chain
from storygraph.store.described import shown_words
from storygraph.store.graph.nodes import LABELS
from storygraph.store.names import name_texts
from storygraph.store.neo4j import browser as neo4j_browser
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.names import known_name
from storygraph.workspace.finding.naming import locate
from storygraph.workspace.finding.terms import query_terms

IDS = {"storyline": r"S\d+", "event": r"E\d+", "chain": r"K[0-9a-f]{10}", "concept": r"C[0-9a-f]{14}", "topic": r"T\d+"}


@dataclass(frozen=True)
class BrowserView:
    query: str  # ready to paste
    url: str


def browse(
    snapshot: Snapshot, name: str | None = None, *, query: str | None = None, browser: str | None = None
) -> BrowserView:
    """The view of a storyline, an event, a chain, a concept, a topic or a story; the latest events by default.

    `query` picks another of the shipped queries, or "style" for the command that sets colours and captions.
    """
    address, known = snapshot.store.address, [*neo4j_browser.catalogue(), "style"]
    if "://" not in address:
        raise StoreError(
            f"The Neo4j Browser needs a Neo4j store, and {address} is an embedded one. Look at it with "
            "`storygraph serve`, or move it with `storygraph copy bolt://localhost:7687`."
        )
    query = query or (_kind(snapshot, name) if name else "latest-events")
    if query not in known:
        raise UsageError(f"There is no query {query!r}. Choose from {', '.join(known)}.")
    if query == "style":
        text = neo4j_browser.style_command()
    else:
        kind = neo4j_browser.parameter(query)
        if bool(kind) != bool(name):
            raise UsageError(f"Name the {kind} to show." if kind else f"The query {query} takes no name.")
        snapshot.require_stories()
        if query not in ("story", "copies"):
            snapshot.require_analysis()
        text = neo4j_browser.filled(query, _checked(snapshot, kind, name) if kind and name else "")
    return BrowserView(text, neo4j_browser.link(address, text, browser))


def _kind(snapshot: Snapshot, name: str) -> str:
    if snapshot.stories_by_id([name]):
        return "story"
    return next((kind for kind, pattern in IDS.items() if re.fullmatch(pattern, name, re.IGNORECASE)), "story")


def _checked(snapshot: Snapshot, kind: str, name: str) -> str:
    """The id as the graph spells it."""
    if kind == "story":
        return snapshot.ids([locate(snapshot, name)])[0]
    if kind == "chain":
        return saved_chain(snapshot, name)["id"]
    if kind == "word":
        return _as_shown(snapshot, name)
    if kind == "name":
        return name_texts(snapshot, [known_name(snapshot, name)])[0]
    (label,) = (label for label in LABELS if label.name.lower() == kind)
    if name.capitalize() not in label.ids(snapshot, label.present(snapshot)):
        raise NotFound(f"There is no {kind} {name}. List them with `storygraph {kind}s`.")
    return name.capitalize()


def _as_shown(snapshot: Snapshot, word: str) -> str:
    """The form that a word's node goes by, such as "earthquake" for "Earthquakes"."""
    shown = shown_words(snapshot, query_terms(snapshot, word))
    if len(shown) != 1 or not shown[0]:
        raise NotFound(f"No story has the word {word!r}, or it is too common to be kept. Try another.")
    return shown[0]
