"""Cues in the wording of English news: the days that a story refers to, and whether it reports or comments.

Text in another language has few of these cues, which leaves its stories level on them.
"""

import math
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

CONTEXT = 130  # characters on each side of a date that say what happened then
AHEAD = 90  # days: a date without a year that would be further ahead than this is last year's

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_DATE = re.compile(
    r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
    r"(?:\s(\d\d?)(?:st|nd|rd|th)?\b)?(?:,?\s((?:19|20)\d\d)\b)?"
)
_DAY_BEFORE = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)?\s$")
_WEEKDAY = re.compile("(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
_HAPPENED = re.compile(r"(?:ed|aid)\b")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_OPINION = re.compile(r" (?:I|[Yy]ou|[Ww]e|[Oo]ur|[Mm]y)\b")


class Reference(NamedTuple):
    """Words about something that happened within a span of days, which are numbered as by `date.toordinal`."""

    first: int
    last: int
    context: str


def references(text: str, published: date) -> Iterator[Reference]:
    """The dates ("March 19", "19 March 2011") and past months ("in March") that a text names, other than its own."""
    for found in _DATE.finditer(text):
        month, day, year = found.groups()
        start, end = found.span()
        if not day and (before := _DAY_BEFORE.search(text, max(start - 6, 0), start)):
            day = before[1]
        try:
            named = date(int(year or published.year), _MONTHS.index(month) + 1, int(day or 1))
            if not year and (named - published).days > (AHEAD if day else 0):
                named = named.replace(year=named.year - 1)
        except ValueError:  # "March 45" is no date
            continue
        first = named.toordinal()
        if named != published if day else first + 31 < published.toordinal():
            yield Reference(first, first if day else first + 30, text[max(start - CONTEXT, 0) : end + CONTEXT])


def is_calendar_word(word: str) -> bool:
    """A weekday or a month, which two stories share by chance."""
    return bool(_DATE.fullmatch(word) or _WEEKDAY.fullmatch(word))


def reporting(text: str) -> float:
    """Higher for a story that opens with things that happened, and lower for one that speaks of "I", "we" or "you"."""
    opening = text[:3000]
    unquoted = _QUOTED.sub("", opening)
    opinion = (len(_OPINION.findall(unquoted)) + unquoted.count("?")) / (opening.count(" ") + 50)
    return math.log1p(len(_HAPPENED.findall(text, 0, 500))) - 0.5 * math.log1p(500 * opinion)
