"""The ways to tell of a day's news, and what marks the best: the sentence that says what most witnesses say."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from storygraph.model.fitted import Signals
from storygraph.model.groups import group_of
from storygraph.text.dates import mentions
from storygraph.text.sentences import OPENING, UNQUOTABLE, flaws, sentences, sentences_around
from storygraph.timelines.days import LEAD, Calendar
from storygraph.timelines.leads import language_of, stems_of, words_of
from storygraph.timelines.turning import ALIKE

REPORTS, SENTENCES, LOOK_BACKS = 6, 3, 10  # so many of each report's opening, and so many from later stories
TEASER = 0.5  # flaws: a sentence with so many does not push the lead down
OPENING_DATE = 30  # characters
SAME_NEWS = 0.6  # of a headline's stems
SHORT = 8  # stems: a sentence gains nothing by having fewer


@dataclass
class Quotation:
    story: int  # its place in the coverage
    text: str  # "" if the story has nothing to quote
    stems: set[str]  # of the text, or else of the headline
    own_stems: set[str]  # less the whole subject's
    title: set[str]  # the stems of its story's
    flaws: float
    days: set[int]  # that it names
    place: int  # how many clean sentences of its story come before it
    looks_back: bool = False  # its story is not a report of the day


@dataclass
class Telling:
    """A day, with the log odds that each story reports a turning point of it: -inf for those that may not."""

    calendar: Calendar
    day: int
    odds: np.ndarray

    @cached_property
    def likeness(self) -> np.ndarray:
        """Of each story to the day's best."""
        best = int(self.odds.argmax())
        likeness = self.calendar.coverage.likeness[best].copy()
        likeness[best] = max(likeness.max(where=np.isfinite(self.odds), initial=0), ALIKE)
        return likeness

    @cached_property
    def reports(self) -> list[int]:
        best_first = np.argsort(-(self.odds + np.log(self.likeness + 0.01)).round(6), kind="stable")[:REPORTS]
        return best_first[np.isfinite(self.odds[best_first])].tolist()

    @cached_property
    def quotations(self) -> list[Quotation]:
        return [each for story in self.reports for each in self._opening(story)] + list(self._look_backs())

    def signals(self) -> Signals:
        """One value for each of the `quotations`, of which there must be some."""
        quoted, coverage, turning = self.quotations, self.calendar.coverage, self.calendar.story_signals
        story, looks_back = np.array([q.story for q in quoted]), np.array([q.looks_back for q in quoted])
        of_report = {
            "turning": np.nan_to_num(self.odds[story], neginf=0) - np.nan_to_num(self.odds.max(), neginf=0),
            "like the best": np.log(self.likeness[story] / self.likeness.max() + 0.03),
            "straight": turning["straight"][story],
            "acts": turning["acts"][story],
            "hedges": turning["hedges"][story],
            "reports before it": np.log1p((coverage.times[self.reports] < coverage.times[story, None]).sum(axis=1)),
            "late in its story": np.array([q.place / (q.place + 0.5) for q in quoted]),
            "like its title": np.array([len(q.stems & q.title) / (len(q.title) + 1) for q in quoted]),
        }
        return {name: np.where(looks_back, 0, values) for name, values in of_report.items()} | {
            "looks back": looks_back,
            "no sentence": np.array([not q.text for q in quoted]),
            "length": np.log([max(len(q.stems), SHORT) for q in quoted]),
            "names the day": np.array([self.day in q.days for q in quoted]),
            "names another": np.array([bool(q.days - {self.day}) for q in quoted]),
            "as reported": _agreement(quoted, [q for q in quoted if not q.looks_back and not q.place]),
            "of the day": self._usual(np.isin(self.calendar.happened, (self.day, self.day + 1))),
            "of the subject": self._usual(np.ones(len(self.odds), bool)),
            "as recalled": _agreement(quoted, [q for q in quoted if q.looks_back]),
        }

    def in_full(self, flash: Quotation) -> Quotation:
        """For a bare headline, the lead of the day's report that has most of its words, if one has enough."""
        leads, rivals = self.calendar.leads, np.flatnonzero(np.isfinite(self.odds)).tolist()
        shared = {at: len(flash.stems & {*leads[at].headline, *leads[at].news}) for at in rivals}
        for at in sorted(rivals, key=lambda at: (-shared[at], -self.odds[at].round(6))):
            if shared[at] >= SAME_NEWS * len(flash.stems) and (opening := self._opening(at)) and opening[0].text:
                return opening[0]
        return flash

    def _usual(self, chosen: np.ndarray) -> np.ndarray:
        """For each quotation, how usual its words are in the openings of the chosen stories."""
        coverage, weights = self.calendar.coverage, self.calendar.coverage.mass * chosen
        share = np.append(np.sqrt(weights @ coverage.openings / (weights.sum() + 1)), 0)
        counts = np.array([len(each.stems) for each in self.quotations])
        terms = [coverage.term_of(stem) for each in self.quotations for stem in sorted(each.stems)]
        total = np.bincount(group_of(counts), share[terms], len(counts))
        return total / np.maximum(counts, SHORT)

    def _opening(self, at: int) -> list[Quotation]:
        """Its first few clean sentences, or else its headline. Nothing if its lead shows it to be a preview."""
        if self.calendar.leads[at].is_preview:
            return []
        story, found, place = self.calendar.stories[at], list[Quotation](), 0
        for text in sentences(story.text[:OPENING], language_of(story)):
            if (flawed := flaws(text, language_of(story))) < UNQUOTABLE:
                found.append(self._quotation(at, text, flawed, place))
                place += flawed < TEASER
            if len(found) == SENTENCES:
                break
        return found or [self._quotation(at, "", 0, 0)]

    def _look_backs(self) -> Iterator[Quotation]:
        """One from each other report that names the day, starting with those that give its date and belong most."""
        named = self.calendar.named[self.calendar.named["day"] == self.day]
        named = named[self.calendar.coverage.quotable[named["story"]] & ~np.isin(named["story"], self.reports)]
        named = named[np.unique(named["story"], return_index=True)[1]]
        named = named[np.lexsort((-self.calendar.coverage.belonging[named["story"]], ~named["recalls"]))]
        # A report with a headline is known to be about its lead. Without one, "on Tuesday" in any story may say more.
        is_headlined = any(self.calendar.stories[at].title for at in self.reports)
        for at, place, recalls in named[["story", "at", "recalls"]][:LOOK_BACKS].tolist():
            if (recalls or not is_headlined) and (found := self._look_back(at, place)):
                yield found

    def _look_back(self, at: int, place: int) -> Quotation | None:
        story = self.calendar.stories[at]
        for text in sentences_around(story.text, place, language_of(story)):
            if self.day in self._days(at, text):
                flawed = flaws(text, language_of(story), any_tense=place >= LEAD and self._opens_with_a_day(at, text))
                if flawed < TEASER:
                    return self._quotation(at, text, flawed, 0, looks_back=True)
        return None

    def _quotation(self, at: int, text: str, flawed: float, place: int, looks_back: bool = False) -> Quotation:
        stems = self._stems(at, text or self.calendar.stories[at].headline)
        title = set() if looks_back else self._stems(at, self.calendar.stories[at].title)
        coverage = self.calendar.coverage
        own = {stem for stem in stems if coverage.term_of(stem) not in coverage.common_terms}
        return Quotation(at, text, stems, own, title, flawed, self._days(at, text), place, looks_back)

    def _opens_with_a_day(self, at: int, text: str) -> bool:
        """As a chronology's lines do. They are in the present tense, like captions, which give their date last."""
        return self.day in self._days(at, text[:OPENING_DATE])

    def _days(self, at: int, text: str) -> set[int]:
        named = mentions(
            text, date.fromordinal(self.calendar.coverage.days[at]), language_of(self.calendar.stories[at])
        )
        return {mention.first for mention in named if mention.first == mention.last}

    def _stems(self, at: int, text: str) -> set[str]:
        return set(stems_of(words_of(text), language_of(self.calendar.stories[at])))


def _agreement(quotations: list[Quotation], witnesses: list[Quotation]) -> np.ndarray:
    """For each quotation, how much of it the witnesses from other stories say too, from 0 to 1."""
    saying = Counter(stem for witness in witnesses for stem in witness.stems)
    own = {witness.story: witness.stems for witness in witnesses}
    shared = [sum(saying[stem] - (stem in own.get(q.story, ())) for stem in q.stems) for q in quotations]
    return np.array(shared) / [max(len(q.stems), SHORT) for q in quotations] / (len(witnesses) + 1)
