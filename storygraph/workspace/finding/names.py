"""`names`, and finding the name that some words spell."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import reduce

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.sets import unique
from storygraph.model.views import moment
from storygraph.store.layout import names as layout
from storygraph.store.layout import stories
from storygraph.store.names import name_texts
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers
from storygraph.text.languages import unaccented
from storygraph.workspace.finding.terms import readings

SPELLINGS, NEAREST = 8, 3  # how many are given


@dataclass(frozen=True)
class Name:
    """A person, an organisation or a place."""

    text: str
    spellings: list[str]  # the commonest first
    about: int  # stories that are about it
    mentions: int  # stories that mention it, those included
    start: datetime | None  # of the first and last of those
    end: datetime | None


def names(snapshot: Snapshot, words: str = "", *, limit: int | None = None, offset: int = 0) -> list[Name]:
    """Names, or those with a spelling that has these words, by how many stories are about them."""
    return describe_names(snapshot, name_numbers(snapshot, words)[offset:][:limit])


def name(snapshot: Snapshot, words: str) -> Name:
    """The name that these words spell."""
    return describe_names(snapshot, [known_name(snapshot, words)])[0]


def name_numbers(snapshot: Snapshot, query: str = "") -> np.ndarray:
    snapshot.require_analysis()
    if query.strip():
        numbers = unique(snapshot[layout.SPELLING_NAME][_spellings_with(snapshot, query)])
    else:
        numbers = np.flatnonzero(snapshot[layout.MENTIONED].all())
    keys, mentioned, about = (snapshot[column][numbers] for column in (layout.NAME_KEY, layout.MENTIONED, layout.ABOUT))
    return numbers[np.lexsort((keys, -mentioned, -about))]


def find_name(snapshot: Snapshot, query: str) -> int | None:
    """The name with this very spelling, capitals and punctuation aside. Of several, the one most often so spelt."""
    spellings = _spellings_with(snapshot, query)
    spellings = spellings[[_plain(text) == _plain(query) for text in snapshot[layout.SPELLING_TEXT].get(spellings)]]
    numbers, which = np.unique(snapshot[layout.SPELLING_NAME][spellings], return_inverse=True)
    uses = np.bincount(which, snapshot[layout.SPELLING_USES][spellings])
    return int(numbers[np.lexsort((snapshot[layout.NAME_KEY][numbers], -uses))[0]]) if len(numbers) else None


def known_name(snapshot: Snapshot, query: str) -> int:
    """As `find_name`, or else the only name that has these words. Otherwise the error gives the nearest."""
    snapshot.require_analysis()
    if (number := find_name(snapshot, query)) is not None:
        return number
    if len(numbers := name_numbers(snapshot, query)) == 1 and query.strip():
        return int(numbers[0])
    if not len(numbers):
        numbers = np.concatenate([numbers, *(name_numbers(snapshot, word)[:NEAREST] for word in query.split()[::-1])])
    nearest = ", ".join(map(repr, dict.fromkeys(name_texts(snapshot, numbers[:NEAREST]))))
    hint = f"The nearest: {nearest}. " if nearest else ""
    raise NotFound(f"No name is spelt {query!r}. {hint}List them with `storygraph names`.")


def describe_names(snapshot: Snapshot, numbers: Numbers) -> list[Name]:
    which, entries = snapshot[layout.STORIES_BY_NAME].find(numbers)
    times, (start, end) = snapshot[stories.TIME][entries["story"]], np.full((2, len(numbers)), np.nan)
    np.fmin.at(start, which, times)
    np.fmax.at(end, which, times)
    about, mentions = (snapshot[column][numbers].tolist() for column in (layout.ABOUT, layout.MENTIONED))
    columns = name_texts(snapshot, numbers), _spellings(snapshot, numbers), about, mentions
    return list(map(Name, *columns, map(moment, start), map(moment, end)))


def _spellings(snapshot: Snapshot, numbers: Numbers) -> list[list[str]]:
    """Those that differ only in their capitals are given once, as running text has them."""
    which, spellings = snapshot[layout.SPELLINGS_BY_NAME].find(numbers)
    uses, in_headlines = snapshot[layout.SPELLING_USES][spellings], snapshot[layout.SPELLING_WORTH][spellings] == 0
    order = np.lexsort((snapshot[layout.SPELLING_HASH][spellings], -uses, in_headlines))
    order = order[uses[order] > 0]
    found: list[dict[str, str]] = [{} for _ in numbers]
    for at, text in zip(which[order].tolist(), snapshot[layout.SPELLING_TEXT].get(spellings[order])):
        found[at].setdefault(text.casefold(), text)
    return [list(texts.values())[:SPELLINGS] for texts in found]


def _spellings_with(snapshot: Snapshot, query: str) -> np.ndarray:
    """The spellings in use that hold all the query's terms, as any of the store's languages reads them."""
    found = [np.empty(0, np.int32)]
    for terms in readings(snapshot, query) or readings(snapshot, query.upper()):  # "who" can only mean "WHO"
        found.append(reduce(np.intersect1d, (snapshot[layout.SPELLINGS_BY_TERM].find([term])[1] for term in terms)))
    spellings = unique(np.concatenate(found))
    return spellings[snapshot[layout.SPELLING_USES][spellings] > 0]


def _plain(text: str) -> str:
    return re.sub(r"^the\b|\W", "", unaccented([text.casefold()])[0])
