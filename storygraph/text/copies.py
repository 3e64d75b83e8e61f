"""Wire copies: the same report again within days, perhaps trimmed or retitled.

MinHash over runs of three terms finds candidates, and exact overlap decides. A story is only ever compared with
earlier ones, so later stories never change what it is a copy of.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import offsets
from storygraph.model.corpus import TITLE_END, Corpus, Shape
from storygraph.model.days import DAY
from storygraph.model.pairs import paired, unpaired
from storygraph.model.sets import unique
from storygraph.model.story import Story
from storygraph.text.tokens import untagged_title

BANDS = 8  # of two hashes each: even texts that only just count as copies share two bands 98 times in 100
OVERLAP = 0.75  # Jaccard index of the two texts' runs
BRIEF = 12  # terms: a shorter text is a copy only word for word, title included
ARTICLE = 40  # terms: a shorter text may be a routine notice, so its copies must be closer in time
NOTICE_SECONDS, ARTICLE_SECONDS = 2 * DAY, 7 * DAY
TERMS_PER_BLANK = 100  # a long article is not a template because one name is spelt another way
ABOUT = 0.4  # the share of a title's terms that a text has if it is about that title
_UNSAID = re.compile(r"(?!(?<=\d)[.,:/]\d|[-+−]\d|[%$€£])\W")  # signs and points are part of a figure
_MULTIPLIERS = np.frombuffer(blake2b(b"storygraph").digest(), "<u4") | 1


def fingerprint(stories: Sequence[Story], lengths: np.ndarray, tokens: np.ndarray, form_keys: np.ndarray) -> np.ndarray:
    """Stories x BANDS hashes. `form_keys` holds the term key of each form, and 0 for the marks."""
    keys = form_keys.astype(np.uint32)[tokens]
    words = np.flatnonzero(keys != 0)
    text_starts = np.searchsorted(words, np.flatnonzero(tokens == TITLE_END))
    text_ends = np.searchsorted(words, offsets(lengths)[1:])
    brief = text_ends - text_starts < BRIEF
    prints = np.empty((len(stories), BANDS), np.uint32)
    if not brief.all():
        runs = np.append(_runs(keys[words]), np.uint32(0))
        bounds = np.column_stack([text_starts, text_ends - 2])[~brief].ravel()
        least = np.array([np.minimum.reduceat(runs * factor, bounds)[::2] for factor in _MULTIPLIERS])
        prints[~brief] = (least[:BANDS] * _MULTIPLIERS[0] + least[BANDS:]).T
    for row in np.flatnonzero(brief).tolist():
        wording = _UNSAID.sub("", untagged_title(stories[row]) + stories[row].text).casefold()
        prints[row] = np.frombuffer(blake2b(wording.encode(), digest_size=4 * BANDS).digest(), "<u4")
    return prints


def find_copies(corpus: Corpus) -> np.ndarray:
    """`Corpus.copy_of`, worked out afresh."""
    copy_of = np.full(len(corpus), -1, np.int32)
    report = _reports(corpus)
    for row, earlier in _candidates(corpus.fingerprints):
        original = earlier if copy_of[earlier] < 0 else copy_of[earlier]
        if copy_of[row] < 0 and _is_copy(report(row), report(earlier), corpus.times[row] - corpus.times[original]):
            copy_of[row] = original
    return copy_of


def _candidates(fingerprints: np.ndarray) -> list[list[int]]:
    """Pairs that share two bands, in order. Only a band's first and latest holders are tried, to bound the work."""
    pairs = []
    for band in fingerprints.T:
        rows = np.argsort(band, kind="stable")
        firsts = np.searchsorted(band[rows], band[rows])
        later = np.flatnonzero(firsts < np.arange(len(rows)))
        pairs += [paired(rows[later], rows[later - 1]), paired(rows[later], rows[firsts[later]])]
    row, earlier = unpaired(unique(np.concatenate(pairs)))
    return np.column_stack([row, earlier])[(fingerprints[row] == fingerprints[earlier]).sum(axis=1) > 1].tolist()


class _Report(NamedTuple):
    title: set[int]
    text: list[int]
    particulars: set[int]  # its figures, and the terms that its text writes with a capital
    fingerprint: bytes


def _reports(corpus: Corpus) -> Callable[[int], _Report]:
    """Gives the report of a row."""
    places = np.flatnonzero(corpus.form_terms[corpus.tokens] >= 0)
    terms, shapes = corpus.form_terms[corpus.tokens[places]], corpus.form_shapes[corpus.tokens[places]]
    starts, text_starts = (np.searchsorted(places, bounds).tolist() for bounds in (corpus.starts, corpus.title_ends))
    figures, marked = np.where(shapes == Shape.NUMBER, terms, -1), np.where(shapes != Shape.LOWER_CASE, terms, -1)

    @cache
    def report(row: int) -> _Report:
        title, text = slice(starts[row], text_starts[row]), slice(text_starts[row], starts[row + 1])
        particulars = {*figures[title].tolist(), *marked[text].tolist()}
        return _Report(
            set(terms[title].tolist()), terms[text].tolist(), particulars, corpus.fingerprints[row].tobytes()
        )

    return report


def _is_copy(one: _Report, other: _Report, seconds: float) -> bool:
    length = min(len(one.text), len(other.text))
    if seconds > (NOTICE_SECONDS if length < ARTICLE else ARTICLE_SECONDS):
        return False
    if length < BRIEF:
        return bool(one.title or one.text) and one.fingerprint == other.fingerprint
    is_tagged = bool(one.title and other.title) and (one.title < other.title or other.title < one.title)
    # A retitled article is about one of its titles at least. A cookie notice under two headlines is about neither.
    if not (one.title == other.title or is_tagged or _is_about_its_title(one) or _is_about_its_title(other)):
        return False
    return (one.text == other.text or _overlap(one.text, other.text)) and not _share_a_template(one, other)


def _overlap(*texts: list[int]) -> bool:
    runs, other_runs = (set(zip(text, text[1:], text[2:])) for text in texts)
    shared = len(runs & other_runs)
    return shared >= OVERLAP * (len(runs) + len(other_runs) - shared)


def _is_about_its_title(report: _Report) -> bool:
    return bool(report.title) and len(report.title.intersection(report.text)) >= ABOUT * len(report.title)


def _share_a_template(one: _Report, other: _Report) -> bool:
    """Whether each has a name or figure of its own in the same place: in the title, or after the same two terms."""
    if _new_in_title(one, other) and _new_in_title(other, one):
        return True
    return TERMS_PER_BLANK * len(_blanks(one, other) & _blanks(other, one)) >= min(len(one.text), len(other.text))


def _new_in_title(one: _Report, other: _Report) -> bool:
    """The title of a notice may be the only place that names its subject."""
    named = one.title if len(one.text) < ARTICLE else one.title & one.particulars
    return bool(named.difference(other.title, other.text))


def _blanks(one: _Report, other: _Report) -> set[tuple[int, int]]:
    if not (own := one.particulars.difference(other.text)):
        return set()
    return {(first, second) for first, second, term in zip(one.text, one.text[1:], one.text[2:]) if term in own}


def _runs(keys: np.ndarray) -> np.ndarray:
    """A hash of each three keys in a row."""
    return (keys[:-2] * _MULTIPLIERS[1] + keys[1:-1]) * _MULTIPLIERS[2] ^ keys[2:]
