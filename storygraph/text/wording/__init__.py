"""How each language words its dates and opens its sentences: one TOML file each, named as `Language.name`."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Wording:
    """Words are matched as written or with a capital. A language without a file has none of them."""

    months: list[list[str]] = field(default_factory=list)  # the spellings of each, from January
    weekdays: list[list[str]] = field(default_factory=list)  # from Monday
    relative: dict[str, int] = field(default_factory=dict)  # "yesterday" is -1
    ordinals: list[str] = field(default_factory=list)  # what may follow the number of a day: "19th"
    joiners: list[str] = field(default_factory=list)  # what may stand between day, month and year: "19th of March"
    ahead: list[str] = field(default_factory=list)  # the sentence speaks of what is still to come
    background: list[str] = field(default_factory=list)  # a day that follows one of these is not the day of the news
    abbreviations: list[str] = field(default_factory=list)  # a stop after one of these ends no sentence
    openers: list[str] = field(default_factory=list)  # with their capital, these can only start a sentence
    past: str = ""  # a pattern that finds a verb in a past tense
    leaning: list[str] = field(default_factory=list)  # a sentence that opens with one leans on the one before
    personal: list[str] = field(default_factory=list)  # the writer's own voice
    captions: list[str] = field(default_factory=list)  # the sentence describes a picture


@cache
def wording(language: str) -> Wording:
    files = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
    return Wording(**tomllib.loads(files[language].read_text("utf-8"))) if language in files else Wording()


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, as written or with a capital, the longest first. No words match nothing."""
    spellings = {spelling for word in words for spelling in (word, word[:1].upper() + word[1:])}
    return "(?:{})".format("|".join(map(re.escape, sorted(spellings, key=lambda word: (-len(word), word)))) or "(?!)")
