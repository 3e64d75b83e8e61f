"""What two linked stories share, in words that a reader can check."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storygraph.chains.links import Links
from storygraph.model.analysis import NAME
from storygraph.model.story import Story
from storygraph.model.vectors import highest
from storygraph.text.dates import is_calendar_word
from storygraph.text.sentences import best_sentence, shortened

SHARED_WORDS, SUBJECTS = 8, 4
SLIGHT = 0.05  # a word that counts for less than this share of a link's best word is a coincidence
SEARCHED = 5000  # characters of each story in which phrases are looked for


class Shared(NamedTuple):
    words: list[str]  # the most telling first, names included
    names: list[str]
    concept: list[str]  # the most telling first


def shared(links: Links, one: int, other: int, language: str) -> Shared:
    """What the stories at these two places have in common."""
    telling = (links.vectors[[one]] * links.vectors[[other]]).toarray()[0]
    emphasis = links.analysis.emphasis[links.rows[[one, other]]].toarray()
    best = highest(telling * (telling > SLIGHT * telling.max(initial=0)), 2 * SHARED_WORDS)
    concept = links.concept(one, other)
    spelt = zip(links.corpus.words[best], (emphasis[:, best] >= NAME).all(axis=0))
    words = [(word, is_name) for word, is_name in spelt if not is_calendar_word(word, language)][:SHARED_WORDS]
    return Shared(
        words=[word for word, _ in words],
        names=[word for word, is_name in words if is_name],
        concept=list(links.corpus.words[concept[np.argsort(-telling[concept], kind="stable")]]),
    )


def subjects(found: Shared, stories: Sequence[Story]) -> str:
    """A link's concept and names, or else its words, as the stories write them: "Port Kessary and sea wall"."""
    chief = [*found.concept, *found.names] if found.concept else found.words
    word = "|".join(_any_form(word) for word in {*chief, *found.words})
    runs = [
        Counter(" ".join(run.split()) for run in re.findall(rf"(?i)(?<!\w)(?:{word})(?:\s(?:{word}))+(?!\w)", text))
        for text in (story.text[:SEARCHED] for story in stories if chief)
    ]
    phrases = [phrase for phrase, _ in (runs[0] & runs[1]).most_common()] if runs else []
    named: list[str] = []
    for term in chief:
        if not any(_has(term, text) for text in named):
            named.append(next((phrase for phrase in phrases if _has(term, phrase)), term))
    *others, last = named[:SUBJECTS] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def link_reason(found: Shared, subjects: str, is_weak: bool) -> str:
    if not found.concept:
        return ended(
            f"They have no subject in common, only words such as {subjects}" if subjects else "They share no word"
        )
    return ended(f"Linked only by {subjects}" if is_weak else f"Linked by {subjects}")


def ended(sentence: str) -> str:
    """With one stop, even after "U.S."."""
    return sentence.removesuffix(".") + "."


class Quoter:
    """Quotes a sentence from each story that it is given, and never the same one twice."""

    def __init__(self) -> None:
        self._quoted: set[str] = set()

    def __call__(self, story: Story, words: Sequence[str] = ()) -> str:
        """The sentence that says what happened; or, given `words`, one that has some of them. "" if there is none."""

        def worth(sentence: str) -> float:
            held = sum(_has(word, sentence) for word in words)
            return -100 if shortened(sentence) in self._quoted or (words and not held) else held / max(len(words), 1)

        sentence = best_sentence(story.text, story.language or "", worth)
        if worth(sentence) < 0:
            return ""
        self._quoted.add(sentence)
        return sentence


def _has(word: str, text: str) -> bool:
    return bool(re.search(rf"(?i)(?<!\w){_any_form(word)}(?!\w)" if word.isascii() else re.escape(word), text))


def _any_form(word: str) -> str:
    """A pattern for a word with another ending."""
    return re.escape(word) if len(word) < 4 else rf"{re.escape(word[: max(len(word) - 2, 4)])}\w{{0,4}}"
