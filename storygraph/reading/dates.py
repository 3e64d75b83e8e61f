"""Publication dates. Every part of a value has to be understood, or the value is refused: nothing is guessed."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import NamedTuple

from storygraph.model.days import DAY
from storygraph.reading import limits
from storygraph.reading.calendars import in_western_form, month_in, month_meant
from storygraph.reading.zones import in_zone, zone_named

Moment = tuple[datetime | None, bool]  # in UTC, and whether only the day is known
UNDATED: Moment = (None, False)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_NO_DATE = {"", "-", "--", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n", "unknown", "undated", "n.d."}

# What programs write where they have no date.
_ZERO = re.compile(r"0$|0000-00-00|0001-01-01([T ]00:00:00(\.0+)?(Z|\+00:00)?)?$")

_CLOCK = r"""(?ix)
    (?<![\d:])(?P<hour>\d\d?)
    (?: [:h](?P<minute>\d\d) (?: :(?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? (?!\d)
      | (?:\.(?P<dotted>\d\d))? (?=\ ?(?:[ap]\.?\ ?m\b|uhr)) )
    (?:\ ?(?P<half>[ap])\.?\ ?m\b\.?)? (?:\ ?uhr)?
    (?:,?\ ?\(?(?P<zone> (?:GMT|UTC?)?\ ?[-+−]\d\d?(?::?\d\d)?(?![\d/.-]) | [a-z]+/[a-z_/-]+ | [a-z]+\b )\)?)?
    (?P<comment>\ ?\([^()\d]+\) | \[[a-z_/]+\] | (?<=\d\d)\ (?-i:[A-Z]{3,4})$)?
"""


class Unsettled(NamedTuple):
    """A date such as 04/03/2024: what it means in each order of day, month and year that gives a real date."""

    written: str
    readings: dict[str, Moment]


class DateReader:
    def __init__(self) -> None:
        self._home: tzinfo = UTC
        self._prose = ""
        self._earliest = datetime(limits.EARLIEST_YEAR, 1, 1, tzinfo=UTC)
        self._latest = datetime.now(UTC) + timedelta(days=limits.DAYS_AHEAD)

    def read(self, text: str, home: tzinfo, prose: str = "") -> Moment | Unsettled:
        """Raises ValueError with the cause if this is no believable date.

        A time that names no zone is in `home`, and a month's name is in the language of the story's `prose`.
        """
        self._home, self._prose = home, prose
        try:
            return self._from_text(text)
        except (ValueError, OverflowError) as fault:
            raise ValueError(f"unreadable date {text[:60]!r}: {fault}") from None

    def _from_text(self, text: str) -> Moment | Unsettled:
        if text[4:5] == "-" == text[7:8]:
            try:  # nearly every export is ISO 8601
                if len(text) == 10:
                    return self._whole_day(date.fromisoformat(text))
                if text[13:14] == ":" and text[10] in "T ":
                    return self._timed(datetime.fromisoformat(text))
            except ValueError:
                pass
        text = " ".join(text.lstrip("'").split())
        if text.lower() in _NO_DATE or _ZERO.match(text):
            return UNDATED
        if day := re.fullmatch(r"(\d{4}-\d\d-\d\d)(Z|[-+]\d\d:\d\d)", text):  # XML Schema gives days a zone
            return self._whole_day(date.fromisoformat(day[1]))
        if len(text) > 100:
            raise ValueError("it is too long")
        if re.fullmatch(r"(1[5-9]|20)\d\d[01]\d[0-3]\d([T ]?\d{4}(\d\d)?(Z|[-+]\d{4})?)?", text):
            try:
                if len(text) == 8:
                    return self._whole_day(date.fromisoformat(text))
                return self._timed(datetime.fromisoformat(f"{text[:8]}T{text[8:].lstrip('T ')}"))
            except ValueError:
                if not text.isdigit():
                    raise
        if number := re.fullmatch(r"(-?\d+(?:[.,]\d+)?)|/Date\((-?\d+)(?:[-+]\d{4})?\)/", text):
            return self._from_number(float((number[1] or number[2]).replace(",", ".")))
        return self._from_words(in_western_form(text))

    def _from_number(self, number: float) -> Moment:
        if 10_000 <= number < 100_000:  # an Excel day from 1927 on; smaller numbers may be years or row numbers
            moment = _EXCEL_EPOCH + timedelta(seconds=round(number * DAY))
            return self._whole_day(moment) if number.is_integer() else self._timed(moment)
        if abs(number) < 1e8 or -1e11 < number < -4e9:  # the second may be milliseconds in the late 1960s
            raise ValueError("the number is not clearly a Unix time or an Excel date")
        while abs(number) >= 1e11:  # milliseconds, microseconds or nanoseconds
            number /= 1000
        return self._timed(_EPOCH + timedelta(seconds=round(number, 3)))

    def _from_words(self, text: str) -> Moment | Unsettled:
        clock = re.search(_CLOCK, text)
        rest = re.sub(r" (GMT|UTC)$", "", text)
        if clock:
            cut = clock.start("zone") if _is_date_word(clock["zone"]) else clock.end()
            rest = f"{text[: clock.start()]} {text[cut:]}"
        readings, fault = {}, ValueError("it is not a whole date")
        orders = self._calendar_days(rest)
        for order, (year, month, day) in orders.items():
            try:
                midnight = datetime(year, month, day)
                readings[order] = self._timed(self._at(midnight, clock)) if clock else self._whole_day(midnight)
            except ValueError as found:
                fault = found
        if not readings:
            raise fault
        return readings[""] if "" in readings else Unsettled(text, readings)

    def _calendar_days(self, text: str) -> dict[str, tuple[int, int, int]]:
        """Year, month and day for each order that the text may be in, or under "" if the order is plain."""
        numbers = re.findall(r"\d+", text)
        month = month_in(text)
        if month and len(numbers) == 2:
            day, year = numbers if len(numbers[0]) <= 2 else reversed(numbers)
            return {"": (self._year(year), month_meant(month, self._prose), int(day))}
        if month != {} or len(numbers) != 3:
            return {}
        first, second, third = numbers
        if len(first) == 4:
            return {"": (int(first), int(second), int(third))}
        year = self._year(third)
        orders = {"dmy": (year, int(second), int(first)), "mdy": (year, int(first), int(second))}
        if len(first) == len(second) == len(third) == 2:
            orders["ymd"] = (self._year(first), int(second), int(third))
        return orders

    def _year(self, digits: str) -> int:
        if len(digits) not in (2, 4):
            raise ValueError("it has no year")
        year = int(digits)
        return year if len(digits) == 4 else year + (2000 if 2000 + year <= self._latest.year else 1900)

    def _at(self, midnight: datetime, clock: re.Match[str]) -> datetime:
        hour = int(clock["hour"])
        if clock["half"] and hour <= 12:
            hour = hour % 12 + 12 * (clock["half"].lower() == "p")
        minute, second = int(clock["minute"] or clock["dotted"] or 0), int(clock["second"] or 0)
        microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
        if (hour, minute, second) == (24, 0, 0):
            midnight, hour = midnight + timedelta(days=1), 0
        moment = midnight.replace(hour=hour, minute=minute, second=second, microsecond=microsecond)
        if clock["zone"] and not _is_date_word(clock["zone"]):
            return in_zone(moment, clock["zone"].strip(), self._home)
        if clock["comment"]:
            return in_zone(moment, clock["comment"].strip(" ()[]"), self._home)
        return moment

    def _timed(self, moment: datetime) -> Moment:
        if moment.year <= _EPOCH.year and moment.replace(tzinfo=moment.tzinfo or UTC) == _EPOCH:
            return UNDATED  # a zero that some program formatted
        if moment.tzinfo is None:
            moment = datetime.combine(moment, moment.time(), self._home)
        return self._believable(moment.astimezone(UTC)), False

    def _whole_day(self, day: date) -> Moment:
        return self._believable(datetime(day.year, day.month, day.day, tzinfo=UTC)), True

    def _believable(self, moment: datetime) -> datetime:
        if moment > self._latest:
            raise ValueError("it is far in the future")
        if moment < self._earliest:
            raise ValueError(f"it is before {limits.EARLIEST_YEAR}")
        return moment


def settle_order(dates: list[Unsettled]) -> str:
    """The one order that a file's dates allow. Raises ValueError if they leave a doubt or contradict each other."""
    # Year-first dates with two digits are rare, and nearly always written with dashes.
    orders = {"dmy", "mdy", "ymd"} if any("-" in found.written[:8] for found in dates) else {"dmy", "mdy"}
    witness = dates[0]
    for found in dates:
        if not orders & found.readings.keys():
            raise ValueError(
                f"the dates {witness.written!r} and {found.written!r} put day and month in different orders"
            )
        if not orders <= found.readings.keys():
            orders, witness = orders & found.readings.keys(), found
    for found in dates:
        if len(meanings := {found.readings[order][0] for order in orders}) > 1:
            days = " or ".join(sorted(moment.date().isoformat() for moment in meanings if moment))
            raise ValueError(f"the date {found.written!r} may be {days}, and no other date settles it")
    return min(orders)


def _is_date_word(word: str | None) -> bool:
    """Whether the word after a time belongs to the date. One in capitals is a zone, unless it is a month."""
    if word is None or not word.isalpha() or zone_named(word):
        return False
    month = month_in(word)
    return bool(month) or (month == {} and (not word.isupper() or len(word) > 4))


def is_date(line: str) -> bool:
    """Whether a line of a document says nothing but a date, be it one that cannot be believed."""
    if len(line) > 100 or not re.search(r"(?<!\d)\d{4}(?!\d)|\d[/.]\d\d?[/.]\d\d", line):
        return False
    rest = re.sub(_CLOCK, " ", in_western_form(line))
    numbers = len(re.findall(r"\d+", rest))
    return numbers in (2, 3) and (month := month_in(rest)) is not None and numbers + bool(month) == 3


def date_within(line: str) -> str | None:
    """The date in `Region, Monday 4 March 2024, p. 2` or `March 4, 2024 Monday, Late Edition`."""
    pieces = line.split(",")[:8]
    runs = [(start, end) for start in range(len(pieces)) for end in range(len(pieces), start, -1)]
    return next(filter(is_date, (",".join(pieces[start:end]).strip() for start, end in runs)), None)
