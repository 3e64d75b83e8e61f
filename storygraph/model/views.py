"""Stories, events and topics as people and programs look at them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import isnan
from typing import Any

from storygraph.model.story import Story

EVENT_WORDS, LABEL_WORDS = 8, 4
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def event_id(number: int) -> str:
    return f"E{number}"


def topic_id(column: int) -> str:
    return f"T{column + 1}"


def moment(seconds: float) -> datetime | None:
    return None if isnan(seconds) else _EPOCH + timedelta(seconds=float(seconds))


@dataclass(slots=True)
class StoryView(Story):
    """A story with what was found about it. From `event` on, the fields are None until `detect` has analysed it."""

    copy_of: str | None = None
    event: str | None = None
    first: bool | None = None
    novelty: float | None = None
    kind: str | None = None  # a KindName
    broke: bool | None = None  # it is the report that broke its event
    development: str | None = None  # the id of the report that broke its development, if it is in one
    storyline: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "text": self.text,
            "published": self.published and self.published.isoformat(),
            "precision": self.published and ("day" if self.day_only else "time"),
            "source": self.source,
            "url": self.url,
            "copy_of": self.copy_of,
            "event": self.event,
            "first": self.first,
            "novelty": self.novelty,
            "kind": self.kind,
            "broke": self.broke,
            "development": self.development,
            "storyline": self.storyline,
            "language": self.language,
            "meta": self.meta,
        }


@dataclass(frozen=True)
class Event:
    id: str
    label: str  # its first few key words
    headline: str  # the title that says best what happened
    words: list[str]
    size: int  # stories, copies included
    start: datetime | None
    end: datetime | None
    outlets: dict[str, int]  # stories from each, most first
    first_story: str
    tied: int  # how many other stories could be the first, because their dates do not settle the order
    typical_story: str  # the one whose title is the headline
    broke: str | None  # the report that broke it, if it has a report
    broke_outlet: str | None
    broke_tied: int  # how many other reports of the same development could have come before that one
    developments: int
    storyline: str | None


@dataclass(frozen=True)
class Topic:
    id: str
    words: list[str]
    share: float  # of all the words in the store
