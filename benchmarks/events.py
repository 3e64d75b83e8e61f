"""Detection cost and B-cubed F1 of the default detector: all at once, grown from ten stories, and online.

Usage: python benchmarks/events.py LABELLED_CORPUS...

The grown store starts with ten stories and then takes the rest in thirty equal runs of `ingest` and `detect`.
"""

import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from common import rows, visible

import storygraph
from storygraph.events.evaluation import b_cubed, det_curve, first_stories

WAYS = {"at once": (1, {}), "grown": (30, {}), "online": (1, {"online": True})}


def measure(stories: list[dict[str, Any]], runs: int, settings: dict[str, Any]) -> tuple[float, float]:
    cuts = [0, *np.linspace(10, len(stories), runs + 1, dtype=int)] if runs > 1 else [0, len(stories)]
    with tempfile.TemporaryDirectory() as folder, storygraph.open(Path(folder) / "events.db") as graph:
        for start, end in pairwise(cuts):
            graph.ingest(visible(stories[start:end]))
            graph.detect(**settings)
        found = graph.stories()
    truth = {story["id"]: story["event"] for story in stories}
    labels, novelty = np.array([truth[s.id] for s in found]), np.array([s.novelty for s in found])
    cost = min(errors.cost for errors in det_curve(novelty, first_stories(labels)))
    return cost, b_cubed(np.array([s.event for s in found]), labels).f1


def main() -> None:
    paths = [Path(name) for name in sys.argv[1:]]
    table = np.array([[measure(rows(path), *way) for way in WAYS.values()] for path in paths])
    print(f"{'cost / F1':12}", *(f"{way:>13}" for way in WAYS))
    for name, row in zip([*(path.name.split(".")[0] for path in paths), "mean"], [*table, table.mean(axis=0)]):
        print(f"{name:12}", *(f"{cost:7.3f}/{f1:.3f}" for cost, f1 in row))


if __name__ == "__main__":
    main()
