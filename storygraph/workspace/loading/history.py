"""A story with every wording that it has had, and the rule for which of them prevails."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from hashlib import blake2b
from typing import Any
from zlib import crc32

from storygraph.model.story import Story
from storygraph.reading.addresses import address_key
from storygraph.reading.dates import DateReader
from storygraph.text.notices import is_barrier, is_correction
from storygraph.workspace.loading.evidence import dates_agree, is_excerpt

SUPERSEDED = "_superseded"  # in `meta`, from format 1: checksums of the wordings that were replaced and not kept
VERSIONS = "_versions"  # in the `meta` of an exported story: its other wordings, which `ingest` takes out again
_UPDATED = re.compile("updat|modif|edited|revised", re.IGNORECASE)
_EXPORTED = "title", "text", "published", "day_only", "updated", "url"
_SPARE_ENDING = re.compile(r"~[0-9a-f]{8}(-\d+)?$")


@dataclass
class Wording:
    title: str
    text: str
    published: datetime | None
    day_only: bool
    updated: datetime | None  # when the export says that it was last changed
    url: str | None
    ingest: int
    overruled: bool = False  # the user preferred another after this one came, or format 1 had replaced it

    @classmethod
    def of(cls, row: Story) -> "Wording":
        return cls(row.title, row.text, row.published, row.day_only, updated_at(row), row.url, row.ingest)


@dataclass
class History:
    story: Story  # as it is shown and analysed: the prevailing wording, with the best of what all the rows know
    wordings: list[Wording] = field(default_factory=list)  # in the order of arrival
    rows: list[str] = field(default_factory=list)  # the `digest` of each row that has been taken in

    @classmethod
    def of(cls, story: Story, record: dict[str, Any] | None = None) -> "History":
        """A story that came as one row has no record: it is that row."""
        if record is None:
            return cls(story, [Wording.of(story)], [digest(story)])
        wordings = [Wording(**saved) for saved in record["versions"]]
        for wording in wordings:
            wording.text = story.text if wording.text is None else wording.text
            wording.published, wording.updated = _moment(wording.published), _moment(wording.updated)
        return cls(story, wordings, record["rows"])

    def as_record(self) -> dict[str, Any]:
        """The story's own text is not kept twice."""
        versions = [vars(w) | {"text": None if w.text == self.story.text else w.text} for w in self.wordings]
        return {"rows": self.rows, "versions": versions}

    def as_stories(self) -> Iterator[Story]:
        for w in self.wordings:
            yield replace(self.story, title=w.title, text=w.text, published=w.published, day_only=w.day_only)

    def _has_superseded(self, row: Story) -> bool:
        if is_barrier(self.story.title, self.story.text):  # format 1 let those replace articles
            return False
        checksums = self.story.meta.get(SUPERSEDED)
        checksum = f"{crc32((row.text or row.title).encode(), crc32(row.title.encode())):08x}"
        return isinstance(checksums, list) and checksum in checksums

    def take_in(self, row: Story) -> None:
        """Add a row that has not been seen before."""
        self.rows.append(digest(row))
        new = replace(Wording.of(row), overruled=self._has_superseded(row))
        wording = next((old for old in self.wordings if (old.title, old.text) == (new.title, new.text)), new)
        is_stale = _later(wording.updated, new.updated)
        if wording is new:
            self.wordings.append(new)
        elif not is_stale:
            wording.updated = new.updated or wording.updated
        self.story = _enriched(self.story, row, is_current=wording is self.prevailing() and not is_stale)
        self._show_prevailing()

    def as_exported(self) -> list[dict[str, Any]]:
        """The wordings that do not prevail, as `take_wordings` reads them."""
        best = self.prevailing()
        return [{name: getattr(w, name) for name in _EXPORTED} for w in self.wordings if w is not best]

    def restore(self, wordings: list[Wording]) -> None:
        """Keep those that it lacks, as its earliest. None of them prevails."""
        known = {(w.title, w.text) for w in self.wordings}
        self.wordings[:0] = (w for w in wordings if (w.title, w.text) not in known)

    def prefer(self, chosen: Wording) -> None:
        """It then competes only with wordings that are yet to come."""
        for wording in self.wordings:
            wording.overruled = wording is not chosen
        self._show_prevailing()

    def prevailing(self) -> Wording:
        """The last to arrive, unless it is a barrier or an excerpt, or an earlier arrival is known to be newer."""
        standing = [w for w in self.wordings if not w.overruled]
        standing = [w for w in standing if not is_barrier(w.title, w.text)] or standing
        best = standing[0]
        for wording in standing[1:]:
            best = wording if _replaces(wording, best) else best
        return best

    def _show_prevailing(self) -> None:
        best = self.prevailing()
        titles = (w.title for w in reversed(self.wordings) if w.title and not is_barrier(w.title, w.text))
        self.story = replace(self.story, title=best.title or next(titles, ""), text=best.text)


def take_wordings(row: Story) -> list[Wording]:
    """Take an exported story's other wordings out of its `meta`. Anything else of that name stays."""
    try:
        wordings = [
            Wording(
                w["title"],
                w["text"],
                _moment(w["published"]),
                bool(w["day_only"]),
                _moment(w["updated"]),
                w["url"],
                row.ingest,
                overruled=True,
            )
            for w in row.meta[VERSIONS]
        ]
    except (KeyError, TypeError, ValueError):
        return []
    if not (wordings and all(isinstance(text, str) for w in wordings for text in (w.title, w.text, w.url or ""))):
        return []
    row.meta = {name: value for name, value in row.meta.items() if name != VERSIONS}
    return wordings


def digest(row: Story) -> str:
    """Of all that a row says."""
    said = [plain_id(row.id), row.title, row.text, str(row.published), row.day_only, row.source, row.url, row.meta]
    return blake2b(json.dumps(said, sort_keys=True).encode(), digest_size=8).hexdigest()


def plain_id(story_id: str) -> str:
    """Without the ending that it got because another story had it."""
    return _SPARE_ENDING.sub("", story_id) if "~" in story_id else story_id


def updated_at(row: Story) -> datetime | None:
    for column in sorted(filter(_UPDATED.search, row.meta)):
        with suppress(ValueError):
            if isinstance(moment := DateReader().read(str(row.meta[column]), UTC)[0], datetime):
                return moment
    return None


def _replaces(new: Wording, old: Wording) -> bool:
    if is_excerpt(new, old, _later(new.updated, old.updated or old.published)):
        return False
    if is_excerpt(old, new, _later(old.updated, new.updated or new.published)):
        return True
    if new.updated and old.updated and new.updated != old.updated:
        return new.updated > old.updated
    if new.published and old.published and not dates_agree(old, new):
        return (new.updated or new.published) >= (old.updated or old.published)
    if is_correction(new.title, new.text) != is_correction(old.title, old.text):
        return is_correction(new.title, new.text)
    if new.text.split() == old.text.split() and new.title in ("", old.title):
        return False  # only the spacing differs
    return bool(new.updated) or not _later(old.updated, new.published)


def _later(one: datetime | None, other: datetime | None) -> bool:
    return bool(one and other and one > other)


def _enriched(story: Story, row: Story, is_current: bool) -> Story:
    """The most precise date, and whatever only one of them knows. Where they differ, a current row is believed."""
    dated = story if story.published and is_barrier(row.title, row.text) else min(story, row, key=_date_rank)
    old_key, new_key = address_key(story.url), address_key(row.url)
    has_moved = new_key and new_key != old_key and (is_current or not old_key)
    return replace(
        story,
        published=dated.published,
        day_only=dated.day_only,
        source=story.source or row.source,
        url=row.url if has_moved else story.url or row.url,
        meta=story.meta | row.meta if is_current else story.meta | row.meta | story.meta,
    )


def _date_rank(story: Story) -> tuple[int, float]:
    """The more precise date wins, then the earlier: feeds move a story's date when they touch it."""
    if story.published is None:
        return 3, 0
    return 2 if story.day_only else int(story.published.time() == time()), story.published.timestamp()


def _moment(saved: Any) -> datetime | None:
    return saved and datetime.fromisoformat(saved)
