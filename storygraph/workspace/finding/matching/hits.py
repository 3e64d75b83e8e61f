"""Where a word or a phrase occurs. Postings answer for a word, and the stories' own tokens for a phrase."""

from collections.abc import Iterable, Iterator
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
STORY_COST = 500  # reading one story's tokens takes about as long as reading so many postings


class Hits(NamedTuple):
    """Distinct stories, in no set order."""

    story: np.ndarray
    uses: np.ndarray
    in_title: np.ndarray


class Finder:
    """Finds some words and phrases of one language, whose terms it looks up all at once."""

    def __init__(self, snapshot: Snapshot, language: Language, wanted: Iterable[Wanted]) -> None:
        self.snapshot, self.language = snapshot, language
        keys = sorted({key for one in wanted for key in one.keys} - {NO_TERM})
        terms = snapshot[words.TERMS_BY_KEY].lookup(np.array(keys, np.uint64))
        self._term = dict(zip(keys, terms.tolist()))
        self._holders = dict(zip(keys, snapshot[words.TERM_STORIES][terms].tolist()))

    def holders(self, wanted: Wanted) -> int:
        """How many stories have a word. For a phrase, how many could."""
        counts = (self._holders[key] for key in wanted.keys if key != NO_TERM)
        return min(counts, default=self.snapshot.header.totals.stories)

    def hits(self, wanted: Wanted, among: np.ndarray | None = None) -> Hits:
        """In these stories, or in all. Where few are left, reading them beats reading a common word's postings."""
        if not self.holders(wanted) or (among is not None and not len(among)):
            return _joined([])
        for key in sorted(set(wanted.keys) - {NO_TERM}, key=self._holders.__getitem__):
            if among is not None and len(among) * STORY_COST < self._holders[key]:
                break
            posted = self._posted(self._term[key], among)
            if not wanted.is_exact:
                return posted
            among = posted.story
        numbers = self.snapshot.all_stories() if among is None else among
        return _joined(self._phrase(wanted, numbers) if wanted.is_exact else self._word(wanted, numbers))

    def _posted(self, term: int, among: np.ndarray | None) -> Hits:
        _, postings = self.snapshot[words.POSTINGS].find([term])
        if among is not None:
            postings = postings[np.isin(postings["story"], among, kind="table")]
        return Hits(postings["story"], postings["count"], postings["in_title"])

    def _word(self, wanted: Wanted, numbers: np.ndarray) -> Iterator[Hits]:
        lengths, tokens = self.snapshot[words.TOKENS].get(numbers)
        places = np.flatnonzero(self.snapshot[words.FORM_TERM][tokens] == self._term[wanted.keys[0]])
        yield _counted(numbers, lengths, tokens, places, places)

    def _phrase(self, wanted: Wanted, numbers: np.ndarray) -> Iterator[Hits]:
        """Punctuation may stand inside a phrase, but a full stop only if the query has one too."""
        if not (steps := [self._spelt(*word) for word in zip(wanted.forms, wanted.keys) if word[0] not in MARK_FORMS]):
            return
        skipped = self._forms(PUNCTUATION)
        if len(steps) < len(wanted.forms):
            skipped = np.append(skipped, [SENTENCE_END, QUESTION_END])
        for some in pieces(np.sort(numbers), READ_AT_ONCE):
            lengths, tokens = self.snapshot[words.TOKENS].get(some)
            tokens = np.append(tokens, TITLE_END)  # which no phrase passes
            firsts = lasts = np.flatnonzero(np.isin(tokens, steps[0]))
            for forms in steps[1:]:
                lasts = lasts + 1
                while (is_skipped := np.isin(tokens[lasts], skipped)).any():
                    lasts += is_skipped
                follows = np.isin(tokens[lasts], forms)
                firsts, lasts = firsts[follows], lasts[follows]
            yield _counted(some, lengths, tokens, firsts, lasts)

    def _spelt(self, form: str, key: int) -> np.ndarray:
        """The stored forms that differ from this one in no more than capitals, accents and full stops."""
        if key == NO_TERM:
            cases = {form, form.lower(), form.capitalize(), form.upper()}
            return self._forms({case.rstrip(".") + stop for case in cases for stop in ("", ".")})
        _, forms = self.snapshot[words.FORMS_BY_TERM].find([self._term[key]])
        wanted, *stored = unaccented(plain_words([form, *self.snapshot[words.FORM_TEXT].get(forms)]))
        return forms[[spelling == wanted for spelling in stored]]

    def _forms(self, spellings: Iterable[str]) -> np.ndarray:
        return self.snapshot[words.FORMS_BY_KEY].lookup(words.form_keys(spellings, self.language.name))


def _counted(numbers: np.ndarray, lengths: np.ndarray, tokens: np.ndarray, first: np.ndarray, last: np.ndarray) -> Hits:
    """From where each match starts and ends among these stories' tokens. One that runs into the next story is none."""
    bounds = offsets(lengths)
    rows = bounds.searchsorted(first, "right") - 1
    is_inside = last < bounds[rows + 1]
    is_titled = is_inside & (first < np.flatnonzero(tokens == TITLE_END)[rows])
    uses, in_title = (np.bincount(rows[chosen], minlength=len(numbers)) for chosen in (is_inside, is_titled))
    return Hits(numbers[uses > 0], uses[uses > 0], in_title[uses > 0] > 0)


def _joined(parts: Iterable[Hits]) -> Hits:
    none = Hits(np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0, bool))
    return Hits(*map(np.concatenate, zip(none, *parts)))
