"""The phrases that storylines' stories open with, and how each is used. Names are made of these."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import best_of_each, numbered, offsets, positions, rank_in_group, run_starts, spans
from storygraph.model.corpus import MARKS, Corpus, Shape
from storygraph.model.groups import group_of
from storygraph.storylines.wording import Wording

OPENING = 120  # tokens of each story, its title included
LONGEST = 4  # tokens in a phrase
LARGEST_SAMPLE = 64  # a phrase has one bit for each story of its storyline's sample
CASED = 9  # a spelling in mid-sentence counts for so many more than one in a title
HYPHEN = "-"
MIXER = np.uint64(0x9E3779B97F4A7C15)  # large and odd, so that different rows of words all but never get one key


class Openings(NamedTuple):
    """The first tokens of some stories, end to end. Each story's last is a mark, so no phrase runs into the next."""

    texts: list[str]  # of the distinct words and marks
    places: dict[str, int]  # of those among them
    terms: np.ndarray  # of those, or -1
    words: np.ndarray  # each token's place among them
    stories: np.ndarray  # each token's story
    in_title: np.ndarray
    is_cased: np.ndarray  # it is in mid-sentence in the text, so a capital letter means a name


class Phrases(NamedTuple):
    """One row for each phrase of each storyline."""

    storyline: np.ndarray
    start: np.ndarray  # a token at which it begins, in its commonest spelling
    tokens: np.ndarray  # how many it has
    words: np.ndarray  # those that are not hyphens
    stories: np.ndarray  # uint64, with a bit for each story that uses it
    but_last: np.ndarray  # the same for the phrase without its last word, if that is one
    weight: np.ndarray  # the sum of its key terms', where the storyline's heaviest has 1
    heaviest: np.ndarray  # of those
    has_name: np.ndarray
    is_name: np.ndarray  # its last word is capitalised
    is_affair: np.ndarray  # its last word is one such as "scandal"
    has_affair: np.ndarray  # any of its words is
    needs_more: np.ndarray  # its last word is one such as "Iranian"
    begins: np.ndarray  # the share of its uses in which no more of it comes before,
    ends: np.ndarray  # in which none comes after,
    as_noun: np.ndarray  # in which it ends a phrase that has a determiner,
    as_verb: np.ndarray  # in which it follows a word such as "to",
    in_title: np.ndarray  # and that are in titles


class Uses(NamedTuple):
    """Each place where a phrase stands."""

    phrase: np.ndarray
    first: np.ndarray
    last: np.ndarray


def openings(corpus: Corpus, rows: np.ndarray) -> Openings:
    """Where capitals tell nothing, as in a title or at the start of a sentence, a word gets the store's usual case."""
    lengths = np.minimum(np.diff(corpus.starts)[rows], OPENING)
    places, stories = spans(corpus.starts[rows], lengths), group_of(lengths)
    tokens, in_title = corpus.tokens[places], places < corpus.title_ends[rows][stories]
    is_cased = ~in_title & (corpus.tokens[places - 1] >= MARKS) & (corpus.form_shapes[tokens] != Shape.ALL_CAPITALS)
    uses = np.zeros((len(corpus.form_terms), 2), np.int32)  # first whether each form is met, and then its word
    uses[tokens, is_cased.astype(int)] = 1
    forms, cased = np.nonzero(uses)
    terms, texts = corpus.form_terms[forms], corpus.forms[forms]
    doubtful = np.flatnonzero((terms >= 0) & (cased == 0))
    for at, usual in zip(doubtful.tolist(), corpus.words[terms[doubtful]]):
        texts[at] = _in_case_of(texts[at], usual)
    term_of = {"": -1} | dict(zip(texts, terms.tolist()))
    place_of = {text: place for place, text in enumerate(term_of)}
    uses[forms, cased] = [place_of[text] for text in texts]
    ends = offsets(lengths)[1:]
    words = np.insert(uses[tokens, is_cased.astype(int)], ends, 0)
    in_title, is_cased = np.insert(in_title, ends, False), np.insert(is_cased, ends, False)
    return Openings(
        list(term_of), place_of, np.array(list(term_of.values())), words, group_of(lengths + 1), in_title, is_cased
    )


def _in_case_of(text: str, usual: str) -> str:
    if usual.lower() == text.lower():
        return usual
    return text.lower() if usual.islower() else text.capitalize() if usual.istitle() else text


def find_phrases(text: Openings, storyline: np.ndarray, keys: csr_array, cues: Wording) -> tuple[Phrases, Uses]:
    """Runs of key terms and words for affairs. `storyline` has each story's row of `keys`, and ascends."""

    def among(listed: Iterable[str]) -> np.ndarray:
        is_listed = np.zeros(len(text.texts), bool)
        is_listed[[text.places[word] for word in listed if word in text.places]] = True
        return is_listed[text.words]

    terms, owner, is_hyphen = text.terms[text.words], storyline[text.stories], among([HYPHEN])
    is_word, is_affair = terms >= 0, among([*cues.affairs, *map(str.capitalize, cues.affairs)])
    is_capital = is_word & np.array([word[:1].isupper() for word in text.texts])[text.words]
    weight, is_needless = np.zeros(len(terms)), among(cues.needless)
    weight[is_word] = keys[owner[is_word], terms[is_word]]
    is_key = ((weight > 0) | is_affair | _is_subject(text, owner, is_capital)) & ~is_needless
    is_link = is_hyphen | (among(cues.joiners) & _before(is_capital) & _after(is_capital))

    first, tokens = _runs(is_key & ~_before(is_hyphen), is_key | is_link, is_key & ~_after(is_hyphen))
    last = first + tokens - 1
    places = (first[:, None] + np.arange(LONGEST)).clip(max=len(terms) - 1)
    is_inside = np.arange(LONGEST) < tokens[:, None]
    spelling = _distinct_rows(owner[first], text.words[places] * is_inside)
    phrase = _distinct_rows(owner[first], numbered(map(str.lower, text.texts))[text.words[places]] * is_inside)
    use = best_of_each(phrase, np.bincount(spelling, 1 + CASED * text.is_cased[last])[spelling])
    stories = np.zeros(len(use), np.uint64)
    np.bitwise_or.at(stories, phrase, np.uint64(1) << rank_in_group(storyline)[text.stories[first]].astype(np.uint64))
    shorter = positions(first[use] * LONGEST + tokens[use] - 2, first * LONGEST + tokens - 1)
    shorter[tokens[use] == 1] = -1

    def share(is_so: np.ndarray) -> np.ndarray:
        return np.bincount(phrase, is_so, len(use)) / np.bincount(phrase, minlength=len(use))

    def inside(values: np.ndarray) -> np.ndarray:
        """Phrases x their tokens."""
        return values[places[use]] * is_inside[use]

    # A name goes on only in another name, and any other word in any word.
    is_more = is_capital & ~is_needless
    has_more_before = np.where(is_capital, _before(is_more), _before(is_word))
    has_more_after = np.where(is_capital, _after(is_more | is_link), _after(is_word))
    run_start = np.maximum.accumulate(np.where(is_word | is_hyphen, 0, np.arange(len(terms))))
    is_noun = among(cues.determiners)[run_start] & ~_after(is_word)
    phrases = Phrases(
        storyline=owner[first[use]],
        start=first[use],
        tokens=tokens[use],
        words=inside(~is_hyphen).sum(axis=1),
        stories=stories,
        but_last=stories[phrase[np.where(shorter < 0, use, shorter)]],
        weight=inside(weight).sum(axis=1),
        heaviest=inside(weight).max(axis=1),
        has_name=inside(is_capital).max(axis=1),
        is_name=is_capital[last[use]],
        is_affair=is_affair[last[use]],
        has_affair=inside(is_affair).max(axis=1),
        needs_more=among(cues.not_alone)[last[use]],
        begins=share(~has_more_before[first]),
        ends=share(~has_more_after[last]),
        as_noun=share(is_noun[last]),
        as_verb=share(_before(among(cues.before_verbs))[first]),
        in_title=share(text.in_title[first]),
    )
    return phrases, Uses(phrase, first, last)


def written(text: Openings, phrases: Phrases, phrase: int) -> str:
    words = text.words[phrases.start[phrase] :][: phrases.tokens[phrase]]
    return " ".join(text.texts[word] for word in words).replace(f" {HYPHEN} ", HYPHEN)


def _runs(may_begin: np.ndarray, may_hold: np.ndarray, may_end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first token and the length of every run that is allowed."""
    going, firsts = np.flatnonzero(may_begin), []
    for more in range(LONGEST):
        going = going[may_hold[going + more]]
        firsts.append(going[may_end[going + more]])
    return np.concatenate(firsts), 1 + group_of(list(map(len, firsts)))


def _is_subject(text: Openings, owner: np.ndarray, is_capital: np.ndarray) -> np.ndarray:
    """For each token, whether it is a name that its storyline has about once a story, though it may be no key term."""
    names = np.flatnonzero(is_capital)
    name, is_subject = _distinct_rows(owner[names], text.words[names, None]), np.zeros(len(owner), bool)
    is_subject[names] = 2 * np.bincount(name)[name] > np.bincount(owner[run_starts(text.stories)])[owner[names]]
    return is_subject


def _distinct_rows(owner: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Numbers that are equal where both the owners and the rows are, from 0 as they first come."""
    key = owner.astype(np.uint64)
    for column in table.T:
        key = key * MIXER + column.astype(np.uint64)
    _, firsts, kind = np.unique(key, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[kind]


def _before(values: np.ndarray) -> np.ndarray:
    return np.roll(values, 1)


def _after(values: np.ndarray) -> np.ndarray:
    return np.roll(values, -1)
