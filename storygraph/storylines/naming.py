"""A short name for each storyline, from the headlines and leads of some of its stories.

It is built as a news desk builds a slug: a phrase that the stories use ("fiscal cliff"), perhaps after a name
("Hagel nomination"). Fitted weights choose among the slugs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import rank_in_group
from storygraph.model.fitted import Signals, fitted_weights, log_odds
from storygraph.model.groups import greatest
from storygraph.storylines.phrases import Openings, Phrases, Uses, find_phrases, written
from storygraph.storylines.wording import wording

SUBJECTS, HEADS = 5, 40  # the likeliest names and phrases of a storyline, which are tried together
MOST_WORDS = 4
NEAR = 5  # tokens
SELDOM = 0.03  # added to a share before its logarithm is taken
STEM = 4  # words that begin with the same so many letters say the same thing


class Slugs(NamedTuple):
    text: Openings
    phrases: Phrases
    subject: np.ndarray  # a row of the phrases, or -1 if the head stands alone
    head: np.ndarray
    signals: Signals

    @property
    def storyline(self) -> np.ndarray:
        return self.phrases.storyline[self.head]

    def texts(self, slugs: np.ndarray) -> Iterator[str]:
        """As they are shown, or "" for one that says a thing twice, as "Syria Syrian rebels" does."""
        for parts in zip(self.subject[slugs], self.head[slugs]):
            text = " ".join(written(self.text, self.phrases, part) for part in parts if part >= 0)
            stems = [word[:STEM] for word in text.lower().replace("-", " ").split()]
            is_plain = text.split()[0].islower()
            yield "" if len(set(stems)) < len(stems) else text[0].upper() + text[1:] if is_plain else text


def names(slugs: Slugs, storylines: int) -> list[str]:
    """Of two storylines that would have one name, the first keeps it. "" if a storyline has no slug."""
    order = np.lexsort((-log_odds(fitted_weights(__package__)["slug"], slugs.signals), slugs.storyline))
    found: list[str] = []
    for own in np.split(order, slugs.storyline[order].searchsorted(np.arange(1, storylines))):
        found.append(next((text for text in slugs.texts(own) if text and text not in found), ""))
    return found


def find_slugs(text: Openings, storyline: np.ndarray, keys: csr_array, language: str) -> Slugs:
    """`storyline` has each story's row of `keys`, and ascends. A row has its key terms, with 1 for the heaviest."""
    (phrases, uses), sampled = find_phrases(text, storyline, keys, wording(language)), np.bincount(storyline)
    support = np.bitwise_count(phrases.stories) / sampled[phrases.storyline]
    heads = _best(phrases, (phrases.weight + phrases.is_affair) * np.sqrt(support), HEADS)
    subjects = _best(phrases, (phrases.weight + 0.5) * support * phrases.is_name, SUBJECTS)

    table = np.full((len(sampled), SUBJECTS), -1)
    table[phrases.storyline[subjects], rank_in_group(phrases.storyline[subjects])] = subjects
    subject, head = table[phrases.storyline[heads]].ravel(), heads.repeat(SUBJECTS)
    fits = (subject >= 0) & ~phrases.has_name[head] & (phrases.words[subject] + phrases.words[head] <= MOST_WORDS)
    alone = heads[(phrases.words[heads] > 1) | phrases.is_name[heads]]
    subject, head = np.append(np.full(len(alone), -1), subject[fits]), np.append(alone, head[fits])
    closeness = _closeness(uses, len(text.words), len(support), subject, head) / sampled[phrases.storyline[head]]
    is_said = (subject < 0) | (closeness > 0)  # a pair that no story puts together could assert what never happened
    subject, head = subject[is_said], head[is_said]
    signals = _signals(phrases, subject, head, sampled) | {"side by side": np.sqrt(closeness[is_said])}
    return Slugs(text, phrases, subject, head, signals)


def _closeness(uses: Uses, tokens: int, phrases: int, subject: np.ndarray, head: np.ndarray) -> np.ndarray:
    """How often each subject stands near its head, as in "Brazil's debt" or "protests in Cuba". 0 if there is none."""
    named = np.flatnonzero(np.isin(uses.phrase, subject))
    around = np.hstack([uses.first[named, None] - np.arange(1, NEAR), uses.last[named, None] + np.arange(1, NEAR)])
    places = uses.phrase[named].repeat(around.shape[1]), around.clip(0, tokens - 1).ravel()
    near = csr_array((np.ones(around.size), places), (phrases + 1, tokens))
    standing = csr_array((np.ones(len(uses.first)), (uses.first, uses.phrase)), (tokens, phrases))
    return (near @ standing)[subject, head] if len(head) else np.zeros(0)


def _best(phrases: Phrases, promise: np.ndarray, most: int) -> np.ndarray:
    order = np.lexsort((-promise, phrases.storyline))
    return order[(rank_in_group(phrases.storyline[order]) < most) & (promise[order] > 0)]


def _signals(phrases: Phrases, subjects: np.ndarray, heads: np.ndarray, sampled: np.ndarray) -> Signals:
    is_joined = subjects >= 0
    head = Phrases(*(column[heads] for column in phrases))
    subject = Phrases(*(column[np.where(is_joined, subjects, heads)] for column in phrases))
    words, stories = head.words + is_joined * subject.words, sampled[head.storyline]
    together = np.bitwise_count(head.stories & subject.stories)
    best_name = greatest(phrases.weight * phrases.is_name, phrases.storyline, len(sampled))[head.storyline]
    is_affair = head.is_affair & ~head.is_name
    return {
        "key terms": head.weight + is_joined * subject.weight,
        "main term": np.maximum(head.heaviest, subject.heaviest),
        "key head": head.heaviest,
        "support": np.log((together + 0.5) / stories),
        "one story": together <= 1,
        "words": words,
        "one word": words == 1,
        "joined": is_joined,
        "only a name": head.is_name,
        "no name": ~subject.has_name * np.minimum(best_name, 1),
        "affair": is_affair,
        "affair that ends": is_affair * np.log(head.ends + SELDOM),
        "key affair": is_affair * np.sqrt(head.heaviest),
        "affair of a phrase": is_affair * np.log(np.bitwise_count(head.but_last) / np.bitwise_count(head.stories)),
        "named affair": head.has_affair & head.is_name,
        "verb": head.as_verb,
        "bare noun": is_joined & (head.words == 1) & ~head.is_affair,
        "noun": np.log(head.as_noun + SELDOM) * ~head.is_name * ~is_affair,
        "head begins": head.begins,
        "head ends": head.ends,
        "subject begins": is_joined * (subject.begins - 1),
        "subject ends": is_joined * (subject.ends - 1),
        "subject words": is_joined * (subject.words - 1),
        "needs more": subject.needs_more,
        "in titles": np.sqrt(head.in_title),
        "subject in titles": is_joined * np.sqrt(subject.in_title),
    }
