"""Choose a timeline's entries: the best day and the best way to tell it, and again, discounting what has been told."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from storygraph.model.fitted import Signals, Weights, fitted_weights, log_odds
from storygraph.timelines.days import Calendar
from storygraph.timelines.telling import SHORT, Quotation, Telling

SHORTEST, LONGEST = 3, 20  # by default
REPEAT = 0.65  # a sentence repeats an entry if they share so much of the shorter one
# What is lost, in log odds, to an entry that is already chosen:
SAME_DAY = 4.0  # by its day
NEARBY = 0.2  # by the days around it, fading over the usual gap between entries
RETOLD, FADES = 6.0, 2.0  # by a report, times their likeness, fading over so many days


class Model(NamedTuple):
    turning: Weights
    day: Weights
    telling: Weights

    @classmethod
    def fitted(cls, whole_archive: bool, weights: dict[str, Weights] | None = None) -> "Model":
        """All that an archive recalls is part of its history, but a subject's stories recall other matters too."""
        weights, scope = weights or fitted_weights(__package__), "an archive" if whole_archive else "a subject"
        return cls(weights["turning"], weights[f"day of {scope}"], weights[f"telling of {scope}"])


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
        self._close(self.calendar.days == day, SAME_DAY / 2)

    def draw(self, length: int | None = None) -> list[Line]:
        """In time order. By default their number grows with the square root of the coverage."""
        calendar, places = self.calendar, np.arange(len(self.days))
        reports = calendar.coverage.mass[np.isfinite(self.odds)].sum()
        length = length or int(np.clip(round(1 + 1.2 * np.sqrt(reports)), SHORTEST, LONGEST))
        while len(self.lines) < length and np.isfinite(self._day_discount).any():
            place = int((log_odds(self.model.day, self.day_signals()) - self._day_discount).round(6).argmax())
            if line := self._told(place):
                self.lines.append(line)
                self._day_discount += NEARBY * np.exp(-np.abs(places - place) * length / self.days.sum())
            self._close(places == place, SAME_DAY if line else 0)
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
        """Make less of the reports that tell what this story has told."""
        calendar = self.calendar
        nearness = np.exp(-np.abs(calendar.happened - calendar.happened[story]) / FADES)
        self.odds -= RETOLD * calendar.coverage.likeness[story] * nearness
        self.odds[story] = -np.inf

    def _close(self, day: np.ndarray, discount: float) -> None:
        """A day that has had its turn gets another only if it has reports left."""
        self._day_discount[day] += discount if np.isfinite(self.odds[day[self.calendar.day_of]]).any() else np.inf

    def _told(self, place: int) -> Line | None:
        """The day's best line, unless that only repeats another. Either way, its best report is used up."""
        telling = self.telling(place)
        repeats = np.array([any(_repeats(each, line.quotation) for line in self.lines) for each in telling.quotations])
        is_open = ~(repeats & [each.looks_back for each in telling.quotations]) if len(repeats) else repeats
        if not is_open.any():
            return None
        best = int(np.where(is_open, log_odds(self.model.telling, telling.signals()).round(6), -np.inf).argmax())
        if telling.reports:
            self.odds[telling.odds.argmax()] = -np.inf
        if not telling.quotations[best].looks_back:
            self.discount(telling.quotations[best].story)
        return None if repeats[best] else Line(telling.day, telling.quotations[best])


def _repeats(one: Quotation, other: Quotation) -> bool:
    shorter = min(len(one.stems), len(other.stems))
    return len(one.stems & other.stems) > REPEAT * max(shorter, SHORT / 2)
