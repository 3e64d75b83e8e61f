"""The date that words may end in: "Texaco bankruptcy April 1987"."""

import re
from datetime import date
from typing import NamedTuple

import numpy as np

from storygraph.model.days import DAY
from storygraph.model.fitted import cues
from storygraph.text.dates import mentions

LATE = 2  # days by which a report may follow the day that it tells of
_LEAP_YEAR = 2000  # stands in where no year is given
_ISO = re.compile(r"(?<![\w-])((?:19|20)\d\d)(?:-(0[1-9]|1[0-2])(?:-(\d\d))?)?$")


class Period(NamedTuple):
    first: np.datetime64
    last: np.datetime64
    every_year: bool

    @property
    def is_year(self) -> bool:
        return bool(self.last - self.first > np.timedelta64(31, "D"))

    def holds(self, times: np.ndarray) -> np.ndarray:
        """Which times, in seconds, fall in it or just after it. No undated one does."""
        days = np.where(np.isnan(times), -(2**20), times // DAY).astype(np.int64).astype("M8[D]")
        inside = np.zeros(len(days), bool)
        for delay in range(LATE + 1):
            told = _in_leap_year(days - delay) if self.every_year else days - delay
            inside |= (self.first <= told) & (told <= self.last)
        return inside & ~np.isnan(times)


def split_period(words: str, language: str) -> tuple[str, Period | None]:
    """The words without their date, and that date. A month without a day or a year needs a word such as "in"."""
    words = words.strip()
    iso, before_months = _ISO.search(words), cues(__package__, language).get("before_months", "").split()
    spellings = words, re.sub(r"\b[A-Za-z]{3,}", lambda word: word[0].capitalize(), words)  # people type "april"
    for mention in (found for text in spellings for found in mentions(text, date(_LEAP_YEAR, 12, 31), language)):
        is_introduced = set(re.findall(r"\w+", words[: mention.start].lower())[-1:]) & set(before_months)
        if mention.dated and mention.end == len(words) and (iso or mention.first == mention.last or is_introduced):
            days = map(date.fromordinal, (mention.first, mention.last))
            first, last = (np.datetime64(day if iso else day.replace(year=_LEAP_YEAR)) for day in days)
            return words[: mention.start], Period(first, last, not iso)
    if not iso:
        return words, None
    try:
        named = np.datetime64(iso[0])  # a year, a month or a day
    except ValueError:  # such as 30 February
        return words, None
    return words[: iso.start()], Period(named.astype("M8[D]"), (named + 1).astype("M8[D]") - 1, every_year=False)


def _in_leap_year(days: np.ndarray) -> np.ndarray:
    months = days.astype("M8[M]")
    month_of_year = months - days.astype("M8[Y]").astype("M8[M]")
    return (np.datetime64(f"{_LEAP_YEAR}-01") + month_of_year).astype("M8[D]") + (days - months.astype("M8[D]"))
