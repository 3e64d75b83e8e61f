"""`search`."""

from datetime import date
from itertools import chain
from typing import NamedTuple

import numpy as np

from storygraph.model.kind import KindName
from storygraph.model.views import StoryView
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.matching import Reading, allowed, ranked, read_query, scored
from storygraph.workspace.finding.matching.filters import Filters
from storygraph.workspace.finding.views import views
from storygraph.workspace.session import log

RERANKED = 100  # of the best matches, those that have the words side by side come first


class Results(NamedTuple):
    numbers: np.ndarray  # best first
    notes: list[str]  # sentences on every word of the query that was not used as it was typed


def search(
    snapshot: Snapshot,
    words: str = "",
    *,
    since: date | None = None,
    until: date | None = None,
    outlet: str | None = None,
    kind: KindName | None = None,
    topic: str | None = None,
    name: str | None = None,
    about: str | None = None,
    language: str | None = None,
    limit: int | None = 20,
    offset: int = 0,
) -> list[StoryView]:
    """Stories that hold these words, or failing that most of them, best first. Words left out are logged.

    `words` may hold "exact phrases", OR and -word. With filters alone, stories come in story order.
    """
    found = results(snapshot, words, Filters(since, until, outlet, kind, topic, name, about, language))
    for note in found.notes:
        log.warning(note)
    return list(views(snapshot, found.numbers[offset:][:limit]))


def results(snapshot: Snapshot, text: str, filters: Filters) -> Results:
    readings = read_query(snapshot, text)
    if not any(query.clauses for query, _ in readings):
        return _unranked(snapshot, readings, filters)
    found = scored(readings, whole=True)
    if is_partial := not len(found.numbers):
        found = scored(readings, whole=False)
    numbers = filters.passed(snapshot, ranked(snapshot, found.only(found.fullest)).numbers)
    notes = _absent(readings, is_partial) + (_lacking(readings, numbers[:1]) if is_partial else []) + _changed(readings)
    return Results(numbers if is_partial else _side_by_side_first(numbers, readings), notes)


def _unranked(snapshot: Snapshot, readings: list[Reading], filters: Filters) -> Results:
    if not filters:
        only = ", only words to leave out" if readings[0].query.unwanted else ""
        return Results(np.empty(0, np.int32), [f"There is no word to look for{only}."])
    numbers = filters.passed(snapshot, snapshot.all_stories())
    numbers = np.concatenate([allowed(reading, numbers) for reading in readings])
    return Results(snapshot.in_order(numbers), _absent(readings, True))


def _side_by_side_first(numbers: np.ndarray, readings: list[Reading]) -> np.ndarray:
    """A shell takes the quotes off "sea wall", so words that were typed together may have been meant together."""
    best, is_together = numbers[:RERANKED], np.zeros(min(len(numbers), RERANKED), bool)
    for query, finder in readings:
        if query.as_phrase and len(best) > 1:
            is_together |= np.isin(best, finder.hits(query.as_phrase, best).story)
    return np.concatenate([best[is_together], best[~is_together], numbers[RERANKED:]])


def _absent(readings: list[Reading], is_partial: bool) -> list[str]:
    is_present: dict[str, bool] = {}
    for query, finder in readings:
        for wanted in query.all:
            if not (wanted.is_guessed and wanted.is_exact) and not is_present.get(str(wanted)):
                is_unproven = wanted.is_exact and (is_partial or [wanted] not in query.clauses)
                is_present[str(wanted)] = bool(
                    len(finder.hits(wanted).story) if is_unproven else finder.holders(wanted)
                )
    absent = [word for word, present in is_present.items() if not present]
    return [f"No story has {_either(absent)}."] if absent else []


def _lacking(readings: list[Reading], first: np.ndarray) -> list[str]:
    for reading in readings:
        query, finder = reading
        if len(allowed(reading, first)):
            lacking = [some for some in query.clauses if not any(len(finder.hits(w, first).story) for w in some)]
            words = _either(list(map(str, chain(*lacking))))
            return [f"No story has all the words, so these have the most. The first does not have {words}."]
    return []


def _changed(readings: list[Reading]) -> list[str]:
    query = readings[0].query
    acronyms = [str(wanted) for wanted in chain(*query.clauses) if wanted.is_guessed and not wanted.is_exact]
    notes = [f"Took {acronym.lower()!r} for {acronym}. Quote it to find the common word too." for acronym in acronyms]
    ignored = ", ".join(dict.fromkeys(query.ignored))
    return notes + [f"Too common to look for, except in a quoted phrase: {ignored}."] * bool(ignored)


def _either(words: list[str]) -> str:
    return " or ".join(word if word.startswith('"') else repr(word) for word in words)
