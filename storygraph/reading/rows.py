"""Rows to stories: the one path that every format goes through."""

import json
import logging
import re
from collections.abc import Iterable, Iterator

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading import limits
from storygraph.reading.dating import Dating
from storygraph.reading.fields import Layout, is_own, layout_of
from storygraph.reading.markup import plain_text
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.values import Row, Rows, flatten, json_value, take

# A file is judged as a whole before its stories are let go. Only one this long, with no doubtful date, is streamed.
HELD_BACK = 10_000
_PLACEHOLDERS = {"[Removed]", "[removed]", "[deleted]", "ONLY AVAILABLE IN PAID PLANS"}
_ANALYSIS = ("precision", "copy_of", "event", "first", "novelty", "ingest")


class _Nothing(Exception):
    """The row holds no story, and nothing is lost by leaving it out."""


def stories_from(rows: Rows, name: str, options: ReadOptions) -> Iterator[Story | Skipped]:
    """The stories of one file. Raises InputError if its columns or the order of its dates cannot be told."""
    file = _File(name, options)
    held: list[Story | Skipped] = []
    for place, row in rows:
        try:
            if isinstance(row, ValueError):
                raise row
            held.append(file.story(row))
        except (ValueError, _Nothing) as fault:
            where = f"{name}, line {place}" if isinstance(place, int) else f"{name}, {place}".removesuffix(", ")
            held.append(Skipped(where, str(fault), error=isinstance(fault, ValueError)))
        if len(held) >= HELD_BACK and not file.dating.unsettled:
            file.require_columns()
            yield from held
            held.clear()
    file.require_columns()
    file.dating.settle(name)
    file.mention_unused_dates(held)
    yield from held


class _File:
    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name, self._options = name, options
        self._layouts: dict[tuple[str, ...], Layout] = {}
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
            raise _Nothing("blank row")

        texts = layout.text
        if layout.text_or_label:
            texts = tuple(c for c in texts if c not in layout.text_or_label or " " in str(row[c]))
        story = Story(take(row, layout.id), take(row, layout.title), take(row, texts))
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
            raise _Nothing("no title or text" if any(row.values()) or story.source else "blank row")

        self.dating.date(story, row, layout)
        if row:
            story.meta = {column: value for column, value in row.items() if value is not None and value != ""}
        if layout.own:
            _restore(story)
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

    def mention_unused_dates(self, found: list[Story | Skipped]) -> None:
        if any(layout.date or layout.calendar for layout in self._layouts.values()):
            return
        first = next((story for story in found if isinstance(story, Story)), Story())
        for column, value in first.meta.items():
            if re.search(r"\d[-/.]\d\d?[-/.]\d|\d:\d\d|[a-z,] \d{4}$|^1\d{9}(\d{3})?$", str(value)[:40]):
                logging.getLogger("storygraph").warning(
                    f"The stories in {self._name} are undated. If {column!r} says when they were published, "
                    "name it with --date-column."
                )
                return


def _tidy(story: Story) -> None:
    title, text = story.title, story.text
    if len(text) < 30 and text in _PLACEHOLDERS:
        text = ""
        if not title:
            raise _Nothing("placeholder")
    if title in _PLACEHOLDERS and not text:
        raise _Nothing("placeholder")
    if text.endswith("chars]"):  # NewsAPI and GNews say how much they cut off
        text = re.sub(r"\[\+?\d+ chars\]$", "", text)
    story.id, story.title, story.text = story.id.strip(), " ".join(plain_text(title).split()), plain_text(text)


def _restore(story: Story) -> None:
    """Finish a story that storygraph exported. Its analysis belongs to the store that it came from."""
    story.day_only = story.published is not None and (story.meta.get("precision") == "day" or story.day_only)
    meta = story.meta.pop("meta", {})
    if isinstance(meta, str):  # from a CSV
        meta = json_value(json.loads(meta))
    others = {key: value for key, value in story.meta.items() if key not in _ANALYSIS}
    story.meta = {**others, **(meta if isinstance(meta, dict) else {"meta": meta})}


def _listed(columns: Iterable[str]) -> str:
    names = [column[:40] for column in dict.fromkeys(columns)]
    return ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
