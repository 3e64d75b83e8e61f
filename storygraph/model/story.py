"""A news story, as read from an export and as kept in a store."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any


@dataclass(slots=True)
class Story:
    id: str = ""  # empty until the story is given or derives one
    title: str = ""
    text: str = ""
    published: datetime | None = None  # always in UTC
    day_only: bool = False  # the export gave no time of day, so `published` is that day's midnight
    source: str | None = None
    url: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)  # the export's other columns, as JSON values
    ingest: int = 0  # the number of the ingest that added it
    language: str | None = None  # as the export gave it; once stored, the one that its words were read in

    @property
    def headline(self) -> str:
        """The title, or the opening words of a story that has none."""
        opening = " ".join(self.text[:200].split())
        return self.title or (opening if len(opening) <= 90 else opening[:90].rsplit(" ", 1)[0] + "…") or self.id
