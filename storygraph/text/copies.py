"""Wire copies: the same report again, perhaps trimmed or retitled.

MinHash over runs of three terms finds candidates, and exact overlap decides. A story is only ever compared with
earlier ones, so later stories never change what it is a copy of.
"""

import re
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from storygraph.model.arrays import offsets
from storygraph.model.corpus import TITLE_END, Corpus
from storygraph.model.story import Story
from storygraph.text.tokens import untagged_title

BANDS = 8  # of two hashes each: even texts that only just count as copies share two bands 98 times in 100
OVERLAP = 0.75  # Jaccard index of the two texts' runs
BRIEF = 12  # terms: a shorter text is a copy only word for word, title included
ARTICLE = 40  # terms: a shorter text may be a routine notice, so its copies must be close in time and title
NOTICE_SECONDS = 2 * 86400
_MULTIPLIERS = np.frombuffer(blake2b(b"storygraph").digest(), "<u4") | 1


def fingerprint(stories: Sequence[Story], lengths: np.ndarray, tokens: np.ndarray, form_keys: np.ndarray) -> np.ndarray:
    """Stories x BANDS hashes. `form_keys` holds the term key of each form, and 0 for the marks."""
    keys = form_keys.astype(np.uint32)[tokens]
    words = np.flatnonzero(keys)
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
        wording = re.sub(r"\W", "", untagged_title(stories[row]) + stories[row].text).casefold()
        prints[row] = np.frombuffer(blake2b(wording.encode(), digest_size=4 * BANDS).digest(), "<u4")
    return prints


def find_copies(corpus: Corpus, settled: np.ndarray) -> np.ndarray:
    """`Corpus.copy_of`, given its values for the first rows."""
    copy_of = np.append(settled, np.full(len(corpus) - len(settled), -1)).astype(np.int32)
    for row, earlier in _candidates(corpus.fingerprints, len(settled)):
        if copy_of[row] < 0 and _is_copy(corpus, row, earlier):
            copy_of[row] = earlier if copy_of[earlier] < 0 else copy_of[earlier]
    return copy_of


def _candidates(fingerprints: np.ndarray, start: int) -> list[list[int]]:
    """Pairs that share two bands, in order. Only a band's first and latest holders are tried, to bound the work."""
    pairs = []
    for band in fingerprints.T:
        rows = np.flatnonzero(np.isin(band, band[start:]))
        rows = rows[np.argsort(band[rows], kind="stable")]
        firsts = np.searchsorted(band[rows], band[rows])
        later = np.flatnonzero((firsts < np.arange(len(rows))) & (rows >= start))
        pairs += [rows[later] << 32 | rows[later - 1], rows[later] << 32 | rows[firsts[later]]]
    row, earlier = np.divmod(np.unique(np.concatenate(pairs)), 1 << 32)
    return np.column_stack([row, earlier])[(fingerprints[row] == fingerprints[earlier]).sum(axis=1) > 1].tolist()


def _is_copy(corpus: Corpus, row: int, earlier: int) -> bool:
    (title, text), (earlier_title, earlier_text) = _terms(corpus, row), _terms(corpus, earlier)
    length = min(len(text), len(earlier_text))
    if length < ARTICLE and corpus.times[row] - corpus.times[earlier] > NOTICE_SECONDS:
        return False
    if length < BRIEF:
        return bool(title or text) and np.array_equal(corpus.fingerprints[row], corpus.fingerprints[earlier])
    same_title = title == earlier_title or (
        bool(title and earlier_title) and (title < earlier_title or earlier_title < title)
    )
    # A retitled article is about its new title. A cookie notice under two headlines is about neither.
    retitled = length >= ARTICLE and _is_about(text, title) and _is_about(earlier_text, earlier_title)
    if not (same_title or retitled):
        return False
    runs, earlier_runs = (set(zip(terms, terms[1:], terms[2:])) for terms in (text, earlier_text))
    return len(runs & earlier_runs) >= OVERLAP * len(runs | earlier_runs)


def _is_about(text: list[int], title: set[int]) -> bool:
    return 5 * len(title.intersection(text)) >= 2 * len(title)


def _terms(corpus: Corpus, row: int) -> tuple[set[int], list[int]]:
    start, title_end = corpus.starts[row], corpus.title_ends[row]
    terms = corpus.form_terms[corpus.tokens[start : corpus.starts[row + 1]]]
    text = terms[title_end - start :]
    return set(terms[: title_end - start].tolist()) - {-1}, text[text >= 0].tolist()


def _runs(keys: np.ndarray) -> np.ndarray:
    return (keys[:-2] * _MULTIPLIERS[1] + keys[1:-1]) * _MULTIPLIERS[2] ^ keys[2:]
