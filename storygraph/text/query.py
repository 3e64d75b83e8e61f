"""Reading a query: words, "exact phrases", OR between two of those, and -word or -"phrase" to leave stories out."""

import re
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from storygraph.model.sets import unique
from storygraph.text.languages import Language
from storygraph.text.tokens import MARK_FORMS, NEIGHBOURS, NO_TERM, PUNCTUATION, Tokeniser, closed_up, term_keys

_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」", '"'))
_ITEM = re.compile(r'(-(?=[^\W\d]|"))?(?:"([^"]*)"|"?([^\s"]+))')
SHOUTED = 3  # words in capitals, from which a query is taken for a headline


@dataclass(frozen=True)
class Wanted:
    """A word in any of its forms, or if `is_exact` some words as they are spelt, in a row."""

    forms: tuple[str, ...]
    keys: tuple[int, ...]  # their term keys
    is_exact: bool
    is_guessed: bool = False  # it was not typed, but might be meant

    @property
    def is_function(self) -> bool:
        """Whether it has function words only."""
        return all(key == NO_TERM for key in self.keys)

    def __str__(self) -> str:
        return f'"{closed_up(" ".join(self.forms))}"' if self.is_exact else self.forms[0]


@dataclass
class Query:
    clauses: list[list[Wanted]] = field(default_factory=list)  # a story must have one of each
    unwanted: list[Wanted] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # function words
    as_phrase: Wanted | None = None  # several plain words, as if they were quoted

    @property
    def all(self) -> list[Wanted]:
        return [*chain(*self.clauses), *self.unwanted]


def parse(text: str, language: Language) -> Query:
    """
    >>> from storygraph.text.languages import language
    >>> query = parse('the "sea wall" flood OR storm -insurance', language("english"))
    >>> [list(map(str, clause)) for clause in query.clauses], list(map(str, query.unwanted)), query.ignored
    ([['"sea wall"'], ['flood', 'storm']], ['insurance'], ['the'])
    """
    query, reader, groups = Query(), _Reader(language), _groups(text)
    plain: list[list[Wanted]] = []  # each run of words that no operator touches
    for is_plain, run in groupby(groups, lambda group: group.is_plain):
        if is_plain:
            plain.append(reader.words(" ".join(group.choices[0][0] for group in run)))
            continue
        for is_unwanted, choices in run:
            found = [wanted for words, is_quoted in choices for wanted in reader.whole(words, is_quoted)]
            if is_unwanted:
                query.unwanted += found
            elif found:
                query.clauses.append(found)
    _add_words(query, plain, reader)
    if len(query.clauses) > 1 and all(group.is_plain for group in groups):
        forms, keys = zip(*((word.forms[0], word.keys[0]) for word in plain[0]))
        query.as_phrase = Wanted(forms, keys, True)
    return query


def query_keys(text: str, language: Language) -> np.ndarray:
    """The keys of a text's distinct terms, with no regard for operators."""
    keys = np.array([word.keys[0] for word in _Reader(language).words(text)], np.uint64)
    return unique(keys[keys != NO_TERM])


class _Group(NamedTuple):
    is_unwanted: bool
    choices: list[tuple[str, bool]]  # the texts that OR joins, with whether each is quoted

    @property
    def is_plain(self) -> bool:
        return not self.is_unwanted and len(self.choices) == 1 and not self.choices[0][1]


def _groups(text: str) -> list[_Group]:
    items, groups, joins = _ITEM.findall(text.translate(_QUOTES)), list[_Group](), False
    for at, (minus, quoted, word) in enumerate(items):
        if word == "OR" and not minus and groups and at + 1 < len(items):
            joins = True
        elif word != "AND" or minus:
            if not joins or minus or groups[-1].is_unwanted:
                groups.append(_Group(bool(minus), []))
            groups[-1].choices.append((quoted or word, bool(quoted)))
            joins = False
    return groups


def _add_words(query: Query, plain: list[list[Wanted]], reader: "_Reader") -> None:
    """Function words are looked for if there is nothing else, or if they make a name, like "Me Too"."""
    telling = [word for word in chain(*plain) if not word.is_function]
    is_alone, has_lower_case = not (query.clauses or telling), any(word.forms[0].islower() for word in telling)
    query.clauses += [[word] for word in {word.keys: word for word in telling}.values()]
    for words in plain:
        for is_function, run in groupby(words, lambda word: word.is_function):
            forms = [word.forms[0] for word in run]
            if is_function and (is_alone or (has_lower_case and len(forms) > 1 and all(map(str.istitle, forms)))):
                query.clauses.append(reader.whole(" ".join(forms), is_quoted=False))
            elif is_function:
                query.ignored += filter(str.isalpha, forms)


class _Reader:
    def __init__(self, language: Language) -> None:
        self._tokeniser, self._language = Tokeniser(language), language

    def words(self, text: str) -> list[Wanted]:
        """People type "us" for "US", so an acronym that the language lists needs no capitals."""
        # Unless a headline in capitals was pasted in, words are set apart, so that "WHO COVID" keeps its acronym.
        is_headline = sum(map(str.isupper, text.split())) >= SHOUTED
        forms = self._forms(text if is_headline else (" ," * NEIGHBOURS + " ").join(text.split()))
        forms = [form.upper() if form.upper() in self._language.acronyms else form for form in forms]
        forms = [form for form in forms if form not in MARK_FORMS]
        return [Wanted((form,), (key,), False) for form, key in zip(forms, term_keys(forms, self._language).tolist())]

    def whole(self, text: str, is_quoted: bool) -> list[Wanted]:
        """The ways to match a text as one thing."""
        if not is_quoted and len(words := self.words(text)) == 1:
            if not words[0].is_function:
                return words
            if not (acronym := self._exactly([text.upper()])).is_function:  # "who", alone, is "WHO"
                return [replace(acronym, is_exact=False, is_guessed=True)]
        if not (forms := self._forms(text.strip(".?! "))):
            return []
        phrase = self._exactly(forms)
        if len(forms) > 1 and phrase.is_function:  # "Me Too" is also written "#MeToo"
            return [phrase, replace(self._exactly(["".join(forms)]), is_guessed=True)]
        return [phrase]

    def _forms(self, text: str) -> list[str]:
        return [form for form in self._tokeniser.split(text) if form not in PUNCTUATION]

    def _exactly(self, forms: list[str]) -> Wanted:
        return Wanted(tuple(forms), tuple(term_keys(forms, self._language).tolist()), True)
