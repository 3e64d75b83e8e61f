"""Storylines, and the edges between events, as plain data."""

from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any

import numpy as np

from storygraph.model.shown import Shown

# An event's profile is its heaviest terms, each with how many of its stories have it, and some means over its stories.
ENTRY = np.dtype([("term", "<i4"), ("weight", "<f2"), ("stories", "<u2"), ("is_name", "?")])
TRAITS = np.dtype([("routine", "<f4"), ("figures", "<f4"), ("wording", "<f4")])
LEADS, LEAD_TERMS = 3, 4  # the most edges into an event, and the most words on an edge


def storyline_id(number: int) -> str:
    return f"S{number}"


@dataclass(frozen=True)
class Storyline(Shown):
    id: str
    name: str
    words: list[str]
    size: int  # stories, copies included
    events: int
    start: datetime | None
    end: datetime | None
    importance: float
    headline: str  # of its largest event


@dataclass(frozen=True)
class Lead:
    """One event leads to a later one."""

    source: str
    target: str
    strength: float  # from 0 to 1
    words: list[str]  # that both events use, most telling first


@dataclass(frozen=True)
class Step:
    """An event in a storyline."""

    event: str
    start: datetime | None
    size: int
    headline: str
    source: str | None  # the outlet of that headline
    branch: int  # 0 for the main line
    after: list[Lead]  # the edges into it


@dataclass(frozen=True)
class Neighbour:
    """Another storyline that feeds this one or is fed by it, and the strongest edge between them."""

    id: str
    name: str
    edges: int
    lead: Lead


@dataclass(frozen=True)
class FirstReport:
    """An outlet's first story on an event or a storyline."""

    outlet: str
    story: str
    published: datetime | None
    day_only: bool
    headline: str
    kind: str
    place: int | None  # from 1, shared where dates do not say who was first. None if undated or not a report
    stories: int  # all that the outlet has on it
    is_copy: bool


@dataclass(frozen=True)
class StorylineDetail(Shown):
    storyline: Storyline
    steps: list[Step]  # in order of time
    fed_by: list[Neighbour]
    feeds: list[Neighbour]
    volume: dict[date, int]  # stories on each day that has any
    outlets: list[FirstReport]

    def as_json(self) -> dict[str, Any]:
        parts = asdict(self)
        return parts.pop("storyline") | parts | {"volume": {str(day): count for day, count in self.volume.items()}}
