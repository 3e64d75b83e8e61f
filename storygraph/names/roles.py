"""What each form can be in a name, from its capitals, its other uses in the window, and its language's cues.

Beside the lists of words in LISTED, a file in `cues/` may give:

    given         first names, with the familiar forms of each: "Robert/Bob/Rob"
    always        names that look like ordinary words: "WHO"
    ordinary      words that are ordinary even if a small store has them only in names: "Bank"
    aliases       short forms that need no votes: "UN=United_Nations"
    declined      true if names change their endings, so that they are told apart by their stems
    determiners   where every noun has a capital: words that come before common nouns and seldom before names
    noun_endings  and endings that only common nouns have
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache

import numpy as np

from storygraph.model.arrays import hashes
from storygraph.model.corpus import MARKS, Corpus, Shape
from storygraph.model.fitted import cues
from storygraph.model.pairs import pair_keys
from storygraph.names.ordinary import count_uses
from storygraph.text import languages

SPELT_OUT = 6  # bytes: the key of so short a word is made of its letters, so that initials can be compared with it
ORDINARY = 0.05  # a word is ordinary if it has this many uses in lower case for each with a capital


class Role(IntEnum):
    """Those from WORD on can be words of a name."""

    LOWER_CASE = 0  # any other word with a term
    NUMBER = auto()
    FUNCTION = auto()  # any other function word
    PUNCTUATION = auto()
    STOP = auto()  # ends a clause
    QUOTE = auto()
    BRACKET = auto()
    HYPHEN = auto()
    POSSESSIVE = auto()
    PARTICLE = auto()  # Ursula von der Leyen, John F. Kennedy, Marks & Spencer
    LINK = auto()  # Bank of England
    CONJUNCTION = auto()  # Securities and Exchange Commission
    ARTICLE = auto()
    COMPANY = auto()  # Inc
    NEVER = auto()  # Monday
    CREDIT_BEFORE = auto()
    BY = auto()
    CREDIT_AFTER = auto()
    TITLE = auto()  # President
    WORD = auto()
    RANK = auto()  # a title in General David Petraeus and Finance Minister, but not in General Motors
    MONTH = auto()  # a name only in Theresa May
    NOT_ALONE = auto()  # American
    COMMON = auto()  # Committee
    GENERATION = auto()  # Jr


LISTED = {
    "particles": Role.PARTICLE,
    "links": Role.LINK,
    "conjunctions": Role.CONJUNCTION,
    "articles": Role.ARTICLE,
    "company": Role.COMPANY,
    "never": Role.NEVER,
    "credit_before": Role.CREDIT_BEFORE,
    "by": Role.BY,
    "credit_after": Role.CREDIT_AFTER,
    "titles": Role.TITLE,
    "ranks": Role.RANK,
    "months": Role.MONTH,
    "not_alone": Role.NOT_ALONE,
    "common": Role.COMMON,
    "generations": Role.GENERATION,
}
_SIGNS = dict.fromkeys(",;)$%/", Role.PUNCTUATION) | dict.fromkeys(":–", Role.STOP) | dict.fromkeys("\"'", Role.QUOTE)
_SIGNS |= {"(": Role.BRACKET, "-": Role.HYPHEN, "&": Role.PARTICLE, "'s": Role.POSSESSIVE, "'S": Role.POSSESSIVE}


@dataclass
class Roles:
    """By form. All but `role` are filled in only for what can be a word of a name."""

    role: np.ndarray
    key: np.ndarray  # the same for a word however it is capitalised or accented
    given_key: np.ndarray  # for a first name, the key of its formal spelling; else 0
    is_ordinary: np.ndarray  # it is also a word of the language: "White"
    is_mostly_ordinary: np.ndarray  # and more often that than a name: "Committee"
    is_acronym: np.ndarray
    length: np.ndarray
    initial: np.ndarray  # its first letter, if that is ASCII


def find_roles(corpus: Corpus, used: np.ndarray, spotted: np.ndarray, language: str) -> Roles:
    """The roles of the forms used by stories in one language. The `spotted` ones are in names without a capital."""
    size, has_term = len(corpus.form_terms), corpus.form_terms >= 0
    dtypes = np.uint8, np.uint64, np.uint64, bool, bool, bool, np.int32, np.uint8
    roles = Roles(*(np.zeros(size, dtype) for dtype in dtypes))
    roles.is_acronym = corpus.form_shapes == Shape.ALL_CAPITALS
    has_capital = roles.is_acronym | (corpus.form_shapes == Shape.CAPITALISED)
    tests = [np.arange(size) < MARKS, ~has_term, has_capital, corpus.form_shapes == Shape.NUMBER]
    roles.role[:] = np.select(tests, [Role.STOP, Role.FUNCTION, Role.WORD, Role.NUMBER], Role.LOWER_CASE)

    used = used[(used >= MARKS) & (roles.role[used] != Role.NUMBER)]
    spellings, listed = corpus.forms[used], _listed(language)
    for form, spelling in zip(used.tolist(), spellings):
        if (role := listed.get(spelling)) is not None:
            roles.role[form] = role
        elif spelling[1:2].isupper() and spelling[0].islower():  # eBay
            roles.role[form] = Role.WORD
    is_word = (roles.role[used] >= Role.WORD) | np.isin(used, spotted)
    _describe_words(corpus, roles, used[is_word], [s for s, kept in zip(spellings, is_word.tolist()) if kept], language)
    return roles


def word_keys(spellings: Sequence[str]) -> np.ndarray:
    """The same for a word however it is capitalised, accented or punctuated."""
    lines = "\n".join(spellings).casefold().replace(".", "").replace("'", "")
    words = languages.unaccented(lines.split("\n")[: len(spellings)])
    letters = np.array([word.encode() for word in words], "S8")
    keys, long = spelt_keys(letters.view("<u8")), np.flatnonzero(np.strings.str_len(letters) > SPELT_OUT)
    keys[long] = hashes([words[at] for at in long.tolist()])
    return keys


def spelt_keys(letters: np.ndarray) -> np.ndarray:
    """The keys of short words, from their bytes as integers. Keys outlast removed stories, so they are not readable."""
    return pair_keys(letters, np.zeros_like(letters))


def _describe_words(corpus: Corpus, roles: Roles, forms: np.ndarray, spellings: list[str], language: str) -> None:
    own = cues(__package__, language)
    roles.key[forms] = keys = word_keys(spellings)
    roles.initial[forms] = np.array([ord(spelling[0].lower()[0]) for spelling in spellings], np.int64).clip(max=127)
    roles.length[forms] = list(map(len, spellings))
    as_name, as_word = count_uses(corpus, forms, spellings, language)
    as_word[np.isin(keys, word_keys(own.get("always", "").split()))] = 0
    roles.is_ordinary[forms], roles.is_mostly_ordinary[forms] = as_word > ORDINARY * as_name, as_word > as_name
    roles.is_ordinary[forms] |= np.isin(keys, word_keys(own.get("ordinary", "").split()))
    formal = _formal_names(language)
    roles.given_key[forms] = [formal.get(key, 0) for key in keys.tolist()]
    if own.get("declined"):
        stem, is_stemmed = languages.language(language).stem, ~roles.is_acronym[forms]
        # Twice, since once leaves "Ivanova" as "Ivanov", not "Ivan".
        stems = stem(stem([spelling.lower() for spelling in spellings]))
        roles.key[forms[is_stemmed]] = word_keys(stems)[is_stemmed]
    if "determiners" in own:  # a common noun beside a name is no part of it
        roles.role[forms[roles.is_mostly_ordinary[forms]]] = Role.LOWER_CASE


@cache
def _listed(language: str) -> dict[str, Role]:
    """The role of each spelling that has one of its own."""
    own, listed = cues(__package__, language), dict(_SIGNS)
    listed |= {f"{letter}.": Role.PARTICLE for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    listed |= dict.fromkeys(own.get("given", "").replace("/", " ").split(), Role.WORD)  # "Will" has no term
    for name, role in LISTED.items():
        for word in own.get(name, "").split():
            spellings = [word, f"{word}.", word.upper(), f"{'.'.join(word)}."] if word[0].isupper() else [word]
            spellings += [f"{word}s"] * (role == Role.NOT_ALONE)  # Americans
            spellings += [word.title()] * (role in (Role.LINK, Role.CONJUNCTION))  # in a headline
            listed |= dict.fromkeys(spellings, role)
    return listed


@cache
def _formal_names(language: str) -> dict[int, int]:
    groups = [word_keys(names.split("/")).tolist() for names in cues(__package__, language).get("given", "").split()]
    return {key: keys[0] for keys in groups for key in keys}
