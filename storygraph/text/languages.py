"""What the tokeniser needs to know about a language: its stop words and its stemmer."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import Stemmer

from storygraph.errors import UsageError

# Published English lists drop words that make news ("fire", "bill", "system"), so this one has function words only.
ENGLISH_STOP_WORDS = """
a.m. p.m. about above according across after again against ago all almost along already also although always am among
an and another any anyone anything are aren around as at be became because become been before behind being below
between both but by can cannot could couldn did didn do does doesn doing don done down during each either else enough
etc even ever every few for from further get gets getting got had hadn has hasn have haven having he her here hers
herself him himself his how however if in including into is isn it its itself just least less let like ll made make
makes many maybe me might more most mr mrs ms much must my myself neither never no nor not nothing now of off often on
once only onto or other others our ours ourselves out over own per perhaps quite rather re really said same say saying
says several shall she should shouldn since so some someone something still such than that the their theirs them
themselves then there these they thing things this those though through thus to told too toward towards under until up
upon ve very via was wasn we well were weren what whatever when where whether which while who whom whose why will with
within without would wouldn yet you your yours yourself
"""


@dataclass(frozen=True)
class Language:
    name: str
    stop_words: frozenset[str]
    stem: Callable[[list[str]], list[str]]


@cache
def language(name: str) -> Language:
    """By English name or two-letter code. "none" keeps every word as it is."""
    name = name.lower()
    if name in ("english", "en"):
        stem = Stemmer.Stemmer("english", 0).stemWords
        return Language("english", frozenset(ENGLISH_STOP_WORDS.split()), lambda words: stem(_unaccented(words)))
    import stop_words

    name = stop_words.LANGUAGE_MAPPING.get(name, name)
    stemmed, listed = set(Stemmer.algorithms()) - {"porter", "dutch_porter"}, set(stop_words.AVAILABLE_LANGUAGES)
    known = sorted((stemmed | listed) - {"chinese", "japanese"})
    if name not in (*known, "none"):
        raise UsageError(
            f"There is no stemmer or stop list for {name!r}. Use --language none to keep words as they are "
            f"(they must have spaces between them), or one of: {', '.join(known)}."
        )
    stops = frozenset(word.lower() for word in stop_words.get_stop_words(name)) if name in listed else frozenset()
    return Language(name, stops, Stemmer.Stemmer(name, 0).stemWords if name in stemmed else list)


def _unaccented(words: list[str]) -> list[str]:
    """English outlets print both "Peña" and "Pena"."""
    accents = dict.fromkeys(range(0x300, 0x370))
    return [word if word.isascii() else unicodedata.normalize("NFD", word).translate(accents) for word in words]
