"""Which stories match a query, and how well: BM25 over postings. Each language reads the query in its own way."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import distinct
from storygraph.store.layout import stories, words
from storygraph.store.layout.words import MOST_COUNTED
from storygraph.store.snapshot import Snapshot
from storygraph.text.query import Query, parse
from storygraph.workspace.finding.matching.hits import Finder, Hits
from storygraph.workspace.finding.terms import store_languages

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

    def only(self, chosen: np.ndarray) -> "Matches":
        return Matches(*(column[chosen] for column in self))

    @property
    def complete(self) -> np.ndarray:
        """Which of them hold every word."""
        return self.coverage >= ALL

    @property
    def fullest(self) -> np.ndarray:
        """Which of them hold as much of the query as any does."""
        return self.coverage >= ALL * self.coverage.max(initial=0)


class Reading(NamedTuple):
    """A query as one language reads it, for the stories in that language."""

    query: Query
    finder: Finder


def matches(snapshot: Snapshot, text: str, *, whole: bool = False) -> Matches:
    """Phrases and exclusions always hold. With `whole` every word must be there too, which is much quicker."""
    return ranked(snapshot, scored(read_query(snapshot, text), whole))


def read_query(snapshot: Snapshot, text: str) -> list[Reading]:
    """A language that has only function words to look for is left out: "war" is not to find German's "was"."""
    snapshot.require_stories()
    parsed = {language: parse(text, language) for language in store_languages(snapshot)}
    telling = {
        language: query
        for language, query in parsed.items()
        if any(" ".join(wanted.forms).lower() not in language.function_words for wanted in chain(*query.clauses))
    }
    return [Reading(query, Finder(snapshot, language, query.all)) for language, query in (telling or parsed).items()]


def scored(readings: list[Reading], whole: bool) -> Matches:
    """In no set order."""
    return Matches(*map(np.concatenate, zip(*(_scored(reading, whole) for reading in readings))))


def ranked(snapshot: Snapshot, found: Matches) -> Matches:
    numbers = found.numbers
    scores = (found.scores * np.where(snapshot[stories.COPY_OF][numbers] < 0, 1, COPY_WEIGHT)).round(9)
    order = np.lexsort((snapshot[stories.KEY][numbers], snapshot[stories.TIME][numbers], -scores))
    return found._replace(scores=scores).only(order)


def allowed(reading: Reading, numbers: np.ndarray) -> np.ndarray:
    """Those of these stories that are in the reading's language and have nothing that it leaves out."""
    query, finder = reading
    if len(finder.snapshot.notes.get("languages", ())) > 1:
        numbers = numbers[[name == finder.language.name for name in finder.snapshot[stories.LANGUAGE].get(numbers)]]
    for unwanted in query.unwanted:
        numbers = numbers[~np.isin(numbers, finder.hits(unwanted, numbers).story)]
    return numbers


def _scored(reading: Reading, whole: bool) -> Matches:
    (query, finder), snapshot = reading, reading.finder.snapshot
    total = snapshot.header.totals.stories
    sizes = np.array([min(total, sum(map(finder.holders, clause))) for clause in query.clauses])
    is_binding = [whole or any(wanted.is_exact for wanted in clause) for clause in query.clauses]
    among, found = None, {}
    for at in sorted(range(len(sizes)), key=lambda at: (not is_binding[at], sizes[at])):  # the rarest narrows most
        found[at] = _any_of([finder.hits(wanted, among) for wanted in query.clauses[at]])
        among = found[at].story if is_binding[at] else among
    if among is None:
        among = distinct(np.concatenate([np.empty(0, np.int32), *(hits.story for hits in found.values())]))
    numbers = allowed(reading, np.sort(among))

    rarity = np.log1p(total / (sizes + 1))
    lengths = snapshot[words.LENGTH][numbers] * total / max(snapshot.notes["tokens"], 1)
    damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * lengths)
    frequency, coverage, in_title = np.zeros((3, len(numbers)))
    for at, hits in sorted(found.items()) if len(numbers) else []:
        rows = numbers.searchsorted(hits.story).clip(max=len(numbers) - 1)
        is_kept = numbers[rows] == hits.story
        rows, uses = rows[is_kept], hits.uses[is_kept].clip(max=MOST_COUNTED)
        frequency[rows] += rarity[at] * uses / (uses + damping[rows])
        coverage[rows] += rarity[at]
        in_title[rows] += rarity[at] * hits.in_title[is_kept]
    scores = frequency + TITLE_WEIGHT * in_title + COVERAGE_WEIGHT * coverage
    return Matches(numbers, scores, coverage / rarity.sum(), in_title / rarity.sum())


def _any_of(choices: list[Hits]) -> Hits:
    if len(choices) == 1:
        return choices[0]
    story, uses, in_title = map(np.concatenate, zip(*choices))
    story, which = np.unique(story, return_inverse=True)
    return Hits(story, np.bincount(which, uses), np.bincount(which, in_title) > 0)
