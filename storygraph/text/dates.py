"""The days that a text names: "March 19", "19 de marzo de 2011", "in March", "on Tuesday", "yesterday"."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from storygraph.text.wording import any_of, wording

AHEAD = 90  # days: a date without a year that would be further ahead than this is last year's
CLAUSE = 70  # characters before a weekday in which "will" or "next" makes it the coming one
PHRASE = 120  # and in which "after" makes it background


class Mention(NamedTuple):
    """A span of days, numbered as by `date.toordinal`, and where the text names it."""

    first: int
    last: int  # the same as `first`, unless only a month is named
    start: int
    end: int
    dated: bool  # by its month, and not as "Tuesday" or "yesterday"


def mentions(text: str, published: date, language: str = "english") -> Iterator[Mention]:
    """Every day and month that the text names, read from the day of its publication."""
    calendar, today = _calendar(language), published.toordinal()
    for found in calendar.word.finditer(text):
        (start, end), word = found.span(), found[0].lower()
        if text[start - 1 : start].isalpha():
            continue
        if word in calendar.months:
            if mention := calendar.date_at(text, start, end, published):
                yield mention
        elif word in calendar.relative:
            yield Mention(today + calendar.relative[word], today + calendar.relative[word], start, end, False)
        elif not calendar.date_follows.match(text, end):  # "Tuesday, March 19" is one mention
            back = (published.weekday() - calendar.weekdays[word]) % 7
            clause = _before(text, start, CLAUSE)
            # Six days ago is seldom called by its weekday, and tomorrow often is.
            day = today - back + 7 * (back == 6 or (back > 0 and looks_ahead(clause, language)))
            yield Mention(day, day, start, end, False)


def looks_ahead(text: str, language: str = "english") -> bool:
    """Whether the words speak of something that is still to come."""
    return bool(_calendar(language).ahead.search(text))


def is_background(text: str, mention: Mention, language: str = "english") -> bool:
    """Whether the day is named only to place the news: "after the vote on Tuesday", "Tuesday's vote"."""
    clause = _before(text, mention.start, PHRASE)
    return text[mention.end : mention.end + 1] in ("'", "’") or bool(_calendar(language).background.search(clause))


def is_calendar_word(word: str, language: str = "english") -> bool:
    """A weekday, a month or a word such as "yesterday", which two stories share by chance."""
    return bool(_calendar(language).word.fullmatch(word))


def _before(text: str, at: int, most: int) -> str:
    """So many characters, or fewer if the sentence starts nearer."""
    return text[max(at - most, 0) : at].rpartition(". ")[2]


class _Calendar:
    """One language's words, as patterns. Only the word is searched for; its numbers are then read beside it."""

    def __init__(self, language: str) -> None:
        words = wording(language)
        self.months = {name.lower(): number for number, names in enumerate(words.months, 1) for name in names}
        self.weekdays = {name.lower(): number for number, names in enumerate(words.weekdays) for name in names}
        self.relative = words.relative
        months = [name for names in words.months for name in names]
        weekdays = [name for names in words.weekdays for name in names]
        day, joiner = rf"(\d\d?){any_of(words.ordinals)}?", rf"(?:{any_of(words.joiners)}\s)?"
        self.word = re.compile(rf"{any_of([*months, *weekdays, *words.relative])}\b")
        self.day_before = re.compile(rf"(?<![\w.,]){day}\s{joiner}$")
        self.day_after = re.compile(rf"\.?\s{day}(?![\w%]|[.,:]\d)")
        self.year = re.compile(rf",?\s{joiner}((?:19|20)\d\d)\b")
        self.date_follows = re.compile(rf",?\s(?:{day}\s{joiner}{any_of(months)}\b|{any_of(months)}\.?\s\d\d?\b)")
        self.background = re.compile(rf"\b{any_of(words.background)}\b")
        self.ahead = re.compile(rf"\b{any_of(words.ahead)}\b")

    def date_at(self, text: str, start: int, end: int, published: date) -> Mention | None:
        """The date or month whose month's name is text[start:end]."""
        month = self.months[text[start:end].lower()]
        day = self.day_after.match(text, end) or self.day_before.search(text, max(start - 10, 0), start)
        if day:
            start, end = min(start, day.start()), max(end, day.end())
        year = self.year.match(text, end)
        try:
            named = date(int(year[1]) if year else published.year, month, int(day[1]) if day else 1)
            if not year and (named - published).days > (AHEAD if day else 0):
                named = named.replace(year=named.year - 1)
            elif not year and day and (published - named).days > 365 - AHEAD // 2:  # "January 5", said in December
                named = named.replace(year=named.year + 1)
        except ValueError:  # "March 45" is no date
            return None
        days = 1 if day else monthrange(named.year, month)[1]
        return Mention(named.toordinal(), named.toordinal() + days - 1, start, year.end() if year else end, True)


_calendar = cache(_Calendar)
