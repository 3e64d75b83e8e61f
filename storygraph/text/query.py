"""Reading a query: words, "exact phrases", OR between two of those, and -word or -"phrase" to leave stories out."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from storygraph.text.languages import Language
from storygraph.text.tokens import NO_TERM, PUNCTUATION, Tokeniser, term_keys

_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」", '"'))
_ITEM = re.compile(r'(-(?=[^\W\d]|"))?(?:"([^"]*)"|"?([^\s"]+))')
SHOUTED = 3  # words: in a query of so many, all in capitals, the capitals mean nothing


@dataclass(frozen=True)
class Wanted:
    """A word in any of its forms, or if `is_exact` some words as they are spelt, in a row."""

    forms: tuple[str, ...]
    keys: tuple[int, ...]  # their term keys
    is_exact: bool
    is_guessed: bool = False  # it was not typed, but might be meant

    def __str__(self) -> str:
        return f'"{" ".join(self.forms)}"' if self.is_exact else self.forms[0]


@dataclass
class Query:
    clauses: list[list[Wanted]] = field(default_factory=list)  # a story must have one of each
    unwanted: list[Wanted] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # function words


def parse(text: str, language: Language) -> Query:
    """
    >>> from storygraph.text.languages import language
    >>> query = parse('the "sea wall" flood OR storm -insurance', language("english"))
    >>> [list(map(str, clause)) for clause in query.clauses], list(map(str, query.unwanted)), query.ignored
    ([['"sea wall"'], ['flood', 'storm']], ['insurance'], ['the'])
    """
    query, reader = Query(), _Reader(language, text.isupper() and len(text.split()) >= SHOUTED)
    loose: list[Wanted | None] = []  # the plain words, with None wherever something else stood between them
    for is_unwanted, choices in _groups(text):
        if len(choices) == 1 and not (is_unwanted or choices[0][1]):
            loose += reader.words(choices[0][0])
            continue
        loose.append(None)
        found = [wanted for words, is_quoted in choices for wanted in reader.whole(words, is_quoted)]
        if is_unwanted:
            query.unwanted += found
        elif found:
            query.clauses.append(found)
    _add_words(query, loose, reader)
    return query


def phrase_of(text: str, language: Language) -> Wanted | None:
    """The whole of a query that has no operators, as if it were quoted."""
    is_plain = all(not unwanted and len(choices) == 1 and not choices[0][1] for unwanted, choices in _groups(text))
    return next(iter(_Reader(language, False).whole(text, is_quoted=True)), None) if is_plain else None


def query_keys(text: str, language: Language) -> np.ndarray:
    """The keys of a text's distinct terms, with no regard for operators."""
    keys = np.array([word.keys[0] for word in _Reader(language, False).words(text)], np.uint64)
    return np.unique(keys[keys != NO_TERM])


def _groups(text: str) -> list[tuple[bool, list[tuple[str, bool]]]]:
    """Whether each group is unwanted, and the texts that OR joins in it, with whether each is quoted."""
    items = _ITEM.findall(text.translate(_QUOTES))
    groups: list[tuple[bool, list[tuple[str, bool]]]] = []
    joins = False
    for at, (minus, quoted, word) in enumerate(items):
        if word == "OR" and not minus and groups and at + 1 < len(items):
            joins = True
        elif word != "AND" or minus:
            if not joins or minus or groups[-1][0]:
                groups.append((bool(minus), []))
            groups[-1][1].append((quoted or word, bool(quoted)))
            joins = False
    return groups


def _add_words(query: Query, loose: list[Wanted | None], reader: "_Reader") -> None:
    """Function words are looked for if there is nothing else, or if they make a name, like "Me Too"."""
    words = [word for word in loose if word]
    is_alone = not query.clauses and all(word.keys == (NO_TERM,) for word in words)
    has_lower_case = any(word.keys != (NO_TERM,) and word.forms[0].islower() for word in words)
    for is_function, group in groupby(loose, lambda word: word and word.keys == (NO_TERM,)):
        run = [word for word in group if word]
        forms = [word.forms[0] for word in run]
        if not is_function:
            query.clauses += [[word] for word in run if [word] not in query.clauses]
        elif is_alone or (has_lower_case and len(run) > 1 and all(map(str.istitle, forms))):
            query.clauses.append(reader.whole(" ".join(forms), is_quoted=False))
        else:
            query.ignored += [form for form in forms if form.isalpha()]


class _Reader:
    def __init__(self, language: Language, is_shouted: bool) -> None:
        self._tokeniser, self._language, self._is_shouted = Tokeniser(language), language, is_shouted

    def words(self, text: str) -> list[Wanted]:
        """People type "us" for "US", so an acronym that the language lists needs no capitals."""
        forms = [form for form in self._forms(text) if form[-1].isalnum() or len(form) > 1]
        forms = [form.upper() if form.upper() in self._language.acronyms else form for form in forms]
        return [Wanted((form,), (key,), False) for form, key in zip(forms, term_keys(forms, self._language).tolist())]

    def whole(self, text: str, is_quoted: bool) -> list[Wanted]:
        """The ways to match a text as one thing."""
        if not is_quoted and len(words := self.words(text)) == 1:
            if words[0].keys != (NO_TERM,):
                return words
            if not self._is_shouted and (acronym := self._exactly([text.upper()])).keys != (NO_TERM,):
                return [replace(acronym, is_exact=False, is_guessed=text != text.upper())]  # "who", alone, is "WHO"
        if not (forms := self._forms(text.strip(".?! "))):
            return []
        phrase = self._exactly(forms)
        is_hashtag = len(forms) > 1 and not any(phrase.keys)  # "Me Too" is also written "#MeToo"
        return [phrase, replace(self._exactly(["".join(forms)]), is_guessed=True)] if is_hashtag else [phrase]

    def _forms(self, text: str) -> list[str]:
        forms = [form for form in self._tokeniser.split(text) if form not in PUNCTUATION]
        function_words = self._language.function_words
        return [form.lower() if self._is_shouted and form.lower() in function_words else form for form in forms]

    def _exactly(self, forms: list[str]) -> Wanted:
        return Wanted(tuple(forms), tuple(term_keys(forms, self._language).tolist()), True)
