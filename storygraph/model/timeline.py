"""Timelines and digests. `as_json` is what `--json` prints."""

from dataclasses import asdict, dataclass
from typing import Any

from storygraph.model.plurals import counted
from storygraph.model.shown import Shown

LONGEST_TIMELINE = 200


@dataclass(frozen=True)
class Entry:
    """Something that happened, and the story that tells of it."""

    date: str  # the day that it happened, which may be before the story came out
    headline: str
    sentence: str  # quoted exactly from the story's text; "" if it has only a headline
    story: str
    published: str
    source: str | None
    url: str | None
    event: str
    storyline: str | None
    storyline_name: str | None
    recalled: bool  # the sentence is a later story's look back, and the headline is not about this day


@dataclass(frozen=True)
class Timeline(Shown):
    title: str
    entries: list[Entry]  # in time order
    stories: int  # how many it was drawn from
    anchor: Entry | None = None  # what `before` leads up to, or `after` starts from
    note: str = ""  # why it is shorter or plainer than might be expected
    anchor_first: bool = False

    @property
    def with_anchor(self) -> list[Entry]:
        anchor = [self.anchor] if self.anchor else []
        return [*anchor, *self.entries] if self.anchor_first else [*self.entries, *anchor]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class News(Entry):
    """What an event brought within a digest's days."""

    new: bool  # the event began within them
    size: int  # its stories within them
    outlets: int

    @property
    def standing(self) -> str:
        size = counted(self.size, "story", "stories")
        outlets = f" in {self.outlets} outlets" if self.outlets > 1 else ""
        storyline = f", {self.storyline} {self.storyline_name}" if self.storyline else ""
        return f"{'new' if self.new else 'running'}, {size}{outlets}{storyline}"


@dataclass(frozen=True)
class Covered:
    """A storyline, and how many stories it had within a digest's days."""

    id: str
    name: str
    size: int


@dataclass(frozen=True)
class Digest(Shown):
    since: str
    until: str
    entries: list[News]  # the most covered first
    stories: int  # all that came out within these days
    events: int  # that had news in them, listed or not
    storylines: list[Covered]  # the few that were most covered in them

    @property
    def title(self) -> str:
        return f"News of {self.since}" + (f" to {self.until}" if self.until != self.since else "")

    @property
    def overview(self) -> str:
        listed = (f"{each.id} {each.name} ({counted(each.size, 'story', 'stories')})" for each in self.storylines)
        return f"Most covered storylines: {', '.join(listed)}." if self.storylines else ""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
