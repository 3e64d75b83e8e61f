"""Rows to stories: the one path that every format goes through."""

import logging
import re
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading import limits
from storygraph.reading.dates import UNDATED, DateReader, Moment, Unsettled, settle_order
from storygraph.reading.fields import Layout, is_own, layout_of, zone_in_name
from storygraph.reading.markup import plain_text
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.values import Row, Rows, flatten, json_value
from storygraph.reading.zones import zone_named

# A file is judged as a whole before its stories are let go. Only one this long, with no doubtful date, is streamed.
_HELD_BACK = 10_000
_PLACEHOLDERS = {"[Removed]", "[removed]", "[deleted]", "ONLY AVAILABLE IN PAID PLANS"}
_MISSING = {"N/A", "n/a", "#N/A", "NA", "NaN", "nan", "NULL", "null", "None", "\\N", "-"}
_ANALYSIS = ("copy_of", "event", "first", "novelty")


class _Nothing(Exception):
    """The row holds no story, and nothing is lost by leaving it out."""


def stories_from(rows: Rows, name: str, options: ReadOptions) -> Iterator[Story | Skipped]:
    """The stories of one file. Raises InputError if its columns or the order of its dates cannot be told."""
    builder = _Builder(options)
    held: list[Story | Skipped] = []
    for place, row in rows:
        try:
            if isinstance(row, ValueError):
                raise row
            held.append(builder.story(row))
        except (ValueError, _Nothing) as fault:
            where = f"{name}, line {place}" if isinstance(place, int) else f"{name}, {place}".removesuffix(", ")
            held.append(Skipped(where, str(fault), error=isinstance(fault, ValueError)))
        if len(held) >= _HELD_BACK and not builder.unsettled:
            builder.require_columns(name)
            yield from held
            held.clear()
    builder.require_columns(name)
    builder.settle_dates(name)
    yield from held
    builder.mention_unused_dates(name)


class _Builder:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._dates = DateReader(zone_named(options.timezone) or UTC)
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._first: Story | None = None
        self.unsettled: list[tuple[Story, Unsettled]] = []

    def story(self, row: Row) -> Story:
        """Takes the story's parts out of the row. What is left of the row is its metadata."""
        types = set(map(type, row.values()))
        if dict in types or list in types:
            row = json_value(row)  # which enforces the limit on nesting
            row = row if is_own(row) else flatten(row)
        columns = tuple(row)
        layout = self._layouts.get(columns)
        if layout is None:
            layout = self._layouts[columns] = layout_of(columns, self._options)
        if not layout.holds_stories and not layout.id:
            if any(row.values()):
                raise ValueError(f"no title or text among the fields {_listed(columns)}")
            raise _Nothing("blank row")

        title, text = _take(row, layout.title), _take(row, layout.text)
        if len(title) + len(text) > limits.STORY_CHARACTERS:
            raise ValueError(f"longer than {limits.STORY_CHARACTERS:,} characters")
        story = Story(_take(row, layout.id), title, text)
        if layout.url:
            story.url = _take(row, layout.url) or None
        elif "source" in row and not self._options.source and re.match(r"https?://[^/]+/.", str(row["source"])):
            story.url = _take(row, ("source",))  # as trafilatura names it
        if layout.source:
            story.source = _take(row, layout.source) or None
        if not layout.own:
            _tidy(story)
        if not (story.title or story.text or story.id or story.url):
            raise _Nothing("no title or text" if any(row.values()) or story.source else "blank row")

        found = self._date(row, layout)
        if isinstance(found, Unsettled):
            self.unsettled.append((story, found))
        else:
            story.published, story.day_only = found
        if layout.own:
            _restore(story, row)
        elif row:
            story.meta = {column: value for column, value in row.items() if value is not None and value != ""}
        self._first = self._first or story
        return story

    def _date(self, row: Row, layout: Layout) -> Moment | Unsettled:
        for column in layout.date:
            if written := _take(row, (column,)):
                break
        else:
            parts = [_take(row, (unit,)) for unit in layout.calendar]
            if not any(parts):
                return UNDATED
            column, written = "", "-".join(parts)
        if layout.clock and ":" not in written and (clock := _take_clock(row, layout.clock)):
            column, day = layout.clock[0] if zone_in_name(layout.clock[0]) else column, written
            if (serial := day.isdigit()) and (moment := self._dates.read(day)[0]):
                day = str(moment)[:10] if serial else day
            written = f"{day} {clock}"
        if (layout.zone or column[-1:] in ")]cCtT") and re.search(r"\d:\d\d(:[\d.]+)?( ?[AaPp][Mm])?$", written):
            zone = _take(row, layout.zone) or zone_in_name(column)
            if zone and (layout.zone or zone_named(zone)) and not re.search(r":\d\d(\.\d+)? ?[-+]\d", written):
                written = f"{written} {zone}"
        found = self._dates.read(written)
        if (order := self._options.date_order) and isinstance(found, Unsettled):
            if order not in found.readings:
                raise ValueError(f"unreadable date {written!r}: it is not in the order {order}")
            return found.readings[order]
        return found

    def require_columns(self, name: str) -> None:
        layouts = self._layouts.values()
        columns = _listed(tuple(dict.fromkeys(column for columns in self._layouts for column in columns)))
        if not columns:
            return
        if absent := set.intersection(*(set(layout.absent) for layout in layouts)):
            raise InputError(f"{name} has no column {min(absent)!r}. Its columns are: {columns}.")
        if not any(layout.holds_stories for layout in layouts):
            raise InputError(
                f"{name} has no column that looks like a title or a text. Its columns are: {columns}. "
                "Name one with --title-column or --text-column."
            )

    def settle_dates(self, name: str) -> None:
        if not self.unsettled:
            return
        try:
            order = settle_order([found for _, found in self.unsettled])
        except ValueError as doubt:
            raise InputError(f"In {name}, {doubt}. Pass --date-order dmy (day first) or mdy (month first).") from None
        for story, found in self.unsettled:
            story.published, story.day_only = found.readings[order]

    def mention_unused_dates(self, name: str) -> None:
        if self._first is None or any(layout.date or layout.calendar for layout in self._layouts.values()):
            return
        for column, value in self._first.meta.items():
            if re.search(r"\d[-/.]\d\d?[-/.]\d|\d:\d\d|, \d{4}$|^1\d{9}(\d{3})?$", str(value)[:40]):
                logging.getLogger("storygraph").warning(
                    f"The stories in {name} are undated. If {column!r} says when they were published, "
                    "name it with --date-column."
                )
                return


def _take(row: Row, columns: tuple[str, ...]) -> str:
    """Remove and return the first of these columns that holds something."""
    for column in columns:
        value = row.get(column)
        if value is None:
            continue
        text = value if type(value) is str else _as_text(value)
        if len(text) < 30 and (not (text := text.strip()) or text in _MISSING):
            continue
        del row[column]
        return text
    return ""


def _as_text(value: Any) -> str:
    if isinstance(value, list):  # paragraphs, or blocks that each have a text
        parts = (
            part.get("text") or part.get("value") or part.get("content") if isinstance(part, dict) else part
            for part in value
        )
        return "\n\n".join(_as_text(part) for part in parts if part)
    return "" if isinstance(value, bool | dict) else str(json_value(value))


def _take_clock(row: Row, columns: tuple[str, ...]) -> str:
    clock = _take(row, columns)
    if re.fullmatch(r"0[.,]\d{3,}", clock):  # Excel's fraction of a day
        minutes, second = divmod(round(float(clock.replace(",", ".")) * 86_400), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
    return clock


def _tidy(story: Story) -> None:
    title, text = story.title, story.text
    if title in _PLACEHOLDERS and (not text or text in _PLACEHOLDERS):
        raise _Nothing("placeholder")
    story.title = " ".join(plain_text(title).split())
    if text.endswith("chars]"):  # NewsAPI and GNews say how much they cut off
        text = re.sub(r"\s*\[\+?\d+ chars\]$", "", text)
    story.text = "" if len(text) < 30 and text in _PLACEHOLDERS else plain_text(text)
    story.id = story.id.strip()
    story.url = story.url and story.url.strip()


def _restore(story: Story, row: Row) -> None:
    """Finish a story that storygraph exported. Its analysis belongs to the store that it came from."""
    story.day_only = story.published is not None and (row.pop("precision", None) == "day" or story.day_only)
    meta = row.pop("meta", None)
    others = {key: value for key, value in row.items() if key not in _ANALYSIS and value is not None and value != ""}
    story.meta = {**others, **meta} if isinstance(meta, dict) else others


def _listed(columns: tuple[str, ...]) -> str:
    return ", ".join(column[:40] for column in columns[:40]) + (", …" if len(columns) > 40 else "")
