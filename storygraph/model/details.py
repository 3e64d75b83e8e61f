"""What `show` says about one story, event, topic or name."""

from dataclasses import asdict, dataclass, field
from typing import Any

from storygraph.model.storyline import FirstReport, Lead
from storygraph.model.views import Event, StoryView, Topic


@dataclass(frozen=True)
class Share:
    """A topic or concept that a story belongs to."""

    id: str
    words: list[str]
    amount: float  # a topic's share of the story, or the number of developments in a concept


@dataclass(frozen=True)
class Explanation:
    """A story, and why it counts as new or old. The fields from `nearest` on are empty before `detect`."""

    story: StoryView
    copies: list[str]
    versions: list[Any]  # each `Version` of its text, oldest first
    others: list[str]  # if words named it: the reports of the next likeliest developments
    doubtful: bool  # if words named it: they may well mean something else
    nearest: StoryView | None = None  # the most similar earlier story
    new_words: list[str] = field(default_factory=list)  # its telling words that the nearest story lacks
    old_words: list[str] = field(default_factory=list)  # and those that it has
    weights: dict[str, float] = field(default_factory=dict)  # heaviest first
    topics: list[Share] = field(default_factory=list)
    concepts: list[Share] = field(default_factory=list)
    names: dict[str, bool] = field(default_factory=dict)  # and whether the story is about each

    def as_json(self) -> dict[str, Any]:
        nearest = self.nearest and {key: self.nearest.as_json()[key] for key in ("id", "title", "published", "event")}
        return self.story.as_json() | {
            "copies": self.copies,
            "versions": list(map(asdict, self.versions)),
            "others": self.others,
            "doubtful": self.doubtful,
            "nearest": nearest,
            "new_words": self.new_words,
            "old_words": self.old_words,
            "weights": self.weights,
            "topics": [{"id": topic.id, "words": topic.words, "share": topic.amount} for topic in self.topics],
            "concepts": [{"id": c.id, "terms": c.words, "support": c.amount} for c in self.concepts],
            "names": [{"text": text, "about": about} for text, about in self.names.items()],
        }


@dataclass(frozen=True)
class Development:
    report: StoryView  # that broke it
    stories: list[str]  # all that tell it, in story order
    tied: int  # how many other reports of it could have come first, because their dates do not settle the order


@dataclass(frozen=True)
class EventDetail:
    event: Event
    stories: list[StoryView]
    steps: list[Development]  # in story order
    first_reports: list[FirstReport]
    follows: list[Lead]
    leads_to: list[Lead]

    def as_json(self) -> dict[str, Any]:
        return asdict(self.event) | {
            "stories": [story.id for story in self.stories],
            "steps": [
                {"report": step.report.id, "headline": step.report.headline, "stories": step.stories, "tied": step.tied}
                for step in self.steps
            ],
            "first_reports": list(map(asdict, self.first_reports)),
            "follows": list(map(asdict, self.follows)),
            "leads_to": list(map(asdict, self.leads_to)),
        }


@dataclass(frozen=True)
class SubjectDetail:
    """A topic or a name, and where the archive deals with it."""

    subject: Topic | Any  # a Topic or a Name
    stories: list[str]  # whose largest topic it is, or that are about the name, in story order
    events: list[Event]  # those with most of these stories

    def as_json(self) -> dict[str, Any]:
        return asdict(self.subject) | {"stories": self.stories, "events": [event.id for event in self.events]}
