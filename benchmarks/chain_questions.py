"""Questions for `connect` with known answers, and how an answer is marked. docs/chains.md defines the figures.

A corpus NAME.jsonl.gz has its questions in NAME.key.json (see keyed.py; its `across` and `unrelated` are pairs of
moments from different storylines) or in NAME.questions.json. There a question has two ends `a` and `b`, their
`storyline` (null if they are unrelated) and, for each of the editors' `key_events` between them, its reports.
The demo's sample is a small archive besides, of which only the storylines are known.
"""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from common import ingested, rows, visible
from scipy.optimize import linear_sum_assignment

import storygraph
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot

CAUSE, EFFECT = "Port Kessary shut to cargo", "battery"  # a headline and a storyline of the sample
INTERWOVEN = [{"seawall", "battery"}, {"seawall", "oysters"}]
STRANGERS = 90  # pairs drawn from storylines that the key does not link, to fit on


@dataclass
class Question:
    start: int  # a story's number
    goal: int
    moments: list[set[int]] = field(default_factory=list)  # between the ends: the stories that tell of each
    major: list[bool] = field(default_factory=list)
    words: list[tuple[str, str]] = field(default_factory=list)  # the two ends as people might type them
    ends: tuple[set[int], ...] = ()  # the stories that tell of each end

    def hits(self, stories: list[int]) -> np.ndarray:
        """Stories x moments."""
        return np.array([[story in moment for moment in self.moments] for story in stories], bool).reshape(
            -1, len(self.moments)
        )


@dataclass
class Archive:
    name: str
    snapshot: Snapshot
    is_keyed: bool
    related: list[Question] = field(default_factory=list)  # with known moments between the ends
    kindred: list[Question] = field(default_factory=list)  # of one storyline too, but without them
    across: list[Question] = field(default_factory=list)
    unrelated: list[Question] = field(default_factory=list)
    strangers: list[Question] = field(default_factory=list)
    lines: list[list[int]] = field(default_factory=list)  # known chains, each a report of every moment in turn
    line_of: dict[int, object] = field(default_factory=dict)  # the storyline of each of those reports

    def mark(self, question: Question, chain: list[int]) -> float:
        """F1 against a key, or the share of key events against editors. An empty list is no chain."""
        hits = question.hits(chain[1:-1])
        if not hits.any():
            return 0
        if not self.is_keyed:
            return hits[linear_sum_assignment(hits, maximize=True)].sum() / max(
                len(hits), min(len(question.moments), 6)
            )
        precision, recall = min(hits.any(axis=0).sum() / len(hits), 1), hits.any(axis=0)[question.major].mean()
        return 2 * precision * recall / (precision + recall)

    def longest_step(self, chain: list[int]) -> float:
        days = self.snapshot[TIME][chain] // 86400
        return np.diff(days).max() / np.ptp(days) if len(chain) > 2 and np.ptp(days) else 1

    def question(self, start: str, goal: str, **known: Any) -> Question:
        return Question(*self.snapshot.in_order(self.snapshot.numbers_of([start, goal])).tolist(), **known)

    def numbers(self, ids: list[str]) -> set[int]:
        return set(self.snapshot.numbers_of(ids).tolist())


@contextmanager
def archives(corpora: Path, stores: Path | None = None) -> Iterator[list[Archive]]:
    """The stores are built in `stores` unless they are there already, or else in a temporary folder."""
    with ExitStack() as stack:
        folder, found = stores or Path(stack.enter_context(TemporaryDirectory())), []
        for path in [*sorted(corpora.glob("*.key.json")), *sorted(corpora.glob("*.questions.json"))]:
            name, kind, _ = path.name.split(".")
            graph = stack.enter_context(storygraph.open(folder / f"{name}.db"))
            if not (folder / f"{name}.db").exists():
                graph.ingest(visible(rows(corpora / f"{name}.jsonl.gz")))
                graph.detect()
            found.append(Archive(name, stack.enter_context(graph.reading()), kind == "key"))
            (_read_key if kind == "key" else _read_questions)(found[-1], json.loads(path.read_text()))
        graph = stack.enter_context(ingested(sample := rows(Path(str(files("storygraph.sample") / "stories.jsonl")))))
        graph.detect()
        found.append(Archive("sample", stack.enter_context(graph.reading()), False))
        _read_sample(found[-1], sample)
        yield found


def _read_key(archive: Archive, key: dict[str, Any]) -> None:
    lines = [storyline["moments"] for storyline in key["storylines"]]
    for span in (part for line in lines for part in (line, line[1:], line[:-1]) if len(part) > 4):
        first, *between, last = span
        told = [archive.numbers(moment["reports"] + moment["around"]) for moment in span]
        if any(major := [moment["major"] for moment in between]):
            words = [(first[wording], last[wording]) for wording in ("what", "also")]
            known = {"moments": told[1:-1], "major": major, "words": words, "ends": (told[0], told[-1])}
            archive.related.append(archive.question(first["reports"][0], last["reports"][0], **known))
    report = {moment["what"]: moment["reports"][0] for line in lines for moment in line}
    line_of = {moment["what"]: number for number, line in enumerate(lines) for moment in line}
    linked = {frozenset(map(line_of.get, pair)) for pair in key["across"]}
    apart = [
        p for p in combinations(report, 2) if len(both := frozenset(map(line_of.get, p))) > 1 and both not in linked
    ]
    archive.across, archive.unrelated, archive.strangers = (
        [archive.question(report[one], report[other]) for one, other in pairs]
        for pairs in (key["across"], key["unrelated"], Random(0).sample(apart, min(STRANGERS, len(apart))))
    )
    archive.lines = [archive.snapshot.numbers_of(moment["reports"][0] for moment in line).tolist() for line in lines]
    archive.line_of = {story: number for number, line in enumerate(archive.lines) for story in line}


def _read_questions(archive: Archive, questions: list[dict[str, Any]]) -> None:
    for asked in questions:
        if not asked["storyline"]:
            archive.unrelated.append(archive.question(asked["a"], asked["b"]))
            continue
        events = asked["key_events"]
        known = {"moments": list(map(archive.numbers, events)), "major": [True] * len(events)}
        archive.related.append(archive.question(asked["a"], asked["b"], **known))
        line = archive.snapshot.in_order(
            list(archive.numbers([asked["a"], *(event[0] for event in events), asked["b"]]))
        )
        archive.lines.append(line.tolist())
        archive.line_of |= dict.fromkeys(line.tolist(), asked["storyline"])


def _read_sample(archive: Archive, stories: list[dict[str, Any]]) -> None:
    """The storyline of CAUSE brings about that of EFFECT. Other pairs across INTERWOVEN are left aside."""
    cause = next(story for story in stories if story["title"].startswith(CAUSE))
    pairs = [(one, other) for one, other in combinations(stories, 2) if one["event"] != other["event"]]
    for one, other in Random(0).sample(pairs, 4 * STRANGERS):
        if (lines := {one["storyline"], other["storyline"]}) not in INTERWOVEN:
            (archive.kindred if len(lines) == 1 else archive.strangers).append(archive.question(one["id"], other["id"]))
    effects = [other["id"] for one, other in pairs if one is cause and other["storyline"] == EFFECT]
    archive.kindred += [archive.question(cause["id"], effect) for effect in effects]
