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
    before_verbs: frozenset[str]
    joiners: frozenset[str]
    affairs: frozenset[str]
    needless: frozenset[str]  # no help in a storyline's name: "President", "Inc", "Monday", "thousands"
    not_alone: frozenset[str]  # a name only with more words: "Court", "Iranian"


@cache
def wording(name: str) -> Wording:
    own, of_names = cues(__package__, name), cues("storygraph.names", name)

    def listed(*kinds: str) -> frozenset[str]:
        return frozenset(" ".join(of_names.get(kind, "") for kind in kinds).split())

    plain = (frozenset(own.get(kind, ())) for kind in ("determiners", "before_verbs", "joiners", "affairs"))
    determiners, before_verbs, joiners, affairs = plain
    needless, not_alone = listed("titles", "company", "never", "months"), listed("not_alone", "common", "ranks")
    vague = own.get("vague", ())
    needless = needless.union(vague, (word.title() for word in vague))
    return Wording(determiners, before_verbs, joiners, affairs, needless, not_alone)


@cache
def affair_keys(name: str) -> np.ndarray:
    """The term keys of a language's words for affairs."""
    words = sorted(wording(name).affairs)
    return term_keys(words, language(name)) if words else np.empty(0, np.uint64)
