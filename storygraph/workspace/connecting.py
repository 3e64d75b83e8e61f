"""`connect` and `score`, saved chains, and walking the concept lattice."""

import re
from collections.abc import Sequence
from dataclasses import replace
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
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session, event_number, listed, log

if TYPE_CHECKING:
    from storygraph.chains.archive import Archive


class Connecting(Session):
    """A story is named by its id, its URL, an event's id (for its first story) or words to search for."""

    def connect(
        self,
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
        with self.reading() as snapshot:
            archive = self._archive(snapshot)
            stops = self._stops(snapshot, start, goal, via)
            allowed = (snapshot.analysis.event > 0) & (snapshot.corpus.copy_of < 0)
            for name in avoid:
                allowed[self._avoided(snapshot, name, stops)] = False
            found = find_chains(archive, stops, allowed, steering)
            best, *others = (explain(archive, rows, method, Scoring()) for rows in found)
        if length and len(best.stories) < length:
            log.warning(f"The storyline has only enough for {len(best.stories)} stories, not {length}.")
        if len(others) < alternatives:
            log.warning(f"Found {len(others)} of {alternatives} alternatives: any other would mostly repeat these.")
        if save:
            self._save([*reversed(others), best], snapshot)
        return replace(best, alternatives=others)

    def score(
        self,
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
        with self.reading() as snapshot:
            if len(names) == 1 and any(saved["id"] == names[0] for saved in self.store.chains()):
                names = [step.id for step in self.chain(names[0]).stories]
            require({f"Name a saved chain, or from 2 to {LONGEST_CHAIN} stories": 2 <= len(names) <= LONGEST_CHAIN})
            return explain(self._archive(snapshot), [self._analysed(snapshot, n) for n in names], "given", scoring)

    def chains(self) -> list[Chain]:
        """The saved chains, oldest first, each as it was when it was found."""
        with self.reading():
            return [Chain.from_json(saved) for saved in self.store.chains()]

    def chain(self, chain_id: str) -> Chain:
        for chain in self.chains():
            if chain.id == chain_id:
                return chain
        raise NotFound(f"There is no saved chain {chain_id!r}. List them with `storygraph chains`.")

    def concepts(self, words: str = "", *, limit: int | None = 20) -> list[Concept]:
        """The concepts that have all these words among their terms, the largest first."""
        with self.reading() as snapshot:
            return _described(snapshot, self._concepts_with(snapshot, words)[:limit])

    def concept(self, name: str, *, limit: int | None = 20) -> ConceptView:
        """A concept by its id, or the largest with these words; with at most `limit` of each kind of neighbour."""
        from storygraph.chains.concepts import broader, extent, narrower
        from storygraph.chains.explaining import steps
        from storygraph.model.describe import concept_ids

        with self.reading() as snapshot:
            lattice = snapshot.analysis.lattice
            if is_concept_id(name):
                ids = concept_ids(snapshot.corpus, snapshot.analysis, np.arange(len(lattice.support)))
                found = np.array([ids.index(name)] if name in ids else [], int)
            else:
                found = self._concepts_with(snapshot, name)[:1]
            if not len(found):
                raise NotFound(f"No concept has the id or words {name!r}. List them with `storygraph concepts`.")
            (concept,) = _described(snapshot, found)
            return ConceptView(
                **vars(concept),
                broader=_described(snapshot, broader(lattice, found[0])[:limit]),
                narrower=_described(snapshot, narrower(lattice, found[0])[:limit]),
                stories=steps(self._archive(snapshot), extent(lattice, found[0])[:limit].tolist()),
            )

    def _concepts_with(self, snapshot: Snapshot, words: str) -> np.ndarray:
        from storygraph.chains.concepts import holding
        from storygraph.text.languages import language
        from storygraph.text.search import query_terms

        lattice = snapshot.analysis.lattice
        terms = query_terms(snapshot.corpus, words, language(snapshot.header.language))
        unknown = (terms < 0).any() or (words.strip() and not len(terms))
        return np.empty(0, int) if unknown else holding(lattice, terms.tolist())

    def _archive(self, snapshot: Snapshot) -> "Archive":
        from storygraph.chains.archive import Archive
        from storygraph.text.languages import language

        return Archive(snapshot.corpus, snapshot.analysis, language(snapshot.header.language), self.store.stories)

    def _analysed(self, snapshot: Snapshot, name: str) -> int:
        row = self.locate(name)
        if not snapshot.analysis.event[row]:
            raise NotReady(f"Story {snapshot.corpus.ids[row]} is not analysed yet. Run `storygraph detect` first.")
        return row

    def _stops(self, snapshot: Snapshot, start: str, goal: str, via: Sequence[str]) -> list[int]:
        """The rows that the chain must visit, in order."""
        corpus = snapshot.corpus
        first, last, *middle = (self._analysed(snapshot, name) for name in (start, goal, *via))
        if first == last:
            raise UsageError(
                f"Both ends are the story {corpus.ids[first]}. Name two different stories, by id if need be."
            )
        middle = [row for row in dict.fromkeys(middle) if row not in (first, last)]
        if np.isnan(corpus.times[[first, last, *middle]]).all():
            return [first, *middle, last]
        if first > last:
            first, last = last, first
            log.info(f"Swapped the ends, because {corpus.ids[first]} comes before {corpus.ids[last]}.")
        for row in middle:
            require({f"--via {corpus.ids[row]} was not published between the two ends": first < row < last})
        return [first, *sorted(middle), last]

    def _avoided(self, snapshot: Snapshot, name: str, stops: list[int]) -> np.ndarray:
        from storygraph.chains.concepts import originals

        if self.store.stories([name]) or self.store.stories_at([name]):
            row = self.locate(name)
            require({f"The chain cannot both visit and avoid {name}": row not in stops})
            return originals(snapshot.corpus, np.array([row]))
        if number := event_number(name):
            return self.event_rows(number)
        matches = self.matches(name)
        rows = matches.rows[matches.complete]
        if not len(rows):
            raise NotFound(f"No story has the id, URL or words {name!r} to avoid. Look with `storygraph search`.")
        log.info(f"Avoiding every story with the words {name!r} ({len(rows):,} in all).")
        return rows

    def _save(self, chains: list[Chain], found_in: Snapshot) -> None:
        try:
            with self.writing(wait=2) as snapshot:
                if snapshot is not found_in:
                    raise StoreError("The store changed during the search.")
                for chain in chains:
                    self.store.put_chain(chain.as_json())
        except StoreError as error:
            log.warning(f"The chain was not saved. {error}")


def is_concept_id(name: str) -> bool:
    return bool(re.fullmatch(r"C[0-9a-f]{14}", name))


def _described(snapshot: Snapshot, concepts: np.ndarray) -> list[Concept]:
    from storygraph.model.describe import concept_ids, concept_terms

    found = snapshot.corpus, snapshot.analysis, concepts
    sizes = snapshot.analysis.lattice.support[concepts].tolist()
    return [Concept(*parts) for parts in zip(concept_ids(*found), concept_terms(*found), sizes)]
