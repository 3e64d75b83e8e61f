"""Dating the rows of one file: which cells hold the date, and what the file as a whole says about their order."""

import re
from datetime import UTC, datetime, tzinfo

from storygraph.errors import InputError
from storygraph.model.days import DAY
from storygraph.model.story import Story
from storygraph.reading.dates import DateReader, Unsettled, is_date, settle_order
from storygraph.reading.fields import Layout, zone_in_name
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, take
from storygraph.reading.zones import zone_named


class Dating:
    def __init__(self, options: ReadOptions) -> None:
        self._order = options.date_order
        self._home = zone_named(options.timezone) or UTC
        self._reader = DateReader()
        self.unsettled: list[tuple[Story, Unsettled]] = []

    def date(self, story: Story, row: Row, layout: Layout) -> None:
        """Date the story now, or in `settle` if that takes the rest of the file. Raises ValueError with the cause."""
        written = take(row, layout.date)
        if not written and layout.calendar:
            parts = [take(row, (unit,)) for unit in layout.calendar]
            written = "-".join(parts) if any(parts) else ""
        if not written:
            return
        if layout.clock and (":" not in written or written.endswith("00:00:00")):
            written = self._with_clock(written, row, layout.clock)
        zone = self._zone(row, layout) if layout.zone or layout.zoned else self._home
        found = self._reader.read(written, zone, story.text or story.title)
        if not isinstance(found, Unsettled):
            story.published, story.day_only = found
        elif self._order is None:
            self.unsettled.append((story, found))
        elif self._order in found.readings:
            story.published, story.day_only = found.readings[self._order]
        else:
            raise ValueError(f"unreadable date {written!r}: it is not in the order {self._order}")

    def settle(self, name: str) -> None:
        if not self.unsettled:
            return
        try:
            order = settle_order([found for _, found in self.unsettled])
        except ValueError as doubt:
            raise InputError(f"In {name}, {doubt}. Pass --date-order dmy (day first) or mdy (month first).") from None
        for story, found in self.unsettled:
            story.published, story.day_only = found.readings[order]

    def _with_clock(self, day: str, row: Row, columns: tuple[str, ...]) -> str:
        """Join a day and the time of day from another column, unless that holds something else, such as `5 min`."""
        clock = take(dict(row), columns)
        if re.fullmatch(r"0[.,]\d{3,}", clock):  # Excel's fraction of a day
            minutes, second = divmod(round(float(clock.replace(",", ".")) * DAY), 60)
            clock = f"{minutes // 60}:{minutes % 60:02}:{second:02}"
        clock = re.sub(r"^(1899-12-3[01]|1900-01-01)[T ]", "", clock)  # how a bare time comes out of a spreadsheet
        if (is_date(clock) and ":" in clock) or re.fullmatch(r"1\d{9}(\d{3})?", clock):
            return take(row, columns)
        if not re.match(r"(?i)\d\d?([:h]\d\d|(\.\d\d)? ?[ap]\.?m)", clock):
            return day
        take(row, columns)
        if day.isdigit() and isinstance(moment := self._reader.read(day, UTC)[0], datetime):
            day = moment.date().isoformat()
        return f"{re.sub('[T ]00:00:00$', '', day)} {clock}"

    def _zone(self, row: Row, layout: Layout) -> tzinfo:
        """The zone for a time that names none: the row's own, else its column heading's."""
        if name := take(dict(row), layout.zone):
            if zone := zone_named(name) or (self._home if self._home is not UTC else None):
                return zone
            raise ValueError(f"the time zone {name!r} is unknown or ambiguous; name its region with --timezone")
        return zone_in_name(layout.zoned) or self._home
