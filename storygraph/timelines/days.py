"""The days of a coverage: when each story's news happened, and how much the stories speak of each day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from storygraph.model.fitted import Signals
from storygraph.model.sets import union
from storygraph.model.story import Story
from storygraph.text.dates import Mention, is_background, mentions
from storygraph.timelines.coverage import Coverage
from storygraph.timelines.firsthand import firsthand_signals
from storygraph.timelines.leads import Lead, language_of, read_lead
from storygraph.timelines.turning import turning_signals

READ = 12_000  # characters of each story
LEAD = 450  # characters in which a report says when its news happened
FRESH = 2  # days for which a date is news; after that, it is recalled
MEMORY = 180  # days within which a day is likely to be recalled
PROLOGUE = 30  # days before its first story in which a subject may have begun

NAMED_DAY = np.dtype([("story", np.int32), ("day", np.int32), ("at", np.int32), ("recalls", bool)])


def day_it_happened(story: Story) -> date:
    """The first recent day that a dated story's lead names, or else the day on which it came out."""
    assert story.published
    published = story.published.date()
    today, language = published.toordinal(), language_of(story)
    for mention in mentions(story.text[:LEAD], published, language):
        is_fresh = _is_past_day(mention, today) and today - mention.first <= FRESH
        if is_fresh and not is_background(story.text, mention, language):
            return date.fromordinal(mention.first)
    return published


def _is_past_day(mention: Mention, today: int) -> bool:
    """Or "today". But a story's own date, written out, is its dateline or a caption's, and says nothing."""
    return mention.first == mention.last and (mention.first < today or (mention.first == today and not mention.dated))


@dataclass
class Calendar:
    coverage: Coverage
    stories: Sequence[Story]  # one for each of its rows

    @cached_property
    def mentioned(self) -> np.ndarray:
        """Each time that a story names a day, by story and then in the order of its text."""
        found = []
        for place, (story, today) in enumerate(zip(self.stories, self.coverage.days.tolist())):
            for mention in mentions(story.text[:READ], date.fromordinal(today), language_of(story)):
                if _is_past_day(mention, today) or today < mention.first == mention.last:
                    found.append((place, mention.first, mention.start, mention.dated and today - mention.first > FRESH))
        return np.array(found, NAMED_DAY)

    @cached_property
    def named(self) -> np.ndarray:
        """Those of the `mentioned` days that had come."""
        return self.mentioned[~self._is_ahead]

    @cached_property
    def _is_ahead(self) -> np.ndarray:
        return self.mentioned["day"] > self.coverage.days[self.mentioned["story"]]

    @cached_property
    def happened(self) -> np.ndarray:
        """For each story, the day of its news."""
        return np.array([day_it_happened(story).toordinal() for story in self.stories])

    @cached_property
    def days(self) -> np.ndarray:
        """Every day of which anything is told, ascending."""
        return union(self.happened, self.named["day"])

    def between(self, since: date | None, until: date | None) -> np.ndarray:
        """Which of the `days` are in the span. By default, what the stories recall of long before is left out."""
        first = since.toordinal() if since else self.coverage.days[0] - PROLOGUE
        return (self.days >= first) & (self.days <= (until or date.max).toordinal())

    @cached_property
    def day_of(self) -> np.ndarray:
        """For each story, the place in `days` of the day that its news happened."""
        return self.days.searchsorted(self.happened)

    def best_by_day(self, odds: np.ndarray) -> np.ndarray:
        best = np.full(len(self.days), -np.inf)
        np.maximum.at(best, self.day_of, odds)
        return best

    @cached_property
    def leads(self) -> list[Lead]:
        """Only those of the stories that may be quoted are read."""
        return [read_lead(story) if may else Lead() for story, may in zip(self.stories, self.coverage.quotable)]

    @cached_property
    def story_signals(self) -> Signals:
        coverage = self.coverage
        late = {"days late": coverage.days - self.happened}
        return turning_signals(coverage) | firsthand_signals(coverage, self.leads) | late

    @cached_property
    def day_signals(self) -> Signals:
        """What marks a day of `days` that editors would list."""
        mass, published = self.coverage.mass, self.coverage.days
        own, so_far = np.bincount(self.day_of, mass, len(self.days)), np.append(0, mass.cumsum())

        def up_to(days: np.ndarray) -> np.ndarray:
            return so_far[published.searchsorted(days, "right")]

        return {
            "told": np.log1p(own + self._naming(self.named[~self.named["recalls"]])),
            "recalled": np.log1p(self._naming(self.named[self.named["recalls"]])),
            "awaited": np.log1p(self._naming(self.mentioned[self._is_ahead])),
            "stories since": np.log1p(up_to(self.days + MEMORY) - up_to(self.days)),  # which could have recalled it
            "week after": np.log1p(up_to(self.days + 7) - up_to(self.days)),
        }

    def _naming(self, mentioned: np.ndarray) -> np.ndarray:
        """For each day, the mass of the stories that name it among these mentions."""
        mentioned = mentioned[np.isin(mentioned["day"], self.days)]
        story, day = np.unique([mentioned["story"], mentioned["day"]], axis=1)
        return np.bincount(self.days.searchsorted(day), self.coverage.mass[story], len(self.days))
