"""The words of dates in the major languages, from Unicode's locale data."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

_LOCALES = """ar ar_SY ar_DZ bg bn ca cs da de de_AT el es fi fr he hi hr hu id it ja ko ms nb nl pl pt ro ru sv sw
    tr uk vi zh"""
_TAKEN_FOR = {"bs": "hr", "sr": "hr", "sk": "cs"}  # what a short text's language is easily mistaken for
_ENGLISH_MONTHS = "january february march april may june july august september october november december"
_ENGLISH_FILLERS = """monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat
    sun time standard daylight published posted at on of the st nd rd th t"""
# What locale data lacks: other spellings, and the small words between the parts of a date.
_OTHER_MONTHS = {"maerz": {"de": 3}, "mrz": {"de": 3}, "setiembre": {"es": 9}}
_OTHER_FILLERS = (
    "er le a um uhr de del la las as alle ore om kl klo r o roku saat pukul г года год в р року о في الساعة ngày"
)
_HALF_DAYS = {
    "am": "上午|凌晨|早上|午前|오전|صباحا?ً?ا?|ص",
    "pm": "下午|晚上|午後|오후|مساءً?|م",
}


class Vocabulary(NamedTuple):
    # By name, then by language: "listopada" is October in Croatian and November in Polish.
    months: dict[str, dict[str, int]]
    fillers: frozenset[str]  # weekdays among them

    def month_in(self, words: list[str]) -> dict[str, int] | None:
        if (joined := "".join(word for word in words if word not in self.fillers)) in self.months:
            return self.months[joined]  # some names are two words
        # In "mar. 5 avr." the first is a weekday, though it could be a month.
        month = next((word for word in reversed(words) if word in self.months), "")
        others = list(words)
        if month:
            others.remove(month)
        return self.months.get(month, {}) if self.fillers.issuperset(others) else None


def month_in(text: str) -> dict[str, int] | None:
    """The month that the text names, by language. Empty if it names none, and None if a word is not understood."""
    words = _words(text)
    month = _english().month_in(words)  # other languages are loaded only if English does not do
    return month if month is not None else _all_languages().month_in(words)


def month_meant(month: dict[str, int], prose: str) -> int:
    """Where languages disagree, that of the story's `prose` decides. Raises ValueError if it does not."""
    if len(meanings := set(month.values())) == 1:
        return meanings.pop()
    import pycld2

    _, _, ((_, code, _, _), *_) = pycld2.detect(" ".join(re.findall(r"[^\W\d_]+", prose[:1000])), bestEffort=True)
    if (language := _TAKEN_FOR.get(code, code)) not in month:
        choices = " and ".join(f"{number} in {language}" for language, number in month.items())
        raise ValueError(f"its month is {choices}, and the story is in none of these languages")
    return month[language]


def in_western_form(text: str) -> str:
    """Rewrite the clocks and numbered months of other scripts: `下午3时05分` becomes `3:05 pm`."""
    if text.isascii():
        return text
    text = re.sub("[\u200e\u200f\u061c]", "", unicodedata.normalize("NFKC", text)).replace("МСК", "MSK")
    text = re.sub(
        r"(\d\d?)[时時点點시] ?(\d\d?)[分분](?: ?(\d\d?)[秒초])?", lambda m: f"{m[1]}:{m[2]:0>2}:{m[3] or 0:0>2}", text
    )
    for half, words in _HALF_DAYS.items():
        text = re.sub(rf"(?:{words}) ?(\d\d?:[\d:]+)|(\d\d?:[\d:]+) ?(?:{words})(?!\w)", rf" \1\2 {half}", text)
    text = re.sub(r"(?i)tháng (0?[1-9]|1[0-2])\b,?(?: năm)?", lambda m: _ENGLISH_MONTHS.split()[int(m[1]) - 1], text)
    return re.sub(r"(?<=\d)[年月日년월일]", " ", text).strip()


def _words(text: str) -> list[str]:
    """In lower case and without accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.category(c).startswith("M"))
    return re.findall(r"[^\W\d_]+", text.lower().replace("ı", "i"))


@cache
def _english() -> Vocabulary:
    names = enumerate(_ENGLISH_MONTHS.split(), 1)
    months = {name[:length]: {"en": month} for month, name in names for length in range(3, len(name) + 1)}
    return Vocabulary(months, frozenset(_ENGLISH_FILLERS.split()))


@cache
def _all_languages() -> Vocabulary:
    from babel import Locale

    whole: defaultdict[str, set[tuple[str, int]]] = defaultdict(set)
    cut: defaultdict[str, set[tuple[str, int]]] = defaultdict(set)
    fillers = {*_english().fillers, *_words(_OTHER_FILLERS)}
    for locale in map(Locale.parse, _LOCALES.split()):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                fillers.update(_words(" ".join(locale.days[context][width].values())))
                for month, written in locale.months[context][width].items():
                    name = "" if re.search(r"\d", written) else "".join(_words(written.removeprefix("de ")))
                    whole[name].add((locale.language, month))
                    for length in range(3, len(name)):
                        cut[name[:length]].add((locale.language, month))
    # A name may be cut to three letters or more, if it then stands for one month in every language.
    plain = {name: found for name, found in cut.items() if len({month for _, month in found}) == 1}
    months = {name: dict(sorted(found)) for name, found in (plain | whole).items() if len(name) > 2}
    return Vocabulary(months | _OTHER_MONTHS | _english().months, frozenset(fillers))
