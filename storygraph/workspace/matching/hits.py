"""Where one word or phrase occurs. Postings answer for a word, and the stories' own tokens for a phrase."""

from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import offsets, pieces
from storygraph.model.corpus import QUESTION_END, SENTENCE_END, TITLE_END
from storygraph.store.layout import words
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import Language, unaccented
from storygraph.text.query import Wanted
from storygraph.text.tokens import MARK_FORMS, NO_TERM, PUNCTUATION, plain_words

READ_AT_ONCE = 4096  # stories
STORY_COST = 2000  # reading one story's tokens takes about as long as reading so many postings


class Hits(NamedTuple):
    """Distinct stories, in no set order."""

    story: np.ndarray
    count: np.ndarray  # type: ignore[assignment]
    in_title: np.ndarray


def holders(snapshot: Snapshot, wanted: Wanted) -> int:
    """How many stories have a word. For a phrase, how many could."""
    counts = snapshot[words.TERM_STORIES][_terms(snapshot, wanted)]
    return int(counts.min(initial=snapshot.header.totals.stories))


def find_hits(snapshot: Snapshot, wanted: Wanted, language: Language, among: np.ndarray | None = None) -> Hits:
    """In these stories, or in all."""
    terms = _terms(snapshot, wanted)
    if not wanted.is_exact:
        if among is not None and len(among) * STORY_COST < snapshot[words.TERM_STORIES][terms][0]:
            return _read(snapshot, among, [snapshot[words.FORMS_BY_TERM].find(terms)[1]], terms[:0])
        return _posted(snapshot, terms, among)
    for at in np.argsort(snapshot[words.TERM_STORIES][terms]):
        among = _posted(snapshot, terms[[at]], among).story
    # Punctuation may stand inside a phrase, but a full stop only if the query has one there too.
    skipped = snapshot[words.FORMS_BY_KEY].lookup(words.form_keys(PUNCTUATION, language.name))
    if set(wanted.forms) & set(MARK_FORMS):
        skipped = np.append(skipped, [SENTENCE_END, QUESTION_END])
    steps = [
        _spelt(snapshot, form, key, language) for form, key in zip(wanted.forms, wanted.keys) if form not in MARK_FORMS
    ]
    return _read(snapshot, snapshot.all_stories() if among is None else among, steps, skipped)


def _terms(snapshot: Snapshot, wanted: Wanted) -> np.ndarray:
    """-1 for one that the store has never had."""
    return snapshot[words.TERMS_BY_KEY].lookup(np.array([key for key in wanted.keys if key != NO_TERM], np.uint64))


def _posted(snapshot: Snapshot, term: np.ndarray, among: np.ndarray | None) -> Hits:
    _, postings = snapshot[words.POSTINGS].find(term)
    if among is not None:
        is_wanted = np.zeros(snapshot.size("story"), bool)
        is_wanted[among] = True
        postings = postings[is_wanted[postings["story"]]]
    return Hits(postings["story"], postings["count"], postings["in_title"])


def _spelt(snapshot: Snapshot, form: str, key: int, language: Language) -> np.ndarray:
    """The stored forms that differ from this one in no more than capitals, accents and full stops."""
    if key == NO_TERM:
        cases = {form, form.lower(), form.capitalize(), form.upper()}
        cases |= {case.rstrip(".") + stop for case in cases for stop in ("", ".")}
        return snapshot[words.FORMS_BY_KEY].lookup(words.form_keys(cases, language.name))
    _, forms = snapshot[words.FORMS_BY_TERM].find(snapshot[words.TERMS_BY_KEY].lookup(np.array([key], np.uint64)))
    wanted, *stored = unaccented(plain_words([form, *snapshot[words.FORM_TEXT].get(forms)]))
    return forms[[spelling == wanted for spelling in stored]]


def _read(snapshot: Snapshot, numbers: np.ndarray, steps: list[np.ndarray], skipped: np.ndarray) -> Hits:
    """Where one form from each step follows another, with nothing between them but `skipped` ones."""
    found = [Hits(np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0, bool))]
    for some in pieces(np.sort(numbers), READ_AT_ONCE) if steps else []:
        lengths, tokens = snapshot[words.TOKENS].get(some)
        bounds, tokens = offsets(lengths), np.append(tokens, TITLE_END)
        starts = places = np.flatnonzero(np.isin(tokens, steps[0]))
        for forms in steps[1:]:
            places = places + 1
            while (is_skipped := np.isin(tokens[places], skipped)).any():
                places += is_skipped
            follows = np.isin(tokens[places], forms)
            starts, places = starts[follows], places[follows]
        rows = bounds.searchsorted(starts, "right") - 1
        is_inside = places < bounds[rows + 1]
        is_titled = starts < np.flatnonzero(tokens == TITLE_END)[rows]
        counts, in_title = (
            np.bincount(rows[chosen], minlength=len(some)) for chosen in (is_inside, is_inside & is_titled)
        )
        found.append(Hits(some[counts > 0], counts[counts > 0], in_title[counts > 0] > 0))
    return Hits(*map(np.concatenate, zip(*found)))
