"""What the tokeniser knows about a language: Snowball's stemmer, if it has one, and its file in `lexicons/`, if any.

A lexicon may give:

    function_words  what never becomes a term
    abbreviations   words whose full stop does not end a sentence
    acronyms        function words that are terms in capitals, even among other capitals
    endings         what to cut from words, for a language that Snowball lacks
    unaccent        "words" or "stems": when to drop accents, where writers often do
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

import pycld2
import Stemmer

from storygraph.errors import UsageError
from storygraph.model.fitted import cues

_CODES = {
    name.lower(): code
    for name, code in pycld2.LANGUAGES
    if name in pycld2.DETECTED_LANGUAGES and name not in ("ChineseT", "NORWEGIAN_N") and not name.startswith("X_")
} | {"hebrew": "he", "javanese": "jv", "none": "none"}
_OTHER_LABELS = {  # older and library codes, and what exports in a language call it
    "arabic": "العربية",
    "chinese": "chi 中文",
    "czech": "cze",
    "dutch": "dut nederlands",
    "french": "fre français",
    "german": "ger deutsch",
    "greek": "gre",
    "hebrew": "iw",
    "italian": "italiano",
    "javanese": "jw",
    "kurdish": "ckb",
    "malay": "malaysian",
    "norwegian": "nb nn",
    "persian": "per farsi",
    "portuguese": "português",
    "romanian": "rum",
    "russian": "русский",
    "spanish": "español",
    "tagalog": "fil",
}
_NAMES = {code: name for name, code in _CODES.items()}
_NAMES |= {label: name for name, labels in _OTHER_LABELS.items() for label in labels.split()}
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
SHORTEST_STEM = 2  # letters that cutting an ending must leave


@dataclass(frozen=True)
class Language:
    name: str
    code: str
    function_words: frozenset[str]
    abbreviations: tuple[str, ...]
    acronyms: frozenset[str]
    endings: tuple[str, ...]
    unaccent: str | None

    def stem(self, words: list[str]) -> list[str]:
        """The stems of lower-case words."""
        if self.unaccent == "words":
            words = unaccented(words)
        if self.name in Stemmer.algorithms():
            words = Stemmer.Stemmer(self.name, 0).stemWords(words)
        elif self.endings:
            ending = re.compile(rf"(?<=\w{{{SHORTEST_STEM}}})(?:{'|'.join(self.endings)})$")
            words = [ending.sub("", word) for word in words]
        return unaccented(words) if self.unaccent == "stems" else words


@cache
def language(name: str) -> Language:
    """By English name or code. "none" keeps every word as it is."""
    if not (known := language_name(name)):
        from difflib import get_close_matches

        nearest = " or ".join(get_close_matches(name.lower(), _CODES, 2))
        raise UsageError(
            f"{name!r} is not a known language. Give an English name or a code, such as {nearest or 'german or de'}, "
            "or use --language none to keep every word as it is."
        )
    lexicon = cues("storygraph.text", known, "lexicons")
    return Language(
        name=known,
        code=_CODES[known],
        function_words=frozenset(lexicon.get("function_words", "").split()),
        abbreviations=tuple(lexicon.get("abbreviations", "").split()),
        acronyms=frozenset(lexicon.get("acronyms", "").split()),
        endings=tuple(lexicon.get("endings", "").split()),
        unaccent=lexicon.get("unaccent"),
    )


@cache
def language_name(label: str) -> str | None:
    """The name that "de", "de-AT", "deu" or "German" stands for, or None."""
    label = label.strip().lower()
    if label in _CODES:
        return label
    code = re.split(r"[-_,; ]", label)[0]
    if len(code) == 3 and code.isascii() and code.isalpha() and code not in _NAMES:
        from icu4py.locale import Locale

        code = Locale(code).language  # ISO 639's three letters to its two
    return code if code in _CODES else _NAMES.get(code)


def unaccented(words: list[str]) -> list[str]:
    """Outlets print both "Peña" and "Pena"."""
    if "".join(words).isascii():
        return words
    return [word if word.isascii() else unicodedata.normalize("NFD", word).translate(_ACCENTS) for word in words]
