"""Choose a timeline's entries: the best day and the best way to tell it, and again, discounting what has been told."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from storygraph.model.fitted import Signals, chance, log_odds
from storygraph.model.sets import unique
from storygraph.timelines.days import Calendar
from storygraph.timelines.model import Model
from storygraph.timelines.telling import SHORT, Quotation, Telling
from storygraph.timelines.told import Told

SHORTEST, FEW_EVENTS, LONGEST = 5, 8, 20  # entries, by default
MINOR = 4.5  # log odds below the best report
REPEAT = 0.65  # a sentence repeats an entry if they share so much of the shorter one
FLAWED = 2.0  # log odds for each flaw of a sentence, which no key shows
# To the fit, a reaction is no worse than any other wrong choice. To a reader it is, so a story also loses log odds:
FIRSTHAND = 2  # times the log of the chance that it is no reaction,
HEDGED, IN_A_WAKE = 0.5, 3.0  # for each hedge, and for coming just after an entry in its event


class Anchor(NamedTuple):
    """A happening that a timeline leads to or from. It counts as told, and no entry of its day is a look back."""

    day: int
    same_news: np.ndarray  # which stories tell it,
    barred: np.ndarray  # and which are on its wrong side


class Line(NamedTuple):
    day: int
    quotation: Quotation


@dataclass
class Drawing:
    calendar: Calendar
    model: Model
    days: np.ndarray  # which of the calendar's may be told of
    anchor: Anchor | None = None

    def __post_init__(self) -> None:
        self.unused = self.calendar.coverage.quotable & self.days[self.calendar.day_of]
        self.told = Told(self.calendar)
        self.lines: list[Line] = []
        self._day_discount = np.where(self.days, 0.0, np.inf)
        self._weigh()
        if self.anchor:
            self._start_from(self.anchor)

    def draw(self, length: int | None = None) -> list[Line]:
        """In time order. Without a length, it also ends when only minor news is left."""
        most, places = length or self._fitting_length(), np.arange(len(self.days))
        minor = -np.inf if length else self.odds.max(initial=-np.inf) - MINOR
        while len(self.lines) < most and np.isfinite(self._day_discount).any():
            if len(self.lines) >= SHORTEST and self.odds.max() < minor:
                break
            place = int((log_odds(self.model.day, self.day_signals()) - self._day_discount).round(6).argmax())
            if line := self._line(place):
                self.lines.append(line)
            self._close(places == place, self.model.same_day if line else 0)
        return sorted(self.lines, key=lambda line: (line.day, line.quotation.story))

    def day_signals(self) -> Signals:
        best = self.calendar.best_by_day(self.odds)
        reported = np.isfinite(best)
        shortfall = np.where(reported, best - best.max(where=reported, initial=-99), 0)
        return self.calendar.day_signals | {"best report": shortfall, "no report": ~reported}

    def telling(self, place: int) -> Telling:
        odds = np.where(self.calendar.day_of == place, self.odds, -np.inf)
        return Telling(self.calendar, int(self.calendar.days[place]), odds)

    def story_signals(self) -> Signals:
        return self.calendar.story_signals | self.told.signals()

    def tell(self, story: int) -> None:
        """Take the story's news as told."""
        self.told.add(story)
        self._weigh()

    def _start_from(self, anchor: Anchor) -> None:
        self.unused &= ~(anchor.same_news | anchor.barred)
        if anchor.same_news.any():
            self.told.add(int(anchor.same_news.argmax()))
        self._weigh()
        self._close(self.calendar.days == anchor.day, self.model.same_day / 2)

    def _weigh(self) -> None:
        """Set each story's `odds` of being the next entry: -inf if it may not be."""
        signals = self.story_signals()
        firsthand = chance(log_odds(self.model.firsthand, signals))
        self.unused &= ~self.told.same_news
        odds = log_odds(self.model.turning, signals) + FIRSTHAND * np.log(firsthand)
        odds -= self.model.wariness * (HEDGED * signals["hedges"] + IN_A_WAKE * self.told.in_a_wake)
        self.odds = np.where(self.unused, odds, -np.inf)

    def _fitting_length(self) -> int:
        """An entry for each event of a small affair. A large one's go with the root of its reports, to five a day."""
        coverage, reports = self.calendar.coverage, np.isfinite(self.odds)
        events = len(unique(coverage.analysis.event[coverage.rows[reports]]))
        by_reports = round(1 + 1.1 * np.sqrt(coverage.mass[reports].sum()))
        by_days = SHORTEST * len(unique(self.calendar.day_of[reports]))
        return min(max(min(by_reports, by_days), min(events, FEW_EVENTS)), LONGEST)

    def _close(self, day: np.ndarray, discount: float) -> None:
        """A day that has had its turn gets another only if it has reports left."""
        self._day_discount[day] += discount if np.isfinite(self.odds[day[self.calendar.day_of]]).any() else np.inf

    def _line(self, place: int) -> Line | None:
        """The day's best line, unless that only repeats another. Either way, its best report is used up."""
        telling = self.telling(place)
        quotations = telling.quotations
        if telling.reports:
            self.unused[telling.odds.argmax()] = False
            self.odds[telling.odds.argmax()] = -np.inf
        repeating = {each.story for each in quotations if not each.place and self._is_repeat(each, telling.day)}
        repeats = [each.story in repeating or self._is_repeat(each, telling.day) for each in quotations]
        choices = [at for at, each in enumerate(quotations) if not (each.looks_back and repeats[at])]
        if not choices:
            return None
        odds = log_odds(self.model.telling, telling.signals()) - FLAWED * np.array([each.flaws for each in quotations])
        best = choices[odds[choices].round(6).argmax()]
        chosen = quotations[best] if quotations[best].text else telling.in_full(quotations[best])
        if not chosen.looks_back:
            for story in sorted({quotations[best].story, chosen.story}):
                self.tell(story)
        return None if repeats[best] or self._is_repeat(chosen, telling.day) else Line(telling.day, chosen)

    def _is_repeat(self, new: Quotation, day: int) -> bool:
        """By a sentence with the same words, beyond the subject's own; or by much the same headline on the same day."""
        for then, told in self.lines:
            shorter = max(min(len(new.own_stems), len(told.own_stems)), SHORT / 2)
            same_headline = len(new.title & told.title) > REPEAT * len(new.title | told.title)
            if len(new.own_stems & told.own_stems) > REPEAT * shorter or (then == day and same_headline):
                return True
        return False
