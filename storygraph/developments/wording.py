"""What a person's words ask for: each word or phrase, with the other ways that a report might put it."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from storygraph.developments.kinds import HEDGES, form_cues
from storygraph.model.arrays import hashes
from storygraph.model.corpus import Spellings
from storygraph.model.fitted import cues
from storygraph.text.dates import is_calendar_word
from storygraph.text.languages import Language
from storygraph.text.tokens import NO_TERM, Tokeniser, term_keys

Phrase = tuple[int, ...]  # the `word_keys` of one word, or of several in a row
LONGEST_PHRASE = 2


class Sense(NamedTuple):
    phrases: list[Phrase]  # as typed, and then its synonyms
    terms: list[int]  # the term keys of what was typed
    is_action: bool  # it says what happened, and not to whom
    is_decisive: bool  # an action that makes the headline whenever it happens
    may_be_name: bool
    is_capitalised: bool  # as typed, where that tells a name from another word


class Thesaurus(NamedTuple):
    synonyms: dict[Phrase, set[Phrase]]
    actions: set[Phrase]
    decisive: set[Phrase]


def senses(words: str, language: Language) -> list[Sense]:
    """In the order typed. Function words are left out, unless they are part of a phrase such as "step down"."""
    if not (forms := [form for form in Tokeniser(language).split(words) if form != "-"]):
        return []
    terms, known = term_keys(forms, language), _thesaurus(language)
    keys, found, at = tuple(word_keys(np.array(forms), terms).tolist()), {}, 0
    is_hedged = np.append(False, np.isin(form_cues(forms, language.name), HEDGES))  # "may resign" has not happened
    has_lower_case = any(form.islower() and term != NO_TERM for form, term in zip(forms, terms))
    while at < len(keys):
        longest = keys[at : at + LONGEST_PHRASE]
        phrase = longest if longest in known.synonyms else keys[at : at + 1]
        if len(phrase) > 1 or terms[at] != NO_TERM:
            found[phrase] = Sense(
                phrases=[phrase, *sorted(known.synonyms.get(phrase, set()) - {phrase})],
                terms=[key for key in terms[at : at + len(phrase)].tolist() if key != NO_TERM],
                is_action=phrase in known.actions and not is_hedged[at],
                is_decisive=phrase in known.decisive and not is_hedged[at],
                may_be_name=phrase not in known.actions and not is_calendar_word(forms[at].title(), language.name),
                is_capitalised=at > 0 and has_lower_case and forms[at][0].isupper(),
            )
        at += len(phrase)
    return list(found.values())


def word_keys(forms: Spellings, terms: np.ndarray) -> np.ndarray:
    """Each form's term key or, if it has none, a hash of the form itself."""
    keys, plain = terms.copy(), np.flatnonzero(terms == NO_TERM)
    keys[plain] = hashes(f" {form.lower()}" for form in forms[plain])
    return keys


@cache
def _thesaurus(language: Language) -> Thesaurus:
    if not (sections := cues(__package__, language.name, "synonyms")):
        return Thesaurus({}, set(), set())
    forms = sorted({form for lines in sections.values() for line in lines for form in line.replace(",", "").split()})
    key_of = dict(zip(forms, word_keys(np.array(forms), term_keys(forms, language)).tolist()))

    def lines_of(section: str) -> list[set[Phrase]]:
        lines = sections.get(section, [])
        return [{tuple(key_of[form] for form in entry.split()) for entry in line.split(", ")} for line in lines]

    synonyms: dict[Phrase, set[Phrase]] = defaultdict(set)
    for line in (*lines_of("actions"), *lines_of("things"), *lines_of("places")):
        for phrase in line:
            synonyms[phrase] |= line
    decisive = set().union(*lines_of("decisive"))
    return Thesaurus(dict(synonyms), decisive.union(*lines_of("actions")), decisive)
