"""What a person's words ask for: each word or phrase, with the other ways that a report might put it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import hashes
from storygraph.model.corpus import MARKS
from storygraph.model.fitted import cues
from storygraph.model.story import Story
from storygraph.text.languages import Language
from storygraph.text.tokens import NO_TERM, Tokeniser, term_keys

Phrase = tuple[int, ...]  # the `word_keys` of one word, or of several in a row
LONGEST_PHRASE = 2


class Sense(NamedTuple):
    typed: Phrase
    synonyms: list[Phrase]
    is_action: bool  # it says what happened, and not to whom
    is_name: bool


def senses(words: str, language: Language) -> list[Sense]:
    """In the order typed. Function words are left out, unless they are part of a phrase such as "step down"."""
    tokenise = Tokeniser(language)
    tokens = tokenise([Story(text=words)])[1]
    spellings = tokenise.forms_from(0)
    forms = [spellings[token] for token in tokens.tolist() if token >= MARKS and spellings[token] != "-"]
    if not forms:
        return []
    terms, (synonyms, actions) = term_keys(forms, language), _thesaurus(language)
    keys, found, at = tuple(word_keys(forms, terms).tolist()), {}, 0
    while at < len(keys):
        phrase = keys[at : at + LONGEST_PHRASE] if keys[at : at + LONGEST_PHRASE] in synonyms else keys[at : at + 1]
        if len(phrase) > 1 or terms[at] != NO_TERM:
            others = sorted(synonyms.get(phrase, set()) - {phrase})
            found[phrase] = Sense(phrase, others, phrase in actions, forms[at][0].isupper())
        at += len(phrase)
    return list(found.values())


def word_keys(forms: Sequence[str], terms: np.ndarray) -> np.ndarray:
    """Each form's term key or, if it has none, a hash of the form itself."""
    keys, plain = terms.copy(), np.flatnonzero(terms == NO_TERM)
    keys[plain] = hashes(f" {forms[at].lower()}" for at in plain.tolist())
    return keys


@cache
def _thesaurus(language: Language) -> tuple[dict[Phrase, set[Phrase]], set[Phrase]]:
    """Each phrase's synonyms, and the phrases that are actions."""
    sections = cues(__package__, language.name, "synonyms")
    forms = sorted({form for lines in sections.values() for line in lines for form in line.replace(",", "").split()})
    key_of = dict(zip(forms, word_keys(forms, term_keys(forms, language)).tolist())) if forms else {}
    synonyms, actions = defaultdict(set), set()
    for section, lines in sections.items():
        for line in lines:
            phrases = {tuple(map(key_of.__getitem__, entry.split())) for entry in line.split(", ")}
            for phrase in phrases:
                synonyms[phrase] |= phrases
            actions |= phrases if section == "actions" else set()
    return dict(synonyms), actions
