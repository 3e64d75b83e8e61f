"""Which language each story is in.

The export's own field decides. Otherwise CLD2 guesses, but one short text misleads it often. So a story leaves the
language of its neighbours (its outlet's, its batch's, the store's) only if its own function words agree with the guess.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pycld2

from storygraph.model.story import Story
from storygraph.text.languages import language, language_name

DEFAULT = "english"
SAMPLE = 400  # characters of a text that are read
USUAL_VOTES = 3  # guesses in a batch that the store's own language is worth
COMMON = 0.01  # of the votes
OUTLET_STORIES = 5  # from this many, an outlet's stories vote among themselves
SENTENCE = 12  # words: so many seldom pass without a function word of their language
CONVINCING = 2  # pieces of evidence, which are function words and the hints in `_decided`

_WORD = re.compile(r"[^\W\d_]+")
_REFUSED = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")  # by CLD2


class _Guess(NamedTuple):
    name: str | None
    script: str
    sure: bool


_PLAINLY_ENGLISH = _Guess(DEFAULT, "LATIN", True)


def recognise(stories: Sequence[Story], usual: str | None) -> list[str]:
    """The name of each story's language. `usual` is the store's commonest so far."""
    if usual == "none":  # the user chose to keep every word as it is
        return [usual] * len(stories)
    samples = [f"{story.title[:SAMPLE]} {story.text[:SAMPLE]}" for story in stories]
    given = [language_name(story.language or "") if story.language != "none" else None for story in stories]
    guesses = [_guess(sample) for sample in samples]
    voters = _Voters(usual or DEFAULT, USUAL_VOTES if usual else 1)
    for (guess, name, outlet), count in Counter(zip(guesses, given, (story.source for story in stories))).items():
        if name := name or guess.name:
            voters.add(guess.script, outlet, name, count)
    return [
        name or _decided(guess, sample, voters.around(guess.script, story.source))
        for name, story, sample, guess in zip(given, stories, samples, guesses)
    ]


class _Voters:
    """Votes for languages, kept apart by script, from the whole batch and from each outlet."""

    def __init__(self, usual: str, votes: int) -> None:
        self._usual = usual
        self._batch: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._outlets: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
        self._batch[_script(" ".join(sorted(language(usual).function_words)))][usual] = votes
        self.around = cache(self._around)

    def add(self, script: str, outlet: str | None, name: str, votes: int) -> None:
        self._batch[script][name] += votes
        if outlet:
            self._outlets[script, outlet][name] += votes

    def _around(self, script: str, outlet: str | None) -> list[str]:
        """The languages that are common around a story, commonest first."""
        own = self._outlets[script, outlet]
        votes = own if own.total() >= OUTLET_STORIES else self._batch[script] or Counter([self._usual])
        first, *others = sorted(votes, key=lambda name: (-votes[name], name != self._usual, name))
        return [first, *(name for name in others if votes[name] >= max(USUAL_VOTES, COMMON * votes.total()))]


def _guess(sample: str) -> _Guess:
    if (" the " in sample or " said " in sample) if sample.isascii() else sample.count(" the ") > 1:
        return _PLAINLY_ENGLISH  # which spares most English stories the detector
    sample = _REFUSED.sub(" ", sample)
    sure, _, ((_, code, _, _), *_) = pycld2.detect(sample, isPlainText=True)
    if not sure:
        _, _, ((_, code, _, _), *_) = pycld2.detect(sample, isPlainText=True, bestEffort=True)
    return _Guess(language_name(code), _script(sample), sure)


def _script(text: str) -> str:
    """What most of a text's letters are, by the first word of their Unicode names."""
    if text.isascii():
        return "LATIN"
    letters = "".join(_WORD.findall(text))
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in letters[:: 1 + len(letters) // 24])
    return max(sorted(scripts), key=scripts.__getitem__, default="LATIN")


def _decided(guess: _Guess, sample: str, around: list[str]) -> str:
    """The guess if the story's own words bear it out, else the language that was to be expected."""
    expected = around[0]
    if not guess.name or guess.name == expected:
        return expected
    # Names come from any language, and so does the "de" inside one.
    every = ["", *_WORD.findall(sample), ""]
    words = [
        word
        for before, word, after in zip(every, every[1:], every[2:])
        if not word[0].isupper() and not (len(word) <= 3 and before.istitle() and after.istitle())
    ]
    own, other = language(guess.name).function_words, language(expected).function_words
    in_favour, against = (len(some.intersection(words)) for some in (own - other, other - own))
    hints = [guess.sure, guess.name in around, not "".join(words).isascii(), len(words) >= SENTENCE and not against]
    return guess.name if in_favour >= against and in_favour - against + sum(hints) >= CONVINCING else expected
