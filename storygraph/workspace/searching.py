"""`search`."""

from datetime import date
from typing import NamedTuple

import numpy as np

from storygraph.model.kind import KindName
from storygraph.model.views import StoryView
from storygraph.store.layout.stories import LANGUAGE
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import Language
from storygraph.text.query import Query, Wanted, phrase_of
from storygraph.workspace.matching import matches, matches_of, queries, without_unwanted
from storygraph.workspace.matching.filters import Filters
from storygraph.workspace.matching.hits import find_hits, holders
from storygraph.workspace.session import log
from storygraph.workspace.terms import query_terms
from storygraph.workspace.views import views

__all__ = ["Results", "matches", "query_terms", "results", "search", "search_numbers"]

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


def search_numbers(snapshot: Snapshot, query: str, since: date | None = None, until: date | None = None) -> np.ndarray:
    return results(snapshot, query, Filters(since, until)).numbers


def results(snapshot: Snapshot, text: str, filters: Filters) -> Results:
    read = queries(snapshot, text)
    if not any(query.clauses for query in read.values()):
        return _unranked(snapshot, read, filters) if filters else Results(np.empty(0, np.int32), _wordless(read))
    found = matches_of(snapshot, read, whole=True)
    if is_partial := not len(found.numbers):
        found = matches_of(snapshot, read, whole=False)
    numbers = _side_by_side_first(snapshot, filters.passed(snapshot, found.numbers[found.fullest]), text, read)
    return Results(numbers, _notes(snapshot, read, numbers if is_partial else None))


def _unranked(snapshot: Snapshot, read: dict[Language, Query], filters: Filters) -> Results:
    numbers = filters.passed(snapshot, snapshot.all_stories())
    kept = [without_unwanted(snapshot, numbers, query, language) for language, query in read.items()]
    return Results(snapshot.in_order(np.concatenate(kept)), _notes(snapshot, read, None))


def _wordless(read: dict[Language, Query]) -> list[str]:
    has_unwanted = any(query.unwanted for query in read.values())
    return ["There is no word to look for" + (", only words to leave out." if has_unwanted else ".")]


def _side_by_side_first(snapshot: Snapshot, numbers: np.ndarray, text: str, read: dict[Language, Query]) -> np.ndarray:
    """A shell takes the quotes off "sea wall", so words that were typed together may have been meant together."""
    best, together = numbers[:RERANKED], [numbers[:0]]
    for language, query in read.items():
        if len(best) > 1 and len(query.clauses) > 1 and (phrase := phrase_of(text, language)):
            together.append(find_hits(snapshot, phrase, language, best).story)
    is_together = np.isin(best, np.concatenate(together))
    return np.concatenate([best[is_together], best[~is_together], numbers[RERANKED:]])


def _notes(snapshot: Snapshot, read: dict[Language, Query], partial: np.ndarray | None) -> list[str]:
    """`partial` is the stories that were found, if none has all that was asked for."""

    def is_absent(wanted: Wanted, language: Language) -> bool:
        if not wanted.is_exact:
            return not holders(snapshot, wanted)
        was_found = partial is None and [wanted] in read[language].clauses
        return not was_found and not len(find_hits(snapshot, wanted, language).story)

    asked = [
        (wanted, language)
        for language, query in read.items()
        for clause in [*query.clauses, query.unwanted]
        for wanted in clause
        if not (wanted.is_guessed and wanted.is_exact)
    ]
    present = {str(wanted) for wanted, language in asked if not is_absent(wanted, language)}
    absent = list(dict.fromkeys(str(wanted) for wanted, _ in asked if str(wanted) not in present))
    notes = [f"No story has {_either(absent)}."] if absent else []
    language, query = next(iter(read.items()))
    if partial is not None and len(partial):
        language, query = _as_read_by(snapshot, read, partial[0])
        lacking = [
            c for c in query.clauses if not any(len(find_hits(snapshot, w, language, partial[:1]).story) for w in c)
        ]
        words = _either([str(wanted) for clause in lacking for wanted in clause])
        notes.append(f"No story has all the words, so these have the most. The first does not have {words}.")
    for acronym in [str(w) for clause in query.clauses for w in clause if w.is_guessed and not w.is_exact]:
        notes.append(f"Took {acronym.lower()!r} for {acronym}. Quote it to find the common word too.")
    if query.ignored:
        ignored = ", ".join(dict.fromkeys(query.ignored))
        notes.append(f"Too common to look for, except in a quoted phrase: {ignored}.")
    return notes


def _as_read_by(snapshot: Snapshot, read: dict[Language, Query], story: int) -> tuple[Language, Query]:
    (name,) = snapshot[LANGUAGE].get([story])
    return next((language, query) for language, query in read.items() if language.name == name)


def _either(words: list[str]) -> str:
    return " or ".join(word if word.startswith('"') else repr(word) for word in words)
