"""A short name for a storyline, from the headlines and leads of some of its stories.

It is built as a news desk builds a slug: a phrase that the stories use ("fiscal cliff"), perhaps after one or two
names ("Hagel nomination"). The best is the one that covers most of the storyline's key terms in the fewest words.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import offsets, spans
from storygraph.model.corpus import MARKS, Corpus
from storygraph.storylines.wording import Wording, wording

OPENING = 72  # tokens of each story, its title included
PHRASE_WORDS, NAME_WORDS = 3, 4
NAMES, OTHERS = 4, 12  # the best names and the best other phrases, which are tried together

# A part of a slug is worth its terms' weights, where the heaviest has 1, times this power of the share of stories
# that have both it and the parts before it.
SUPPORT_POWER = 0.2
REST_OF_NAME = 0.72  # a name's lighter words count for this share, so that a surname may do
SUBJECT_WEIGHT = 0.25  # of a name that most of the stories open with, but that is too common to be a key term
WORD_COST = 0.13
JOIN_COST, SECOND_NAME_COST, SECOND_PHRASE_COST = 0.1, 0.25, 0.5  # for each part after the first, and besides that
NOUN_WORTH, AFFAIR_WORTH = 0.3, 0.85  # for ending in a common noun, and besides that for one such as "scandal"
ENDING_POWER = 0.5  # those fade faster, since a word for an affair that few stories use would mislead


class Word(NamedTuple):
    """A hyphenated compound is one word. A function word or a mark has no terms."""

    text: str
    terms: tuple[int, ...]
    is_cased: bool  # it is in mid-sentence in the text, so a capital letter means a name


class Phrase(NamedTuple):
    words: tuple[str, ...]
    weight: float  # of its terms
    stories: set[int]  # that use it
    ending: float  # what its last word is worth as the last word of a slug
    is_name: bool


Slug = tuple[Phrase, ...]


def openings(corpus: Corpus, rows: np.ndarray) -> Iterator[list[Word]]:
    """Each story's first words. Where capitals tell nothing, as in a title, they get the store's usual case."""
    lengths = np.minimum(np.diff(corpus.starts)[rows], OPENING)
    places = spans(corpus.starts[rows], lengths)
    is_cased = (places > np.repeat(corpus.title_ends[rows], lengths)) & (corpus.tokens[places - 1] >= MARKS)
    kinds, kind = np.unique(2 * corpus.tokens[places] + is_cased, return_inverse=True)
    forms, cased = np.divmod(kinds, 2)
    terms, texts = corpus.form_terms[forms], corpus.forms[forms]
    doubtful = np.flatnonzero((terms >= 0) & (cased == 0))
    for at, usual in zip(doubtful.tolist(), corpus.words[terms[doubtful]]):
        texts[at] = usual if usual.lower() == texts[at].lower() else texts[at].lower() if usual.islower() else texts[at]
    table = [Word(text, (term,) * (term >= 0), case) for text, term, case in zip(texts, terms.tolist(), cased.tolist())]
    for start, end in pairwise(offsets(lengths).tolist()):
        yield _compounded([table[at] for at in kind[start:end].tolist()])


def _compounded(words: list[Word]) -> list[Word]:
    for at in reversed([at for at in range(1, len(words) - 1) if words[at].text == "-"]):
        first, last = words[at - 1], words[min(at + 1, len(words) - 1)]
        words[at - 1 : at + 2] = [Word(f"{first.text}-{last.text}", first.terms + last.terms, first.is_cased)]
    return words


def name(stories: list[list[Word]], weights: dict[int, float], language: str, taken: Container[str] = ()) -> str:
    """`weights` has the storyline's key terms, with 1 for the heaviest. "" if the stories open with none of them."""

    def worth(slug: Slug) -> float:
        total, together = 0.0, slug[0].stories
        for part in slug:
            together = together & part.stories
            support = len(together) / len(stories)
            total += part.weight * support**SUPPORT_POWER - WORD_COST * len(part.words)
        total += slug[-1].ending * support**ENDING_POWER
        names = sum(part.is_name for part in slug)
        return (
            total
            - JOIN_COST * (len(slug) - 1)
            - SECOND_NAME_COST * (names > 1)
            - SECOND_PHRASE_COST * (len(slug) - names > 1)
        )

    phrases = sorted(
        _phrases(stories, weights, wording(language)), key=lambda phrase: (-worth((phrase,)), phrase.words)
    )
    slugs = sorted(_slugs(phrases), key=worth, reverse=True)
    good = (text for text in map(_written, filter(_reads_well, slugs)) if text not in taken)
    return next(good, _written(slugs[0])) if slugs else ""


def _slugs(phrases: list[Phrase]) -> Iterator[Slug]:
    names = [phrase for phrase in phrases if phrase.is_name][:NAMES]
    others = [phrase for phrase in phrases if not phrase.is_name][:OTHERS]
    subjects = [*combinations(names, 1), *combinations([one for one in names if len(one.words) == 1], 2)]
    yield from subjects
    for other in others:
        yield (other,)
        if not other.words[0][0].isupper():  # one that starts with a name has its subject
            yield from ((*subject, other) for subject in subjects)
            yield from ((first, other) for first in others[:NAMES] if first.ending and other.ending > NOUN_WORTH)


def _reads_well(slug: Slug) -> bool:
    """It is neither too short nor too long, and does not say a thing twice, as "Syria Syrian rebels" does."""
    beginnings = [piece.lower()[:4] for part in slug for word in part.words for piece in word.split("-")]
    return 1 < sum(len(part.words) for part in slug) <= NAME_WORDS and len(set(beginnings)) == len(beginnings)


def _written(slug: Slug) -> str:
    who = "–".join(" ".join(part.words) for part in slug if part.is_name)
    text = " ".join([who, *(word for part in slug if not part.is_name for word in part.words)]).strip()
    return text[0].upper() + text[1:] if text.split(" ")[0].islower() else text


def _phrases(stories: list[list[Word]], weights: dict[int, float], cues: Wording) -> Iterator[Phrase]:
    """Runs of key terms and words for affairs, each in its commonest spelling."""
    every = {word for words in stories for word in words if word.terms and word.text not in cues.needless}
    names = Counter(
        term for words in stories for term in {w.terms[0] for w in words if w.is_cased and _is_capitalised(w)}
    )
    weights = {term: SUBJECT_WEIGHT for term, uses in names.items() if 2 * uses > len(stories)} | weights
    keys = {word for word in every if word.text in cues.affairs or not weights.keys().isdisjoint(word.terms)}
    users: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
    spellings: defaultdict[tuple[int, ...], dict[tuple[Word, ...], int]] = defaultdict(lambda: defaultdict(int))
    nouns = set()
    for story, words in enumerate(stories):
        for start in [at for at, word in enumerate(words[:-1]) if word in keys]:
            for run in _runs(words, start, keys, cues):
                terms = sum((word.terms for word in run), ())
                users[terms].add(story)
                spellings[terms][run] += 1 + run[-1].is_cased
            if _is_noun(words, start, cues):
                nouns.add(words[start].text)
    for terms, using in users.items():
        run = max(spellings[terms], key=spellings[terms].__getitem__)
        last, texts = run[-1].text, tuple(word.text for word in run)
        parts = [sum(weights.get(term, 0) for term in word.terms) for word in run]
        if len(using) == 1 and (len(run) > 1 or not sum(parts)):
            continue
        if _is_capitalised(run[-1]):
            yield Phrase(texts, max(parts) + REST_OF_NAME * (sum(parts) - max(parts)), using, 0, is_name=True)
        else:
            ending = (last in nouns) * (NOUN_WORTH + AFFAIR_WORTH * (last in cues.affairs))
            yield Phrase(texts, sum(parts), using, ending, is_name=False)


def _runs(words: list[Word], start: int, keys: set[Word], cues: Wording) -> Iterator[tuple[Word, ...]]:
    """The phrases that begin here. None has just a part of a name, unless that may be a surname."""
    first = words[start]
    may_be_a_verb = (
        start and not _is_capitalised(first) and (words[start - 1].terms or words[start - 1].text in cues.before_verbs)
    )
    is_inside_name = start and first.is_cased and _is_capitalised(first) and _is_capitalised(words[start - 1])
    for end in range(start + 1, min(start + 1 + (1 if is_inside_name or may_be_a_verb else PHRASE_WORDS), len(words))):
        word, after = words[end - 1], words[end]
        name_goes_on = _is_capitalised(after) and after.text.istitle() and after.text not in cues.needless
        if word.text in cues.joiners and _is_capitalised(first) and name_goes_on:
            continue
        if word not in keys:
            return
        is_cut_short = word.is_cased and _is_capitalised(word) and name_goes_on
        if not is_cut_short and not (end == start + 1 and word.text in cues.not_alone):
            yield tuple(words[start:end])


def _is_noun(words: list[Word], at: int, cues: Wording) -> bool:
    """Whether a word is used as one here: "the crash of", "a sudden crash,"."""
    if words[at + 1].terms:
        return False
    before = words[at - 1 - bool(words[at - 1].terms)]
    return words[at].text in cues.affairs or not cues.determiners or before.text.lower() in cues.determiners


def _is_capitalised(word: Word) -> bool:
    return bool(word.terms) and word.text[0].isupper()
