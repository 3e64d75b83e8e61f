"""Questions whose right timelines are known: from the keys (see keyed.py), and from Timeline17's editors."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import numpy as np
from common import rows, visible, write

import storygraph
from storygraph.store.snapshot import Snapshot
from storygraph.timelines.drawing import Drawing
from storygraph.timelines.model import Model
from storygraph.workspace.facade import Workspace
from storygraph.workspace.telling import subjects
from storygraph.workspace.telling.gathering import calendar_of
from storygraph.workspace.telling.timelines import SMALL_ARCHIVE, side_drawing


@dataclass
class Moment:
    day: int
    words: str
    major: bool = True
    reports: np.ndarray = field(default_factory=lambda: np.empty(0, bool))  # over the coverage
    around: np.ndarray = field(default_factory=lambda: np.empty(0, bool))


@dataclass
class Question:
    archive: str
    form: str  # "by words", "one end", or "editors", whose moments have no stories
    blank: Drawing
    moments: list[Moment]

    def __post_init__(self) -> None:
        calendar = self.blank.calendar
        _ = calendar.story_signals, calendar.coverage.openings, calendar.coverage.analysis.development  # read them now

    def drawing(self, model: Model) -> Drawing:
        return replace(self.blank, model=model)


def questions(corpora: Path, stores: Path) -> Iterator[Question]:
    for path in sorted(corpora.glob("*.key.json")):
        name = path.name.removesuffix(".key.json")
        with opened(stores, name, corpora / f"{name}.jsonl.gz") as graph, graph.reading() as snapshot:
            for storyline in json.loads(path.read_text())["storylines"]:
                yield from keyed_questions(name, snapshot, storyline)
    for topic, timelines in json.loads((corpora / "timeline17.editors.json").read_text()).items():
        with opened(stores, topic, corpora / "timeline17.jsonl.gz", topic) as graph, graph.reading() as snapshot:
            calendar = calendar_of(snapshot, subjects.named(snapshot, ""), None, None, SMALL_ARCHIVE)
            for entries in timelines:
                days = [date.fromisoformat(entry["date"]) for entry in entries]
                moments = [Moment(day.toordinal(), entry["text"]) for day, entry in zip(days, entries)]
                blank = Drawing(calendar, Model.fitted(), calendar.between(days[0], days[-1]))
                yield Question(topic, "editors", blank, moments)


def keyed_questions(archive: str, snapshot: Snapshot, storyline: dict) -> Iterator[Question]:
    """The storyline by its query, what led to its last moment, and what came of its first."""
    moments, calendar = storyline["moments"], calendar_of(snapshot, subjects.named(snapshot, storyline["query"]))
    first, last = snapshot.numbers_of([moments[0]["reports"][0], moments[-1]["reports"][0]]).tolist()
    for form, blank, wanted in (
        ("by words", Drawing(calendar, Model.fitted(), calendar.between(None, None)), moments),
        ("one end", side_drawing(snapshot, last, forward=False), moments[:-1]),
        ("one end", side_drawing(snapshot, first, forward=True), moments[1:]),
    ):
        ids = [story.id for story in blank.calendar.stories]
        yield Question(archive, form, blank, [keyed_moment(moment, ids) for moment in wanted])


def keyed_moment(moment: dict, ids: list[str]) -> Moment:
    day, words = date.fromisoformat(moment["date"]).toordinal(), f"{moment['what']} {moment['also']}"
    return Moment(day, words, moment["major"], np.isin(ids, moment["reports"]), np.isin(ids, moment["around"]))


def opened(stores: Path, name: str, corpus: Path, topic: str | None = None) -> Workspace:
    """The store is built unless it is there already."""
    is_new = not (stores / f"{name}.db").exists()
    graph = storygraph.open(stores / f"{name}.db")
    if is_new:
        stories = [story for story in rows(corpus) if topic in (None, story.get("storyline"))]
        graph.ingest(write(visible(stories), stores / f"{name}.jsonl"))
        graph.detect()
    return graph
