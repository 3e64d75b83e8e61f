"""Which part of a list a reader asked for."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from storygraph.web.wording import period

Values = dict[str, Any]  # what a template is given
PAGE_SIZE = 25


@dataclass(frozen=True)
class Scope:
    """The words and days that a list is narrowed to."""

    words: str = ""
    since: date | None = None
    until: date | None = None

    def __bool__(self) -> bool:
        return bool(self.words or self.since or self.until)

    @property
    def days(self) -> Values:
        return {"since": self.since, "until": self.until}

    @property
    def query(self) -> Values:
        """As an address has them."""
        return {"q": self.words, **self.days}

    @property
    def is_backwards(self) -> bool:
        return bool(self.since and self.until and self.since > self.until)

    @property
    def period(self) -> str:
        return period(self.since, self.until)

    def shifted(self, times: int) -> Values | None:
        """The query for as many days again, just after these (1) or just before (-1). None beyond the calendar."""
        assert self.since and self.until
        shift = times * (self.until - self.since + timedelta(1))
        try:
            return self.query | {"since": self.since + shift, "until": self.until + shift}
        except OverflowError:
            return None

    def narrowed(self, since: date, until: date) -> Values:
        """The query for the days that lie both in these and in the filter's."""
        return self.query | {"since": max(since, self.since or since), "until": min(until, self.until or until)}


@dataclass(frozen=True)
class Page:
    total: int
    asked: int = 1
    size: int = PAGE_SIZE

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        return min(max(self.asked, 1), self.last)

    @property
    def part(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))
