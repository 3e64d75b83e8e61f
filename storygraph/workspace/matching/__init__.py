"""Which stories match a query, and how well: BM25 over postings. Each language reads the query in its own way."""

from typing import NamedTuple

import numpy as np

from storygraph.store.layout import stories, words
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import Language
from storygraph.text.query import Query, Wanted, parse
from storygraph.workspace.matching.hits import Hits, find_hits, holders
from storygraph.workspace.terms import store_languages

ALL = 0.999  # of a query's words, less rounding
TITLE_WEIGHT = 1.0  # a word in the title counts this much again
COVERAGE_WEIGHT = 1.0  # and so does having the word at all
COPY_WEIGHT = 0.9  # an original comes before its copies
SATURATION, LENGTH_SHARE = 1.2, 0.5  # BM25's k1 and b


class Matches(NamedTuple):
    """Stories with any of the query's words, best first."""

    numbers: np.ndarray
    scores: np.ndarray
    coverage: np.ndarray  # how much of the query each holds, from 0 to 1, with rare words counting most
    in_title: np.ndarray  # the same for its title alone

    @property
    def complete(self) -> np.ndarray:
        """Which of them hold every word."""
        return self.coverage >= ALL

    @property
    def fullest(self) -> np.ndarray:
        """Which of them hold as much of the query as any does."""
        return self.coverage >= ALL * self.coverage.max(initial=0)


def matches(snapshot: Snapshot, text: str, *, whole: bool = False) -> Matches:
    """Phrases and exclusions always hold. With `whole` every word must be there too, which is much quicker."""
    return matches_of(snapshot, queries(snapshot, text), whole)


def queries(snapshot: Snapshot, text: str) -> dict[Language, Query]:
    """How each of the store's languages reads a text. To look for "war" is not to look for German's "was"."""
    snapshot.require_stories()
    read = {language: parse(text, language) for language in store_languages(snapshot)}
    forms = {language: [str(w).lower() for c in query.clauses for w in c] for language, query in read.items()}
    telling = {
        language: query
        for language, query in read.items()
        if any(form.strip('"') not in language.function_words for form in forms[language])
    }
    return telling or read


def matches_of(snapshot: Snapshot, read: dict[Language, Query], whole: bool) -> Matches:
    parts = [_in_language(snapshot, query, language, whole) for language, query in read.items()]
    numbers, scores, coverage, in_title = map(np.concatenate, zip(*parts))
    scores = (scores * np.where(snapshot[stories.COPY_OF][numbers] < 0, 1, COPY_WEIGHT)).round(9)
    order = np.lexsort((snapshot[stories.KEY][numbers], snapshot[stories.TIME][numbers], -scores))
    return Matches(numbers[order], scores[order], coverage[order], in_title[order])


def without_unwanted(snapshot: Snapshot, numbers: np.ndarray, query: Query, language: Language) -> np.ndarray:
    """Those of these ascending stories that are in the language and have nothing that the query leaves out."""
    if len(snapshot.notes.get("languages", ())) > 1:
        numbers = numbers[[name == language.name for name in snapshot[stories.LANGUAGE].get(numbers)]]
    for unwanted in query.unwanted:
        numbers = np.setdiff1d(numbers, find_hits(snapshot, unwanted, language, numbers).story)
    return numbers


def _in_language(snapshot: Snapshot, query: Query, language: Language, whole: bool) -> Matches:
    total = snapshot.header.totals.stories
    sizes = np.array([min(total, sum(holders(snapshot, wanted) for wanted in clause)) for clause in query.clauses])
    is_binding = [whole or any(wanted.is_exact for wanted in clause) for clause in query.clauses]
    among, found = None, {}
    for at in sorted(range(len(sizes)), key=lambda at: (not is_binding[at], sizes[at])):  # the rarest narrows most
        found[at] = _any_of(snapshot, query.clauses[at], language, among)
        among = found[at].story if is_binding[at] else among
    if among is None:
        among = np.unique(np.concatenate([np.empty(0, np.int32), *(some.story for some in found.values())]))
    numbers = without_unwanted(snapshot, among, query, language)

    rarity = np.log1p(total / (sizes + 1))
    lengths = snapshot[words.LENGTH][numbers] * total / max(snapshot.notes["tokens"], 1)
    damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * lengths)
    frequency, coverage, in_title = np.zeros((3, len(numbers)))
    for at in range(len(sizes)):
        _, rows, own = np.intersect1d(numbers, found[at].story, assume_unique=True, return_indices=True)
        frequency[rows] += rarity[at] * found[at].count[own] / (found[at].count[own] + damping[rows])
        coverage[rows] += rarity[at]
        in_title[rows] += rarity[at] * found[at].in_title[own]
    scores = frequency + TITLE_WEIGHT * in_title + COVERAGE_WEIGHT * coverage
    return Matches(numbers, scores, coverage / rarity.sum(), in_title / rarity.sum())


def _any_of(snapshot: Snapshot, clause: list[Wanted], language: Language, among: np.ndarray | None) -> Hits:
    story, count, in_title = map(
        np.concatenate, zip(*(find_hits(snapshot, wanted, language, among) for wanted in clause))
    )
    story, which = np.unique(story, return_inverse=True)
    return Hits(story, np.bincount(which, count), np.bincount(which, in_title) > 0)
