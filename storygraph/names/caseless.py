"""Names in scripts without capitals: the places that Unicode's CLDR names, and words that keep company with titles.

Such a language's cues say `caseless = true`. They may list `titles`, which come before a name, `honorifics`, which
follow one, more `places`, and words that are `never` names.
"""

from functools import cache

import numpy as np

from storygraph.model.corpus import Corpus, Shape
from storygraph.model.fitted import cues
from storygraph.model.sets import union, unique
from storygraph.text import languages
from storygraph.text.tokens import Tokeniser, term_keys

TITLED, TITLED_SHARE = 2, 0.3  # a name stands beside a title so often, and in this share of its uses
PAIRED_SHARE = 0.6  # its other word stands beside it in this share of its uses


def spot_names(corpus: Corpus, tokens: np.ndarray, language: str) -> np.ndarray:
    """The places among these tokens that would have a capital in English."""
    is_person = _people(corpus, language)
    return union(np.flatnonzero(is_person[tokens]), _places(corpus, tokens, language))


def _people(corpus: Corpus, language: str) -> np.ndarray:
    """By form, as the whole window uses it."""
    own, tokens = cues(__package__, language), corpus.tokens
    listed = {
        name: _have_terms(corpus, own.get(name, "").split(), language) for name in ("titles", "honorifics", "never")
    }
    can_be = (corpus.form_terms >= 0) & (corpus.form_shapes != Shape.NUMBER) & ~np.any(list(listed.values()), axis=0)
    can_be &= ~_have_terms(corpus, [forms[0] for forms in _gazetteer(language) if len(forms) == 1], language)
    uses, is_person = np.bincount(tokens, minlength=len(can_be)), np.zeros(len(can_be), bool)
    for is_title, stream in ((listed["titles"], tokens), (listed["honorifics"], tokens[::-1])):
        titled = np.bincount(stream[1:][is_title[stream[:-1]]], minlength=len(uses))
        is_nearest = can_be & (titled >= TITLED) & (titled >= TITLED_SHARE * uses)
        at = np.flatnonzero(is_nearest[stream[:-1]] & can_be[stream[1:]])
        (nearest, other), together = np.unique([stream[at], stream[at + 1]], axis=1, return_counts=True)
        is_pair = (together >= TITLED) & (together >= PAIRED_SHARE * uses[nearest])
        is_person[nearest[is_pair]] = is_person[other[is_pair]] = True
        alone = np.flatnonzero(is_nearest)
        is_person[alone[[len(form) > 1 for form in corpus.forms[alone]]]] = True  # one character is only part of a name
    return is_person


def _places(corpus: Corpus, tokens: np.ndarray, language: str) -> np.ndarray:
    """By spelling, so that "Egyptian" is not "Egypt". Where particles cling to names, by term."""
    forms = unique(tokens)
    if is_declined := cues(__package__, language).get("declined"):
        known = np.append(corpus.term_keys, np.uint64(0))[corpus.form_terms[forms]].tolist()
    else:
        known = corpus.forms[forms]
    numbers: dict[object, int] = {}
    stream = np.array([numbers.setdefault(word, len(numbers)) for word in known])[forms.searchsorted(tokens)]
    order = np.argsort(stream, kind="stable")
    bounds, stream = stream[order].searchsorted(np.arange(len(numbers) + 1)), np.append(stream, -1)
    found = [np.empty(0, np.int64)]
    for place in _stemmed_gazetteer(language) if is_declined else _gazetteer(language):
        if all(word in numbers for word in place):
            starts = order[bounds[numbers[place[0]]] : bounds[numbers[place[0]] + 1]]
            for step, word in enumerate(place):
                starts = starts[stream[starts + step] == numbers[word]]
            found += [starts + step for step in range(len(place))]
    return np.concatenate(found)


@cache
def _gazetteer(language: str) -> list[list[str]]:
    """Countries, the cities that name time zones, and the `places` of the cues, each as its forms."""
    from babel import Locale

    tongue, own = languages.language(language), cues(__package__, language)
    names = set(own.get("places", "").split())  # "_" stands for a space
    for locale in map(Locale.parse, own.get("locales", tongue.code).split()):
        names |= {
            name for code, name in locale.territories.items() if code.isalpha() and code not in ("ZZ", "XA", "XB")
        }
        names |= {zone["city"] for key, zone in locale.time_zones.items() if "city" in zone and "Etc/" not in key}
    forms = Tokeniser(tongue).split(" ; ".join(sorted(names - set(own.get("never", "").split()))))
    return [place.split() for place in " ".join(forms).split(" ; ")]


@cache
def _stemmed_gazetteer(language: str) -> list[list[int]]:
    keys = (term_keys(forms, languages.language(language)).tolist() for forms in _gazetteer(language))
    return [some for some in keys if all(some)]


def _have_terms(corpus: Corpus, words: list[str], language: str) -> np.ndarray:
    """Which forms share a term with one of these words."""
    is_listed = np.isin(corpus.term_keys, term_keys(words, languages.language(language)))
    return np.append(is_listed, False)[corpus.form_terms]
