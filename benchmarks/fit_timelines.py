"""Fit timelines/weights.json, and score timelines with each archive or topic left out of the fit.

Usage: python benchmarks/fit_timelines.py CORPORA STORES [--write]

CORPORA holds NAME.jsonl.gz with NAME.key.json (storylines, each with a query and its moments), and timeline17.jsonl.gz
with timeline17.editors.json. Analysed stores are kept in the folder STORES; empty it after changing `detect`.
"""

import json
import re
import sys
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from statistics import mean

import numpy as np
from common import rows, visible, write
from keyed import fit_choice, stacked
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import storygraph
from storygraph.model.fitted import Signals, Weights, fitted_weights
from storygraph.timelines.days import Calendar
from storygraph.timelines.drawing import Drawing, Model
from storygraph.timelines.turning import turning_signals
from storygraph.workspace import subjects
from storygraph.workspace.facade import Workspace
from storygraph.workspace.gathering import calendar_of

WEIGHTS = Path(__file__).parents[1] / "storygraph" / "timelines" / "weights.json"
ENTRIES = 12
MAJOR = 3  # times as much as a minor moment
AROUND = 0.05  # what a story that only reacts to a moment is worth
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
    """A subject with the moments of a key, or a whole archive with one timeline by editors."""

    archive: str
    calendar: Calendar
    moments: list[Moment]
    whole: bool

    @property
    def weighted(self) -> list[Moment]:
        return [moment for moment in self.moments for _ in range(MAJOR if moment.major and not self.whole else 1)]

    def drawing(self, model: Model) -> Drawing:
        ends = [date.fromordinal(self.moments[at].day) if self.whole else None for at in (0, -1)]
        return Drawing(self.calendar, model, self.calendar.between(*ends))

    def turning(self) -> list[Choice]:
        signals = turning_signals(self.calendar.coverage)
        return [(signals, moment.reports + AROUND * moment.around) for moment in self.weighted]

    def day(self, turning: Weights) -> list[Choice]:
        drawing = self.drawing(Model(turning, {}, {}))
        signals = {name: values[drawing.days] for name, values in drawing.day_signals().items()}
        return [(signals, self.calendar.days[drawing.days] == moment.day) for moment in self.weighted]

    def telling(self, turning: Weights) -> list[Choice]:
        """Among a day's quotations: one of a moment's reports, and one that shares the key's or the editors' words."""
        drawing, choices = self.drawing(Model(turning, {}, {})), []
        for moment in self.moments:
            days = [moment.day] if self.whole else self.calendar.happened[moment.reports]
            for place in np.flatnonzero(np.isin(self.calendar.days, days)):
                if quotations := (telling := drawing.telling(place)).quotations:
                    shared = np.array([overlap(" ".join(each.stems), moment.words) for each in quotations])
                    is_report = [self.whole or (moment.reports[q.story] and not q.looks_back) for q in quotations]
                    worth = shared**3 if self.whole else is_report * (0.1 + shared) ** 2
                    choices.append((telling.signals(drawing.signals), worth))
        return choices

    def scores(self, weights: dict[str, Weights]) -> dict[str, list[float]]:
        length = len(self.moments) if self.whole else ENTRIES
        lines = self.drawing(Model.fitted(self.whole, weights)).draw(length)
        if self.whole:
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


def questions(corpora: Path, stores: Path) -> list[Question]:
    def day(text: str) -> int:
        return date.fromisoformat(text[:10]).toordinal()

    def ask(archive: str, calendar: Calendar, moments: list[Moment], whole: bool) -> None:
        found.append(Question(archive, calendar, moments, whole))
        found[-1].scores(fitted_weights("storygraph.timelines"))  # reads all that it needs while the store is open

    found: list[Question] = []
    for path in sorted(corpora.glob("*.key.json")):
        name = path.name.removesuffix(".key.json")
        with opened(stores, name, rows(corpora / f"{name}.jsonl.gz")) as graph, graph.reading() as snapshot:
            for storyline in json.loads(path.read_text())["storylines"]:
                calendar = calendar_of(snapshot, subjects.named(snapshot, storyline["query"]), None, None)
                ids = [story.id for story in calendar.stories]
                moments = [
                    Moment(
                        day(m["date"]),
                        f"{m['what']} {m['also']}",
                        m["major"],
                        np.isin(ids, m["reports"]),
                        np.isin(ids, m["around"]),
                    )
                    for m in storyline["moments"]
                ]
                ask(name, calendar, moments, whole=False)
    stories = rows(corpora / "timeline17.jsonl.gz")
    for topic, timelines in json.loads((corpora / "timeline17.editors.json").read_text()).items():
        with (
            opened(stores, topic, [s for s in stories if s["storyline"] == topic]) as graph,
            graph.reading() as snapshot,
        ):
            calendar = calendar_of(snapshot, subjects.named(snapshot, ""), None, None)
            for entries in timelines:
                ask(topic, calendar, [Moment(day(entry["date"]), entry["text"]) for entry in entries], whole=True)
    return found


def conditional_logit(choices: list[Choice]) -> Weights:
    choice = np.repeat(np.arange(len(choices)), [len(worth) for _, worth in choices])
    worth = np.concatenate([worth for _, worth in choices])
    return fit_choice(stacked([signals for signals, _ in choices]), choice, worth, SHRINKAGE)


def fit(asked: list[Question]) -> dict[str, Weights]:
    keyed, wholes = [q for q in asked if not q.whole], [q for q in asked if q.whole]
    turning = conditional_logit([choice for q in keyed for choice in q.turning()])
    weights = {"turning": turning}
    for scope, some in (("a subject", keyed), ("an archive", wholes)):
        weights[f"day of {scope}"] = conditional_logit([choice for q in some for choice in q.day(turning)])
        weights[f"telling of {scope}"] = conditional_logit([choice for q in some for choice in q.telling(turning)])
    return weights


def report(asked: list[Question]) -> None:
    editors: dict[str, list[float]] = {}
    for archive in dict.fromkeys(q.archive for q in asked):
        weights, own = fit([q for q in asked if q.archive != archive]), [q for q in asked if q.archive == archive]
        scores = [q.scores(weights) for q in own]
        pooled = {figure: [value for score in scores for value in score[figure]] for figure in scores[0]}
        print(f"{archive:16}", *(f"{figure} {np.mean(values):.3f}" for figure, values in pooled.items()))
        for figure in pooled if own[0].whole else ():
            editors.setdefault(figure, []).extend(pooled[figure])
    print(f"{'Timeline17':16}", *(f"{figure} {mean(values):.3f}" for figure, values in editors.items()))


if __name__ == "__main__":
    asked = questions(Path(sys.argv[1]), Path(sys.argv[2]))
    report(asked)
    if "--write" in sys.argv:
        WEIGHTS.write_text(json.dumps(fit(asked), indent=2) + "\n")
