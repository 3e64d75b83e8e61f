"""Boilerplate: sentences that recur in stories which are otherwise about different things."""

import numpy as np

from storygraph.compiled import kernel
from storygraph.model.arrays import numbered, tied
from storygraph.model.corpus import MARKS, TITLE_END, Corpus

SHORTEST = 4  # terms; shorter sentences recur by chance
HEAD = 12  # terms that stand in for the title of a story without one
LEAD = 200  # tokens of a text that say what it is about
RELATED = 0.25  # the share of two titles' terms (Dice) that makes their stories related
COVERED = 0.5  # the share of one's title that the other's lead has, for the same
VOTE = 2  # what it takes. A sentence shared across outlets gives half, since two outlets often run one text.
_ODD = 0x2545F4914F6CDD1D  # for hashing: any large odd number would do


def boilerplate(corpus: Corpus, causal: bool) -> np.ndarray:
    """Where in `corpus.tokens` each boilerplate sentence starts. With `causal`, later stories have no say."""
    keys, rows, starts = _sentences(corpus.starts, corpus.tokens, corpus.form_terms)
    order = np.argsort(keys)
    repeated = order[tied(keys[order])]
    repeated = repeated[np.lexsort((repeated, keys[repeated]))]
    originals = np.where(corpus.copy_of < 0, np.arange(len(corpus), dtype=np.int32), corpus.copy_of)
    outlets = numbered(corpus.outlets)
    text = corpus.starts, corpus.title_ends, corpus.tokens, corpus.form_terms
    stray = _vote(text, outlets, keys[repeated], originals[rows[repeated]], starts[repeated], causal)
    return starts[repeated[stray]]


@kernel
def _sentences(starts: np.ndarray, tokens: np.ndarray, form_terms: np.ndarray) -> tuple[np.ndarray, ...]:
    """The hash, row and start of each sentence outside the titles."""
    most = len(tokens) // SHORTEST + 1
    keys, rows, begins, found = np.empty(most, np.int64), np.empty(most, np.int32), np.empty(most, np.int64), 0
    for row in range(len(starts) - 1):
        begin, key, length, in_text = starts[row], 0, 0, False
        for at in range(starts[row], starts[row + 1] + 1):
            is_inside = at < starts[row + 1]
            if is_inside and tokens[at] >= MARKS:
                term = form_terms[tokens[at]]
                if term >= 0:
                    key, length = (key ^ term) * _ODD + 1, length + 1
                continue
            if in_text and length >= SHORTEST:
                keys[found], rows[found], begins[found] = key, row, begin
                found += 1
            begin, key, length = at + 1, 0, 0
            in_text = in_text or (is_inside and tokens[at] == TITLE_END)
    return keys[:found], rows[:found], begins[:found]


@kernel
def _vote(
    text: tuple[np.ndarray, ...],
    outlets: np.ndarray,
    keys: np.ndarray,
    rows: np.ndarray,
    begins: np.ndarray,
    causal: bool,
) -> np.ndarray:
    """Each time a sentence recurs in another story, that is a vote: for boilerplate if nothing else links the two."""
    stray = np.zeros(len(keys), np.bool_)
    first = votes = 0
    for use in range(1, len(keys)):
        row, before = rows[use], rows[use - 1]
        if keys[use] != keys[use - 1]:
            first, votes = use, 0
        elif row != before:
            if _are_linked(text, row, before, begins[use]):
                votes -= VOTE
            else:
                votes += VOTE if outlets[row] == outlets[before] else VOTE // 2
        stray[use] = votes >= VOTE
        if not causal and (use + 1 == len(keys) or keys[use + 1] != keys[use]):
            for earlier in range(first, use):
                stray[earlier] = votes >= VOTE
    return stray


@kernel
def _are_linked(text: tuple[np.ndarray, ...], row: int, other: int, begin: int) -> bool:
    """By their titles, by one's title and the other's lead, or by a sentence that has words of both titles."""
    starts, title_ends, tokens, form_terms = text
    head, other_head = _head(text, row), _head(text, other)
    if 2 * _shared(head, other_head) >= RELATED * (len(head) + len(other_head)):
        return True
    end = begin
    while end < len(tokens) and tokens[end] >= MARKS:
        end += 1
    sentence = form_terms[tokens[begin:end]]
    if _shared(head, sentence) > 0 and _shared(other_head, sentence) > 0:
        return True
    for terms, story in ((head, other), (other_head, row)):
        lead = form_terms[tokens[title_ends[story] : min(title_ends[story] + LEAD, starts[story + 1])]]
        if _shared(terms, lead) > max(1, COVERED * len(terms)):
            return True
    return False


@kernel
def _head(text: tuple[np.ndarray, ...], row: int) -> np.ndarray:
    """The terms of the title, or else the first of the text."""
    starts, title_ends, tokens, form_terms = text
    has_title = title_ends[row] > starts[row]
    end = min(title_ends[row] if has_title else starts[row + 1], starts[row] + LEAD)
    terms, size = np.empty(LEAD, np.int32), 0
    for form in tokens[starts[row] : end]:
        terms[size] = form_terms[form]
        size += terms[size] >= 0
    return terms[: size if has_title else min(size, HEAD)]


@kernel
def _shared(terms: np.ndarray, others: np.ndarray) -> int:
    shared = 0
    for term in terms:
        for other in others:
            if term == other:
                shared += 1
                break
    return shared
