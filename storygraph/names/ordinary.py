"""How often a capitalised word is an ordinary word of its language, judged by all the stories of a window."""

from collections import Counter

import numpy as np

from storygraph.model.corpus import Corpus, Shape
from storygraph.model.fitted import cues

AFTER_DETERMINER = 4  # where all nouns have capitals, a use after a determiner counts as so many in lower case


def count_uses(corpus: Corpus, forms: np.ndarray, spellings: list[str], language: str) -> tuple[np.ndarray, np.ndarray]:
    """How often the window has each of these forms, and how often it has the same word as an ordinary one."""
    uses = np.bincount(corpus.tokens, minlength=len(corpus.form_terms))
    is_lower = corpus.form_shapes == Shape.LOWER_CASE
    # Only the forms of the same terms are read, and those without a term.
    lower = np.flatnonzero(is_lower & np.isin(corpus.form_terms, np.append(corpus.form_terms[forms], -1)))
    counts = Counter[str]()
    for spelling, count in zip(corpus.forms[lower], uses[lower].tolist()):  # several languages may have one spelling
        counts[spelling] += count
    as_word = np.array([counts.get(spelling.lower(), 0) for spelling in spellings], np.int64)
    if "determiners" in cues(__package__, language):
        endings = _listed(language, "noun_endings")
        has_ending = np.array([spelling.endswith(endings) for spelling in spellings], bool)
        as_noun = AFTER_DETERMINER * np.where(has_ending, uses[forms], _after_determiners(corpus, language)[forms])
        as_word += as_noun * (corpus.form_shapes[forms] != Shape.ALL_CAPITALS)
    return uses[forms], as_word * ~is_lower[forms]  # "eBay" is not to be counted against itself


def _after_determiners(corpus: Corpus, language: str) -> np.ndarray:
    """How often each form follows a determiner, perhaps with an adjective between them."""
    determiners, has_term = _listed(language, "determiners"), corpus.form_terms >= 0
    is_determiner = ~has_term
    is_determiner[~has_term] = [form.lower() in determiners for form in corpus.forms[np.flatnonzero(~has_term)]]
    places = np.flatnonzero(is_determiner[corpus.tokens[:-2]]) + 1
    is_adjective = has_term & (corpus.form_shapes == Shape.LOWER_CASE)
    return np.bincount(corpus.tokens[places + is_adjective[corpus.tokens[places]]], minlength=len(has_term))


def _listed(language: str, name: str) -> tuple[str, ...]:
    return tuple(cues(__package__, language).get(name, "").split())
