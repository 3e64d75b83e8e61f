"""Choose a timeline's entries: the best day and the best way to tell it, and again, discounting what has been told."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from storygraph.model.fitted import Signals, Weights, fitted_weights, log_odds
from storygraph.model.sets import unique
from storygraph.timelines.days import Calendar
from storygraph.timelines.telling import SHORT, Quotation, Telling

FEW_EVENTS, LONGEST = 8, 20  # entries, by default
REPEAT = 0.65  # a sentence repeats an entry if they share so much of the shorter one
SOME_RECALLED = 6  # days, with which an archive's own weights count half
FLAWED = 2.0  # log odds for each flaw of a sentence, which no key shows
# What is lost, in log odds, to an entry that is already chosen:
SAME_DAY = 2.0  # by its day; and twice that in an archive's history, which editors write a day to an entry
RETOLD, FOLLOWED_UP = 6.0, 3.0  # by a report: times their likeness, and for coming after it in the same event
FADES = 2.0  # days


class Model(NamedTuple):
    turning: Weights
    day: Weights
    telling: Weights
    same_day: float = SAME_DAY

    @classmethod
    def fitted(cls, archive: Calendar | None = None, weights: dict[str, Weights] | None = None) -> "Model":
        """For a subject, whose stories recall other matters too. Or for a whole archive, where all that is recalled is
        part of its history, and is the better guide the more days there are of it.
        """
        fitted = weights or fitted_weights(__package__)
        recalled = np.count_nonzero(archive.day_signals["recalled"][archive.between(None, None)]) if archive else 0
        trust = recalled**2 / (recalled**2 + SOME_RECALLED**2)

        def blended(part: str) -> Weights:
            subject, whole = fitted[f"{part} of a subject"], fitted[f"{part} of an archive"]
            return {name: (1 - trust) * subject[name] + trust * whole[name] for name in subject}

        return cls(fitted["turning"], blended("day"), blended("telling"), SAME_DAY * (1 + trust))


class Line(NamedTuple):
    day: int
    quotation: Quotation


@dataclass
class Drawing:
    calendar: Calendar
    model: Model
    days: np.ndarray  # which of the calendar's may be told of

    def __post_init__(self) -> None:
        allowed = self.calendar.coverage.quotable & self.days[self.calendar.day_of]
        self.odds = np.where(allowed, log_odds(self.model.turning, self.calendar.story_signals), -np.inf)
        self.lines: list[Line] = []
        self._day_discount = np.where(self.days, 0.0, np.inf)

    def start_from(self, day: int, told: np.ndarray, barred: np.ndarray) -> None:
        """Take some stories' news, on that day, as already told. No entry of the day is then a look back."""
        if told.any():
            self.discount(int(np.flatnonzero(told)[0]))
        self.odds[told | barred] = -np.inf
        self._close(self.calendar.days == day, self.model.same_day / 2)

    def draw(self, length: int | None = None) -> list[Line]:
        """In time order."""
        length, places = length or self._fitting_length(), np.arange(len(self.days))
        while len(self.lines) < length and np.isfinite(self._day_discount).any():
            place = int((log_odds(self.model.day, self.day_signals()) - self._day_discount).round(6).argmax())
            if line := self._told(place):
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

    def discount(self, story: int) -> None:
        """Make less of the reports that tell what this story has told, or only follow it up."""
        coverage, gaps = self.calendar.coverage, self.calendar.happened - self.calendar.happened[story]
        event, development = coverage.analysis.event[coverage.rows], coverage.analysis.development[coverage.rows]
        follows_up = (event == event[story]) & (gaps >= 0)
        self.odds -= (RETOLD * coverage.likeness[story] + FOLLOWED_UP * follows_up) * np.exp(-np.abs(gaps) / FADES)
        self.odds[(development == development[story]) & (development >= 0)] = -np.inf
        self.odds[story] = -np.inf

    def _fitting_length(self) -> int:
        """An entry for each event of a small affair. A large one's grow with the square root of its reports."""
        coverage, reports = self.calendar.coverage, np.isfinite(self.odds)
        events = len(unique(coverage.analysis.event[coverage.rows[reports]]))
        return min(max(round(1 + 1.1 * np.sqrt(coverage.mass[reports].sum())), min(events, FEW_EVENTS)), LONGEST)

    def _close(self, day: np.ndarray, discount: float) -> None:
        """A day that has had its turn gets another only if it has reports left."""
        self._day_discount[day] += discount if np.isfinite(self.odds[day[self.calendar.day_of]]).any() else np.inf

    def _told(self, place: int) -> Line | None:
        """The day's best line, unless that only repeats another. Either way, its best report is used up."""
        telling = self.telling(place)
        quotations = telling.quotations
        if telling.reports:
            self.odds[telling.odds.argmax()] = -np.inf
        repeating = {each.story for each in quotations if not each.place and self._is_told(each, telling.day)}
        repeats = [each.story in repeating or self._is_told(each, telling.day) for each in quotations]
        choices = [at for at, each in enumerate(quotations) if not (each.looks_back and repeats[at])]
        if not choices:
            return None
        odds = log_odds(self.model.telling, telling.signals()) - FLAWED * np.array([each.flaws for each in quotations])
        best = choices[odds[choices].round(6).argmax()]
        if not quotations[best].looks_back:
            self.discount(quotations[best].story)
        return None if repeats[best] else Line(telling.day, quotations[best])

    def _is_told(self, new: Quotation, day: int) -> bool:
        """By a sentence with the same words, beyond the subject's own; or by much the same headline on the same day."""
        for then, told in self.lines:
            shorter = max(min(len(new.own_terms), len(told.own_terms)), SHORT / 2)
            same_headline = len(new.title & told.title) > REPEAT * len(new.title | told.title)
            if len(new.own_terms & told.own_terms) > REPEAT * shorter or (then == day and same_headline):
                return True
        return False
