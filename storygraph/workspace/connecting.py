"""`connect` and `score`, saved chains, and walking the concept lattice."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from storygraph.errors import NotFound, NotReady, StoreError, UsageError, require
from storygraph.model.chain import (
    LONGEST_CHAIN,
    Chain,
    Concept,
    ConceptView,
    Influence,
    Method,
    Scoring,
    Steering,
)
from storygraph.store.chains import put_chain, saved_chain, saved_chains
from storygraph.store.layout.events import MEMBERS
from storygraph.store.snapshot import Snapshot
from storygraph.store.window import Window
from storygraph.workspace.identity import stories_named
from storygraph.workspace.naming import event_number, known_event, listed, locate
from storygraph.workspace.searching import matches, query_terms
from storygraph.workspace.session import Session, log

if TYPE_CHECKING:
    from storygraph.chains.archive import Archive


def connect(
    session: Session,
    start: str,
    goal: str,
    *,
    length: int | None = None,
    via: Sequence[str] = (),
    avoid: Sequence[str] = (),
    alternatives: int = 0,
    method: Method = "storyline",
    max_distance: float | None = None,
    clique: int | None = None,
    save: bool = True,
) -> Chain:
    """The chain of stories that leads from one to the other, or a NoChain error that says why there is none.

    `length` counts the ends. `avoid` takes out a story, a whole event, or every story with the given words.
    """
    from storygraph.chains.explaining import explain
    from storygraph.chains.planning import find_chains

    steering = Steering(method, length, alternatives, max_distance, clique)
    via, avoid = listed(via), listed(avoid)
    most = length or LONGEST_CHAIN
    require({f"A chain of {most} stories has room for {most - 2} of --via": len(via) + 2 <= most})
    with session.reading() as snapshot:
        archive = _archive(snapshot)
        stops = _stops(snapshot, start, goal, via)
        allowed = (_whole(snapshot).analysis.event > 0) & (_whole(snapshot).corpus.copy_of < 0)
        for name in avoid:
            allowed[_avoided(snapshot, name, stops)] = False
        found = find_chains(archive, stops, allowed, steering)
        best, *others = (explain(archive, rows, method, Scoring()) for rows in found)
    if length and len(best.stories) < length:
        log.warning(f"The storyline has only enough for {len(best.stories)} stories, not {length}.")
    if len(others) < alternatives:
        log.warning(f"Found {len(others)} of {alternatives} alternatives: any other would mostly repeat these.")
    if save:
        _save(session, [*reversed(others), best], snapshot)
    return replace(best, alternatives=others)


def score(
    snapshot: Snapshot,
    names: Sequence[str],
    *,
    influence: Influence = "direct",
    k_total: float | None = None,
    k_trans: float = Scoring.k_trans,
    theta: float = Scoring.theta,
) -> Chain:
    """Any stories as a chain, in the order given. They may repeat. Nothing is saved."""
    from storygraph.chains.explaining import explain

    scoring, names = Scoring(influence, k_total, k_trans, theta), listed(names)
    if len(names) == 1 and any(saved["id"] == names[0] for saved in saved_chains(snapshot)):
        names = [step.id for step in chain(snapshot, names[0]).stories]
    require({f"Name a saved chain, or from 2 to {LONGEST_CHAIN} stories": 2 <= len(names) <= LONGEST_CHAIN})
    return explain(_archive(snapshot), [_analysed(snapshot, n) for n in names], "given", scoring)


def chains(snapshot: Snapshot) -> list[Chain]:
    """The saved chains, oldest first, each as it was when it was found."""
    return [Chain.from_json(saved) for saved in saved_chains(snapshot)]


def chain(snapshot: Snapshot, chain_id: str) -> Chain:
    return Chain.from_json(saved_chain(snapshot, chain_id))


def concepts(snapshot: Snapshot, words: str = "", *, limit: int | None = 20) -> list[Concept]:
    """The concepts that have all these words among their terms, the largest first."""
    return _described(snapshot, _concepts_with(snapshot, words)[:limit])


def concept(snapshot: Snapshot, name: str, *, limit: int | None = 20) -> ConceptView:
    """A concept by its id, or the largest with these words; with at most `limit` of each kind of neighbour."""
    from storygraph.chains.concepts import broader, extent, narrower
    from storygraph.chains.explaining import steps
    from storygraph.model.describe import concept_ids

    lattice = _whole(snapshot).analysis.lattice
    if is_concept_id(name):
        ids = concept_ids(_whole(snapshot).corpus, _whole(snapshot).analysis, np.arange(len(lattice.support)))
        found = np.array([ids.index(name)] if name in ids else [], int)
    else:
        found = _concepts_with(snapshot, name)[:1]
    if not len(found):
        raise NotFound(f"No concept has the id or words {name!r}. List them with `storygraph concepts`.")
    (concept,) = _described(snapshot, found)
    return ConceptView(
        **vars(concept),
        broader=_described(snapshot, broader(lattice, found[0])[:limit]),
        narrower=_described(snapshot, narrower(lattice, found[0])[:limit]),
        stories=steps(_archive(snapshot), extent(lattice, found[0])[:limit].tolist()),
    )


def _concepts_with(snapshot: Snapshot, words: str) -> np.ndarray:
    from storygraph.chains.concepts import holding

    lattice = _whole(snapshot).analysis.lattice
    terms = _whole(snapshot).columns_of(query_terms(snapshot, words))
    unknown = (terms < 0).any() or (words.strip() and not len(terms))
    return np.empty(0, int) if unknown else holding(lattice, terms.tolist())


def _archive(snapshot: Snapshot) -> "Archive":
    from storygraph.chains.archive import Archive
    from storygraph.text.languages import language

    return Archive(
        _whole(snapshot).corpus, _whole(snapshot).analysis, language(snapshot.header.language), snapshot.stories_by_id
    )


def _analysed(snapshot: Snapshot, name: str) -> int:
    row = _row(snapshot, name)
    if not _whole(snapshot).analysis.event[row]:
        raise NotReady(f"Story {_whole(snapshot).corpus.ids[row]} is not analysed yet. Run `storygraph detect` first.")
    return row


def _stops(snapshot: Snapshot, start: str, goal: str, via: Sequence[str]) -> list[int]:
    """The rows that the chain must visit, in order."""
    corpus = _whole(snapshot).corpus
    first, last, *middle = (_analysed(snapshot, name) for name in (start, goal, *via))
    if first == last:
        raise UsageError(f"Both ends are the story {corpus.ids[first]}. Name two different stories, by id if need be.")
    middle = [row for row in dict.fromkeys(middle) if row not in (first, last)]
    if np.isnan(corpus.times[[first, last, *middle]]).all():
        return [first, *middle, last]
    if first > last:
        first, last = last, first
        log.info(f"Swapped the ends, because {corpus.ids[first]} comes before {corpus.ids[last]}.")
    for row in middle:
        require({f"--via {corpus.ids[row]} was not published between the two ends": first < row < last})
    return [first, *sorted(middle), last]


def _avoided(snapshot: Snapshot, name: str, stops: list[int]) -> np.ndarray:
    from storygraph.chains.concepts import originals

    if stories_named([name], snapshot):
        row = _row(snapshot, name)
        require({f"The chain cannot both visit and avoid {name}": row not in stops})
        return originals(_whole(snapshot).corpus, np.array([row]))
    if event_number(name):
        return _whole(snapshot).rows_of(snapshot[MEMBERS].one(known_event(snapshot, name)))
    found = matches(snapshot, name)
    rows = _whole(snapshot).rows_of(found.numbers[found.complete])
    if not len(rows):
        raise NotFound(f"No story has the id, URL or words {name!r} to avoid. Look with `storygraph search`.")
    log.info(f"Avoiding every story with the words {name!r} ({len(rows):,} in all).")
    return rows


def _save(session: Session, found: list[Chain], found_in: Snapshot) -> None:
    try:
        with session.writing(wait=2) as snapshot:
            if snapshot is not found_in:
                raise StoreError("The store changed during the search.")
            for each in found:
                put_chain(snapshot, each.as_json())
    except StoreError as error:
        log.warning(f"The chain was not saved. {error}")


def is_concept_id(name: str) -> bool:
    return bool(re.fullmatch(r"C[0-9a-f]{14}", name))


def _described(snapshot: Snapshot, concepts: np.ndarray) -> list[Concept]:
    from storygraph.model.describe import concept_ids, concept_terms

    found = _whole(snapshot).corpus, _whole(snapshot).analysis, concepts
    sizes = _whole(snapshot).analysis.lattice.support[concepts].tolist()
    return [Concept(*parts) for parts in zip(concept_ids(*found), concept_terms(*found), sizes)]


def _whole(snapshot: Snapshot) -> Window:
    snapshot.require_analysis()
    return _window(snapshot, snapshot.stamp)


@lru_cache(maxsize=1)
def _window(snapshot: Snapshot, stamp: str) -> Window:
    return snapshot.window(snapshot.all_stories())


def _row(snapshot: Snapshot, name: str) -> int:
    return int(_whole(snapshot).rows_of([locate(snapshot, name)])[0])
