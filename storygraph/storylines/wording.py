"""What a language's cue words say about affairs. A language without cues has none of each."""

from functools import cache
from typing import NamedTuple

import numpy as np

from storygraph.model.fitted import cues
from storygraph.text.languages import language
from storygraph.text.tokens import term_keys


class Wording(NamedTuple):
    """See cues/english.toml."""

    determiners: frozenset[str]
    joiners: frozenset[str]
    affairs: frozenset[str]
    needless: frozenset[str]  # capitalised, but no help in a storyline's name: "President", "Inc", "Monday"


@cache
def wording(name: str) -> Wording:
    own, of_names = cues(__package__, name), cues("storygraph.names", name)
    needless = " ".join(of_names.get(kind, "") for kind in ("titles", "company", "never", "months")).split()
    return Wording(*(frozenset(own.get(kind, ())) for kind in Wording._fields[:-1]), frozenset(needless))


@cache
def affair_keys(name: str) -> np.ndarray:
    """The term keys of a language's words for affairs."""
    words = sorted(wording(name).affairs)
    return term_keys(words, language(name)) if words else np.empty(0, np.uint64)
