"""A short name for a storyline, from the headlines and leads of some of its stories.

It is built as a news desk builds a slug: a phrase that the stories use ("fiscal cliff"), perhaps after one or two
names ("Hagel nomination"). The best is the one that covers most of the storyline's key terms in the fewest words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import spans
from storygraph.model.corpus import MARKS, TITLE_END, Corpus
from storygraph.model.fitted import cues

OPENING = 80  # tokens of each story, its title included
PHRASE_WORDS, NAME_WORDS = 3, 4
SHORTLIST = 6  # names, and as many other phrases
SUPPORT_POWER = 0.3  # a phrase's worth is its terms' weight, times the share of stories that use it to this power
WORD_COST, PART_COST = 0.2, 0.15  # against 1 for the heaviest term
NOUN_WORTH, AFFAIR_WORTH = 0.35, 0.3  # for ending in a common noun, and besides for one such as "scandal"


class Word(NamedTuple):
    """A hyphenated compound is one word. A function word or a mark has no terms."""

    text: str
    terms: tuple[int, ...]
    is_cased: bool  # it is in mid-sentence in the text, so a capital letter means a name


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    worth: float
    is_noun: bool

    @property
    def is_name(self) -> bool:
        return self.words[-1][0].isupper()


def openings(corpus: Corpus, rows: np.ndarray) -> Iterator[list[Word]]:
    """Each story's first words. Those of a title are spelt as the store usually has them, not in title case."""
    lengths = np.minimum(np.diff(corpus.starts)[rows], OPENING)
    forms, which = np.unique(corpus.tokens[spans(corpus.starts[rows], lengths)], return_inverse=True)
    terms = corpus.form_terms[forms]
    written = corpus.forms[forms]
    usual = [word if term >= 0 else text for text, word, term in zip(written, corpus.words[terms], terms)]
    held = [(term,) * (term >= 0) for term in terms.tolist()]
    cased = [Word(text, own, True) for text, own in zip(written, held)]
    uncased = [
        Word(text.lower() if word.islower() else word if word.lower() == text.lower() else text, own, False)
        for text, word, own in zip(written, usual, held)
    ]
    numbers = forms.tolist()
    for tokens in np.split(which, np.cumsum(lengths)[:-1]):
        words: list[Word] = []
        in_text, previous = False, TITLE_END
        for token in tokens.tolist():
            word = (cased if in_text and previous >= MARKS else uncased)[token]
            if len(words) > 1 and words[-1].text == "-":
                first, _ = words.pop(-2), words.pop()
                word = Word(f"{first.text}-{word.text}", first.terms + word.terms, first.is_cased)
            words.append(word)
            previous = numbers[token]
            in_text |= previous == TITLE_END
        yield words


def name(stories: list[list[Word]], weights: dict[int, float], language: str) -> str:
    """`weights` has the storyline's key terms, with 1 for the heaviest. "" if the stories open with none of them."""
    phrases = sorted(_phrases(stories, weights, language), key=lambda p: (-_worth((p,), language), p.words))
    names = [phrase for phrase in phrases if phrase.is_name][:SHORTLIST]
    others = [phrase for phrase in phrases if not phrase.is_name][: 3 * SHORTLIST]
    subjects: list[tuple[Phrase, ...]] = [(), *((one,) for one in names), *combinations(names, 2)]
    options = [
        (*subject, other) for subject in subjects for other in others if not (subject and other.words[0][0].isupper())
    ]
    options += [*subjects[1:], *combinations(others[:SHORTLIST], 2)]
    ranked = sorted(options, key=lambda option: -_worth(option, language))
    best = next((option for option in ranked if _reads_well(option)), ranked[0] if ranked else ())
    who = "–".join(" ".join(part.words) for part in best if part.is_name)
    what = ", ".join(" ".join(part.words) for part in best if not part.is_name)
    slug = f"{who} {what}".strip()
    return slug[0].upper() + slug[1:] if slug.split(" ")[0].islower() else slug


def _worth(parts: tuple[Phrase, ...], language: str) -> float:
    last = parts[-1]
    ending = last.is_noun * (
        NOUN_WORTH + AFFAIR_WORTH * (last.words[-1] in cues(__package__, language).get("affairs", ()))
    )
    return ending + sum(part.worth - PART_COST - WORD_COST * len(part.words) for part in parts)


def _reads_well(parts: tuple[Phrase, ...]) -> bool:
    """It is neither too short nor too long, and does not say a thing twice, as "Syria Syrian rebels" does."""
    beginnings = [piece.lower()[:4] for part in parts for word in part.words for piece in word.split("-")]
    return 1 < sum(len(part.words) for part in parts) <= NAME_WORDS and len(set(beginnings)) == len(beginnings)


def _phrases(stories: list[list[Word]], weights: dict[int, float], language: str) -> Iterator[Phrase]:
    known = cues(__package__, language)
    joiners, determiners = set(known.get("joiners", ())), set(known.get("determiners", ()))
    users: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
    spellings: defaultdict[tuple[int, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
    nouns = set()
    for story, words in enumerate(stories):
        for start, first in enumerate(words[:-1]):
            if weights.keys().isdisjoint(first.terms):
                continue
            terms: tuple[int, ...] = ()
            for end in range(start, min(start + PHRASE_WORDS, len(words) - 1)):
                word, after = words[end], words[end + 1]
                if word.text in joiners and first.text[0].isupper() and after.text[:1].isupper():
                    continue
                if weights.keys().isdisjoint(word.terms):
                    break
                terms += word.terms
                users[terms].add(story)
                spellings[terms][tuple(w.text for w in words[start : end + 1])] += 1 + word.is_cased
            before = start - 1 - bool(words[start - 1].terms)
            if not words[start + 1].terms and (not determiners or words[before].text.lower() in determiners):
                nouns.add(first.text)
    for terms, using in users.items():
        if len(using) > 1 or len(terms) == 1:
            ((spelt, _),) = spellings[terms].most_common(1)
            weight = sum(weights.get(term, 0) for term in set(terms))
            is_noun = not spelt[-1][0].isupper() and (spelt[-1] in nouns or spelt[-1] in known.get("affairs", ()))
            yield Phrase(spelt, weight * (len(using) / len(stories)) ** SUPPORT_POWER, is_noun)
