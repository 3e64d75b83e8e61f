"""Boilerplate: sentences that recur in stories which are otherwise about different things."""

import numpy as np

from storygraph.compiled import kernel
from storygraph.model.corpus import MARKS, TITLE_END, Corpus

SHORTEST = 4  # terms; shorter sentences recur by chance
HEAD = 12  # terms that stand in for the title of a story without one
RELATED = 0.25  # the share of two titles' terms (Dice) that makes their stories related


def boilerplate(corpus: Corpus, causal: bool) -> np.ndarray:
    """Where in `corpus.tokens` each boilerplate sentence starts. With `causal`, later stories have no say."""
    keys, rows, starts = _sentences(corpus.starts, corpus.tokens, corpus.form_terms)
    order = np.argsort(keys)
    same = keys[order[1:]] == keys[order[:-1]]
    repeated = order[np.append(same, False) | np.append(False, same)] if len(keys) else order
    repeated = repeated[np.lexsort((repeated, keys[repeated]))]
    originals = np.where(corpus.copy_of < 0, np.arange(len(corpus), dtype=np.int32), corpus.copy_of)
    text = corpus.starts, corpus.tokens, corpus.form_terms
    stray = _vote(text, keys[repeated], originals[rows[repeated]], starts[repeated], causal)
    return starts[repeated[stray]]


@kernel
def _sentences(starts: np.ndarray, tokens: np.ndarray, form_terms: np.ndarray) -> tuple[np.ndarray, ...]:
    """The hash, row and start of each sentence outside the titles."""
    most = len(tokens) // SHORTEST + 1
    keys, rows, begins, found = np.empty(most, np.int64), np.empty(most, np.int32), np.empty(most, np.int64), 0
    for row in range(len(starts) - 1):
        begin, key, in_text = starts[row], 0, False
        for at in range(starts[row], starts[row + 1] + 1):
            if at < starts[row + 1] and tokens[at] >= MARKS:
                key = (key ^ form_terms[tokens[at]]) * 0x2545F4914F6CDD1D + 1
                continue
            if in_text and at - begin >= SHORTEST:
                keys[found], rows[found], begins[found] = key, row, begin
                found += 1
            begin, key = at + 1, 0
            in_text = in_text or tokens[at] == TITLE_END
    return keys[:found], rows[:found], begins[:found]


@kernel
def _vote(
    text: tuple[np.ndarray, ...], keys: np.ndarray, rows: np.ndarray, begins: np.ndarray, causal: bool
) -> np.ndarray:
    """Each time a sentence recurs in another story, that is a vote: for boilerplate if nothing else links the two."""
    starts, tokens, form_terms = text
    stray = np.zeros(len(keys), np.bool_)
    first = lead = 0
    for use in range(1, len(keys)):
        if keys[use] != keys[use - 1]:
            first, lead = use, 0
        elif rows[use] != rows[use - 1]:
            one, other = (
                _head(starts[rows[use]], starts[rows[use] + 1], tokens),
                _head(starts[rows[use - 1]], starts[rows[use - 1] + 1], tokens),
            )
            end = begins[use]
            while end < len(tokens) and tokens[end] >= MARKS:
                end += 1
            sentence = tokens[begins[use] : end]
            related = 2 * _shared(one, other, form_terms) >= RELATED * (len(one) + len(other))
            on_topic = _shared(one, sentence, form_terms) > 0 and _shared(other, sentence, form_terms) > 0
            lead += -1 if related or on_topic else 1
        stray[use] = lead > 0
        if not causal and (use + 1 == len(keys) or keys[use + 1] != keys[use]):
            for earlier in range(first, use):
                stray[earlier] = lead > 0
    return stray


@kernel
def _head(start: int, end: int, tokens: np.ndarray) -> np.ndarray:
    at = start
    while tokens[at] != TITLE_END:
        at += 1
    return tokens[start : min(at, start + 4 * HEAD)] if at > start else tokens[at + 1 : min(at + 1 + HEAD, end)]


@kernel
def _shared(forms: np.ndarray, others: np.ndarray, form_terms: np.ndarray) -> int:
    shared = 0
    for form in forms:
        for other in others:
            if form >= MARKS and form_terms[form] == form_terms[other]:
                shared += 1
                break
    return shared
