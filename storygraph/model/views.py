"""Stories as people and programs look at them."""

from dataclasses import dataclass, field
from typing import Any

from storygraph.model.story import Story


def event_id(number: int) -> str:
    return f"E{number}"


@dataclass(slots=True)
class StoryView(Story):
    """A story with what was found about it. The last three fields are None until `detect` has analysed it."""

    copy_of: str | None = None
    event: str | None = None
    first: bool | None = None
    novelty: float | None = None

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
            "meta": self.meta,
        }


@dataclass(frozen=True)
class Share:
    """A topic or concept that a story belongs to."""

    id: str
    words: list[str]
    amount: float  # a topic's share of the story, or the number of stories in a concept


@dataclass(frozen=True)
class Explanation:
    """Why a story counts as new or old. Only `story` and `copies` are filled in before `detect`."""

    story: StoryView
    copies: list[str]
    nearest: StoryView | None = None  # the most similar earlier story
    new_words: list[str] = field(default_factory=list)  # its telling words that the nearest story lacks
    old_words: list[str] = field(default_factory=list)  # and those that it has
    weights: dict[str, float] = field(default_factory=dict)  # heaviest first
    topics: list[Share] = field(default_factory=list)
    concepts: list[Share] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        nearest = self.nearest and {key: self.nearest.as_json()[key] for key in ("id", "title", "published", "event")}
        return self.story.as_json() | {
            "copies": self.copies,
            "nearest": nearest,
            "new_words": self.new_words,
            "old_words": self.old_words,
            "weights": self.weights,
            "topics": [{"id": topic.id, "words": topic.words, "share": topic.amount} for topic in self.topics],
            "concepts": [{"id": c.id, "terms": c.words, "support": c.amount} for c in self.concepts],
        }
