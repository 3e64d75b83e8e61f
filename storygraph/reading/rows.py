"""Rows to stories: the one path that every format goes through."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading import limits
from storygraph.reading.dating import Dating
from storygraph.reading.fields import Layout, is_own, layout_of
from storygraph.reading.guessing import with_guessed_columns
from storygraph.reading.markup import plain_text
from storygraph.reading.mojibake import mended
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.values import Nothing, Row, Rows, flatten, take

# A file is judged as a whole before its stories are let go. Only one this long, with no doubtful date, is streamed.
HELD_BACK = 10_000
_turns = count(1)
_SAMPLE = 20  # rows that decide what a column of unknown name holds
_PLACEHOLDERS = {"[Removed]", "[removed]", "[deleted]", "ONLY AVAILABLE IN PAID PLANS"}
_ANALYSIS = ("precision", "copy_of", "event", "first", "novelty", "ingest")
_LATER_ANALYSIS = ("kind", "broke", "development", "storyline", "language")  # in an older export, the user's own


def stories_from(rows: Rows, name: str, options: ReadOptions) -> Iterator[Story | Skipped]:
    """The stories of one file. Raises InputError if its columns or the order of its dates cannot be told."""
    opening = list(islice(rows, _SAMPLE))
    sample = [row if is_own(row) else flatten(row) for _, row in opening if not isinstance(row, ValueError)]
    file = _File(name, with_guessed_columns(sample, name, options))
    held: list[Story | Skipped] = []
    for place, row in chain(opening, rows):
        try:
            if isinstance(row, ValueError):
                raise row
            held.append(file.story(row))
        except ValueError as fault:
            where = f"{name}, line {place}" if isinstance(place, int) else f"{name}, {place}".removesuffix(", ")
            held.append(Skipped(where, str(fault), error=not isinstance(fault, Nothing)))
        if len(held) >= HELD_BACK and not file.dating.unsettled:
            file.require_columns()
            yield from held
            held.clear()
    file.require_columns()
    file.dating.settle(name)
    file.mention_unused_columns(held)
    yield from held


class _File:
    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name, self._options = name, options
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._turn = next(_turns)  # a story's `ingest` until it is stored: a later file's version is the later one
        self.dating = Dating(options)

    def story(self, row: Row) -> Story:
        """Takes the story's parts out of the row. What is left of the row is its metadata."""
        if dict in map(type, row.values()) and not is_own(row):
            row = flatten(row)
        columns = tuple(row)
        layout = self._layouts.get(columns)
        if layout is None:
            layout = self._layouts[columns] = layout_of(columns, self._options)
        if not (layout.holds_stories or layout.id or layout.url):
            if any(row.values()):
                raise ValueError(f"no title or text among the fields {_listed(columns)}")
            raise Nothing("blank row")

        texts = layout.text
        if layout.text_or_label:
            texts = tuple(c for c in texts if c not in layout.text_or_label or " " in str(row[c]))
        story = Story(take(row, layout.id), take(row, layout.title), take(row, texts), ingest=self._turn)
        if len(story.title) + len(story.text) > limits.STORY_CHARACTERS:
            raise ValueError(f"longer than {limits.STORY_CHARACTERS:,} characters")
        if layout.url:
            story.url = take(row, layout.url).strip() or None
        elif "source" in row and not self._options.source and re.match(r"https?://[^/]+/.", str(row["source"])):
            story.url = take(row, ("source",))  # as trafilatura names it
        if layout.source:
            story.source = take(row, layout.source).strip() or None
        if not layout.own:
            _tidy(story)
        if not (story.title or story.text or story.id or story.url):
            if column := _column_of_prose(row):
                raise ValueError(f"no title or text; if {column!r} is the text, name it with --text-column")
            raise Nothing("no title or text" if any(row.values()) or story.source else "blank row")

        if layout.language:  # it stays in the metadata too, as the export wrote it
            story.language = take(dict(row), layout.language) or None
        self.dating.date(story, row, layout)
        if row:
            story.meta = {column: value for column, value in row.items() if value is not None and value != ""}
        if layout.own:
            _restore(story, _ANALYSIS + _LATER_ANALYSIS if set(_LATER_ANALYSIS).issubset(columns) else _ANALYSIS)
        return story

    def require_columns(self) -> None:
        layouts = self._layouts.values()
        columns = _listed(column for columns in self._layouts for column in columns)
        if not columns:
            return
        if absent := set.intersection(*(set(layout.absent) for layout in layouts)):
            raise InputError(f"{self._name} has no column {min(absent)!r}. Its columns are: {columns}.")
        if not any(layout.holds_stories for layout in layouts):
            raise InputError(
                f"{self._name} has no column that looks like a title or a text. Its columns are: {columns}. "
                "Name one with --title-column or --text-column."
            )

    def mention_unused_columns(self, found: list[Story | Skipped]) -> None:
        layouts, warn = self._layouts.values(), logging.getLogger("storygraph").warning
        first = next((story.meta for story in found if isinstance(story, Story)), {})
        if not any(layout.text for layout in layouts) and (column := _column_of_prose(first)):
            warn(f"Only titles were read from {self._name}. If {column!r} is the text, name it with --text-column.")
        if not any(layout.date or layout.calendar for layout in layouts) and (column := _column_of_dates(first)):
            warn(f"The stories in {self._name} are undated. If {column!r} is the date, name it with --date-column.")


def _column_of_prose(row: Row) -> str | None:
    return next((column for column, value in row.items() if isinstance(value, str) and value.count(" ") >= 15), None)


def _column_of_dates(row: Row) -> str | None:
    looks = r"\d[-/.]\d\d?[-/.]\d|\d:\d\d|[a-z,] \d{4}$|^1\d{9}(\d{3})?$"
    return next((column for column, value in row.items() if re.search(looks, str(value)[:40])), None)


def _tidy(story: Story) -> None:
    """Make its title and text plain. Raises Nothing if it only stands in for a story that was withheld."""
    title, text = story.title, story.text
    if len(text) < 30 and text in _PLACEHOLDERS:
        text = ""
        if not title:
            raise Nothing("placeholder")
    if title in _PLACEHOLDERS and not text:
        raise Nothing("placeholder")
    if text.endswith("chars]"):  # NewsAPI and GNews say how much they cut off
        text = re.sub(r"\[\+?\d+ chars\]$", "", text)
    story.id, story.source = story.id.strip(), story.source and mended(story.source)
    story.title, story.text = " ".join(plain_text(mended(title)).split()), plain_text(mended(text))


def _restore(story: Story, analysis: tuple[str, ...]) -> None:
    """Finish a story that storygraph exported. Its analysis belongs to the store that it came from."""
    story.day_only = story.published is not None and (story.meta.get("precision") == "day" or story.day_only)
    others = {key: value for key, value in story.meta.items() if key not in analysis}
    if isinstance(others.get("meta"), dict):
        meta = others.pop("meta")
        story.meta = others | meta
        return
    # A CSV export marks what a spreadsheet would take for a formula, and metadata that is named like its own columns.
    story.id, story.title, story.text = map(_unguarded, (story.id, story.title, story.text))
    story.source = story.source and _unguarded(story.source)
    story.meta = {_unguarded(key).removeprefix("meta."): _unguarded(value) for key, value in others.items()}


def _unguarded(value: Any) -> Any:
    return re.sub(r"\A'(?=\s*[-=+@＝＋－＠])", "", value) if isinstance(value, str) else value


def _listed(columns: Iterable[str]) -> str:
    names = [column[:40] for column in dict.fromkeys(columns)]
    return ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
