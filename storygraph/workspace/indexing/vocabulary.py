"""The store's forms and terms. Their numbers are given out once, and outlast the stories that use them."""

from collections.abc import Sequence

import numpy as np

from storygraph.model.arrays import run_starts
from storygraph.model.corpus import MARKS, Shape
from storygraph.model.sets import unique
from storygraph.store.layout import words
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import Language
from storygraph.text.tokens import NO_TERM, shapes, term_keys
from storygraph.workspace.indexing.numbering import numbered


def number_forms(snapshot: Snapshot, spellings: Sequence[str], language: Language) -> np.ndarray:
    """The permanent number of each of a tokeniser's forms, which begin with the marks. New ones are added."""
    spellings = spellings[MARKS:]
    keys = words.form_keys(spellings, language.name)
    forms = snapshot[words.FORMS_BY_KEY].lookup(keys)
    new = np.flatnonzero(forms < 0)
    forms[new] = snapshot.claim("form", len(new))
    _add_forms(snapshot, forms[new], keys[new], [spellings[at] for at in new.tolist()], language)
    unused = np.flatnonzero(snapshot[words.FORM_USES][forms] == 0)
    snapshot[words.FORM_TEXT].put(forms[unused], [spellings[at] for at in unused.tolist()])
    return np.append(np.arange(MARKS, dtype=np.int32), forms)


def count_uses(snapshot: Snapshot, tokens: np.ndarray, change: int) -> None:
    """Count these tokens in (1) or out (-1). A spelling that no story uses any more is erased."""
    snapshot.notes["tokens"] = snapshot.notes.get("tokens", 0) + change * len(tokens)
    uses = np.bincount(tokens)
    forms = MARKS + np.flatnonzero(uses[MARKS:])
    snapshot[words.FORM_USES][forms] += change * uses[forms]
    terms = snapshot[words.FORM_TERM][forms]
    terms = unique(terms[terms >= 0])
    if change > 0:  # only a form that has gained can overtake the one on show
        rivals = snapshot[words.TERM_FORM][terms]
    else:
        snapshot[words.FORM_TEXT].erase(forms[snapshot[words.FORM_USES][forms] == 0])
        _, rivals = snapshot[words.FORMS_BY_TERM].find(terms)
    _show_commonest(snapshot, np.append(forms, rivals))


def _add_forms(
    snapshot: Snapshot, forms: np.ndarray, keys: np.ndarray, spellings: list[str], language: Language
) -> None:
    stems = term_keys(spellings, language)
    has_term = stems != NO_TERM
    terms, new = numbered(snapshot, words.TERMS_BY_KEY, "term", stems[has_term])
    snapshot[words.TERM_KEY][terms[new]] = stems[has_term][new]
    snapshot[words.FORMS_BY_KEY].add(keys, forms)
    snapshot[words.FORMS_BY_TERM].add(terms, forms[has_term])
    snapshot[words.FORM_KEY][forms] = keys
    snapshot[words.FORM_SHAPE][forms] = shapes(spellings)
    snapshot[words.FORM_TERM][forms[has_term]] = terms


def _show_commonest(snapshot: Snapshot, forms: np.ndarray) -> None:
    terms = snapshot[words.FORM_TERM][forms]
    forms, terms = forms[terms >= 0], terms[terms >= 0]
    shape = snapshot[words.FORM_SHAPE][forms]
    # Headlines capitalise ordinary words, so a lower-case spelling wins unless it is much rarer.
    worth = np.select([shape == Shape.LOWER_CASE, shape == Shape.CAPITALISED], [4, 2], 1)
    votes = snapshot[words.FORM_USES][forms] * worth
    order = np.lexsort((snapshot[words.FORM_KEY][forms], -votes, terms))
    best = order[run_starts(terms[order])]
    snapshot[words.TERM_FORM][terms[best]] = np.where(votes[best] > 0, forms[best], -1)
