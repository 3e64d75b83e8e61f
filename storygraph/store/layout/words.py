"""The vocabulary, and each story's words. A form is a word as written ("Earthquakes"), and a term is its stem."""

from collections.abc import Iterable

import numpy as np

from storygraph.model.arrays import hashes
from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists, Texts

FORM_TEXT = Texts("form.text", rows=512)  # erased once no story uses it
FORM_TERM = Column("form.term", "<i4", -1)
FORM_SHAPE = Column("form.shape", "u1")  # a Shape
FORM_USES = Column("form.uses", "<i4")
FORM_KEY = Column("form.key", "<u8")  # see `form_keys`
FORMS_BY_KEY = Index("forms.by_key")
FORMS_BY_TERM = Index("forms.by_term")

TERM_KEY = Column("term.key", "<u8")  # the hash of the stem
TERM_FORM = Column("term.form", "<i4", -1)  # the form that it is shown as; -1 once no story uses it
TERM_STORIES = Column("term.stories", "<i4")  # the length of its postings
TERMS_BY_KEY = Index("terms.by_key")

MOST_COUNTED = 255  # uses of a term in a story that a posting tells apart

TOKENS = Lists("story.tokens", "<i4", rows=32)  # forms, as in `Corpus.tokens`
LENGTH = Column("story.length", "<i4")  # how many tokens
POSTINGS = Index("stories.by_term", [("story", "<i4"), ("count", "u1"), ("in_title", "?")])  # boilerplate included


def form_keys(spellings: Iterable[str], language: str) -> np.ndarray:
    """A spelling is another form in each language, because its term may differ."""
    return hashes([f"{language} {spelling}" for spelling in spellings])
