"""Fit timelines/weights.json, and score timelines with each archive or topic left out of the fit.

Usage: python benchmarks/fit_timelines.py CORPORA STORES [--write]

CORPORA holds NAME.jsonl.gz with NAME.key.json (storylines, each with a query and its moments), and timeline17.jsonl.gz
with timeline17.editors.json. Analysed stores are kept in the folder STORES; empty it after changing `detect`.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import mean

import numpy as np
from common import rows, visible, write
from keyed import fit_choice, stacked
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import storygraph
from storygraph.model.fitted import Signals, Weights
from storygraph.timelines.days import Calendar
from storygraph.timelines.drawing import Drawing, Model
from storygraph.workspace.facade import Workspace
from storygraph.workspace.telling import subjects
from storygraph.workspace.telling.gathering import calendar_of
from storygraph.workspace.telling.timelines import SMALL_ARCHIVE

WEIGHTS = Path(__file__).parents[1] / "storygraph" / "timelines" / "weights.json"
ENTRIES = 12
MAJOR = 3  # times as much as a minor moment
AROUND = 0.05  # what a story that only reacts to a moment is worth
BARE = 0.2  # and a report that is only a headline
SHRINKAGE = 1.0

Choice = tuple[Signals, np.ndarray]  # some candidates, and how much each deserves to be chosen


@dataclass
class Moment:
    day: int
    words: str
    major: bool = True
    reports: np.ndarray = field(default_factory=lambda: np.empty(0, bool))  # over the coverage
    around: np.ndarray = field(default_factory=lambda: np.empty(0, bool))


@dataclass
class Question:
    """A subject with the moments of a key, or a whole archive with those of one timeline by editors."""

    archive: str
    calendar: Calendar
    moments: list[Moment]
    by_editors: bool = False  # then the moments have no stories

    @property
    def weighted(self) -> list[Moment]:
        return [moment for moment in self.moments for _ in range(MAJOR if moment.major and not self.by_editors else 1)]

    def drawing(self, model: Model) -> Drawing:
        ends = [date.fromordinal(self.moments[at].day) if self.by_editors else None for at in (0, -1)]
        return Drawing(self.calendar, model, self.calendar.between(*ends))

    def turning(self) -> list[Choice]:
        quotable = self.calendar.coverage.quotable
        signals = {name: values[quotable] for name, values in self.calendar.story_signals.items()}
        return [(signals, (moment.reports + AROUND * moment.around)[quotable]) for moment in self.weighted]

    def day(self, turning: Weights) -> list[Choice]:
        drawing = self.drawing(Model(turning, {}, {}))
        signals = {name: values[drawing.days] for name, values in drawing.day_signals().items()}
        return [(signals, self.calendar.days[drawing.days] == moment.day) for moment in self.weighted]

    def telling(self, turning: Weights) -> list[Choice]:
        """Among a day's quotations: one of a moment's reports, and one that shares the key's or the editors' words."""
        drawing, choices = self.drawing(Model(turning, {}, {})), []
        for moment in self.moments:
            days = [moment.day] if self.by_editors else self.calendar.happened[moment.reports]
            for place in np.flatnonzero(np.isin(self.calendar.days, days)):
                if quotations := (telling := drawing.telling(place)).quotations:
                    shared = np.array([overlap(" ".join(each.stems), moment.words) for each in quotations])
                    if self.by_editors:
                        worth = shared**5
                    else:
                        worth = [
                            moment.reports[q.story] * (not q.looks_back) * (1 if q.text else BARE) for q in quotations
                        ]
                        worth *= (0.1 + shared) ** 2
                    choices.append((telling.signals(), worth))
        return choices

    def scores(self, weights: dict[str, Weights]) -> dict[str, list[float]]:
        length = len(self.moments) if self.by_editors else ENTRIES
        lines = self.drawing(Model.fitted(self.calendar if self.by_editors else None, weights)).draw(length)
        if self.by_editors:
            ours = {line.day: line.quotation.text for line in lines}
            agreed = [overlap(ours[m.day], m.words) for m in self.moments if m.day in ours]
            return {"dates": [2 * len(agreed) / (len(lines) + length)], "words": [mean(agreed or [0])]}
        chosen = [line.quotation.story for line in lines]
        return {
            "major moments": [(m.reports | m.around)[chosen].any() for m in self.moments if m.major],
            "straight": [m.reports[s] for m in self.moments for s in chosen if m.reports[s] or m.around[s]],
        }


def overlap(sentence: str, reference: str) -> float:
    ours, theirs = (
        {w[:6] for w in re.findall(r"\w+", text.lower()) if w not in ENGLISH_STOP_WORDS}
        for text in (sentence, reference)
    )
    return len(ours & theirs) / max(len(ours), 8)


def opened(stores: Path, name: str, stories: list[dict]) -> Workspace:
    is_new = not (stores / f"{name}.db").exists()
    graph = storygraph.open(stores / f"{name}.db")
    if is_new:
        graph.ingest(write(visible(stories), stores / f"{name}.jsonl"))
        graph.detect()
    return graph


def questions(corpora: Path, stores: Path) -> Iterator[Question]:
    """The store of each is open until the next is asked for."""
    for path in sorted(corpora.glob("*.key.json")):
        name, storylines = path.name.removesuffix(".key.json"), json.loads(path.read_text())["storylines"]
        with opened(stores, name, rows(corpora / f"{name}.jsonl.gz")) as graph, graph.reading() as snapshot:
            for storyline in storylines:
                calendar = calendar_of(snapshot, subjects.named(snapshot, storyline["query"]), None, None)
                ids = [story.id for story in calendar.stories]
                yield Question(name, calendar, [keyed_moment(moment, ids) for moment in storyline["moments"]])
    stories = rows(corpora / "timeline17.jsonl.gz")
    for topic, timelines in json.loads((corpora / "timeline17.editors.json").read_text()).items():
        own = [story for story in stories if story["storyline"] == topic]
        with opened(stores, topic, own) as graph, graph.reading() as snapshot:
            calendar = calendar_of(snapshot, subjects.named(snapshot, ""), None, None, SMALL_ARCHIVE)
            for entries in timelines:
                moments = [Moment(date.fromisoformat(entry["date"]).toordinal(), entry["text"]) for entry in entries]
                yield Question(topic, calendar, moments, by_editors=True)


def keyed_moment(moment: dict, ids: list[str]) -> Moment:
    day, words = date.fromisoformat(moment["date"]).toordinal(), f"{moment['what']} {moment['also']}"
    return Moment(day, words, moment["major"], np.isin(ids, moment["reports"]), np.isin(ids, moment["around"]))


def loaded(corpora: Path, stores: Path) -> list[Question]:
    asked = []
    for question in questions(corpora, stores):
        coverage = question.calendar.coverage
        _ = question.calendar.story_signals, coverage.openings, coverage.analysis.development  # read from the store
        asked.append(question)
    return asked


def conditional_logit(choices: list[Choice]) -> Weights:
    choice = np.repeat(np.arange(len(choices)), [len(worth) for _, worth in choices])
    worth = np.concatenate([worth for _, worth in choices])
    return fit_choice(stacked([signals for signals, _ in choices]), choice, worth, SHRINKAGE)


def fit(asked: list[Question]) -> dict[str, Weights]:
    keyed, wholes = [q for q in asked if not q.by_editors], [q for q in asked if q.by_editors]
    turning = conditional_logit([choice for q in keyed for choice in q.turning()])
    weights = {"turning": turning}
    for scope, some in (("a subject", keyed), ("an archive", wholes)):
        weights[f"day of {scope}"] = conditional_logit([choice for q in some for choice in q.day(turning)])
        weights[f"telling of {scope}"] = conditional_logit([choice for q in some for choice in q.telling(turning)])
    for name in ("like its title", "decisive title"):  # Timeline17 has no titles to fit these on
        weights["telling of an archive"][name] = weights["telling of a subject"][name]
    return weights


def report(asked: list[Question]) -> None:
    weights = {name: fit([q for q in asked if q.archive != name]) for name in {q.archive for q in asked}}
    pooled: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for q in asked:
        for figure, values in q.scores(weights[q.archive]).items():
            for row in [q.archive, "Timeline17"] if q.by_editors else [q.archive]:
                pooled[row][figure] += values
    for row, figures in pooled.items():
        print(f"{row:16}", *(f"{figure} {np.mean(values):.3f}" for figure, values in figures.items()))


if __name__ == "__main__":
    asked = loaded(Path(sys.argv[1]), Path(sys.argv[2]))
    report(asked)
    if "--write" in sys.argv:
        WEIGHTS.write_text(json.dumps(fit(asked), indent=2) + "\n")
