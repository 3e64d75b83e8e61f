"""Default chains against timelines that news editors wrote.

Usage: python benchmarks/chain_quality.py CORPORA_FOLDER

The folder holds NAME.jsonl.gz and NAME.questions.json. A question has two ends, their storyline (null if they are
unrelated) and, for each of the editors' events between them, the stories that report it. The figures are defined in
docs/chains.md. Those of other systems are read from chain-peers.json, if the folder has it.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from common import rows, visible
from scipy.optimize import linear_sum_assignment

import storygraph
from storygraph.model.chain import Chain, NoChain
from storygraph.workspace import Workspace

Record = dict[str, Any]
FIGURES = ("key", "on", "gap", "repeat", "refused")


@contextmanager
def analysed(stories: list[Record]) -> Iterator[Workspace]:
    """A scratch store, which never sees the labels."""
    with TemporaryDirectory() as folder, storygraph.open(Path(folder, "store.db")) as graph:
        path = Path(folder, "stories.jsonl")
        path.write_text("\n".join(map(json.dumps, visible(stories))))
        graph.ingest(path)
        graph.detect()
        yield graph


def question_sets(folder: Path) -> Iterator[tuple[str, list[Record], list[Record]]]:
    """Each set's name, stories and questions."""
    for path in sorted(folder.glob("*.questions.json")):
        name = path.name.split(".")[0]
        yield name, rows(folder / f"{name}.jsonl.gz"), json.loads(path.read_text())


def answer(graph: Workspace, question: Record) -> Chain | None:
    with suppress(NoChain):
        return graph.connect(question["a"], question["b"], save=False)
    return None


def marks(question: Record, chain: Chain | None, by_id: dict[str, Record]) -> list[float]:
    """key, on, gap and repeat. No chain, or one without a middle, gets the worst of the first three."""
    if not chain or len(chain.stories) < 3:
        return [0, 0, 1, 0]
    stories, events = [by_id[step.id] for step in chain.stories], question["key_events"]
    middle = stories[1:-1]
    tells = np.array([[story["id"] in event for event in events] for story in middle])
    days = np.array([step.day for step in chain.stories], "datetime64[D]").astype(int)
    words = [re.findall("[a-z0-9]+", story["text"].lower()) for story in stories]
    phrases = [{tuple(text[at : at + 5]) for at in range(len(text) - 4)} for text in words]

    def is_repeat(step: int, other: int) -> bool:
        fewest = max(min(len(phrases[step]), len(phrases[other])), 1)
        return days[step] == days[other] or 2 * len(phrases[step] & phrases[other]) >= fewest

    return [
        tells[linear_sum_assignment(tells, maximize=True)].sum() / max(len(middle), min(len(events), 6)),
        sum(story["storyline"] == question["storyline"] for story in middle) / len(middle),
        np.diff(days).max() / np.ptp(days),
        sum(any(is_repeat(step, other) for other in range(-1, step)) for step in range(1, len(days) - 1)) / len(middle),
    ]


def main() -> None:
    folder = Path(sys.argv[1])
    known = folder / "chain-peers.json"
    peers = json.loads(known.read_text()) if known.exists() else {}
    print(f"{'':30}", *(f"{figure:>7}" for figure in FIGURES))
    for name, stories, questions in question_sets(folder):
        by_id = {story["id"]: story for story in stories}
        with analysed(stories) as graph:
            related = [marks(q, answer(graph, q), by_id) for q in questions if q["storyline"]]
            refused = [answer(graph, q) is None for q in questions if not q["storyline"]]
        ours = dict(zip(FIGURES, [*np.mean(related, axis=0), np.mean(refused)]))
        for system, figures in {**peers.get(name, {}), "storygraph": ours}.items():
            print(f"{name:12}{system:18}", *(f"{figures[figure]:7.2f}" for figure in FIGURES))


if __name__ == "__main__":
    main()
