"""Measure storylines against labels, built at once and grown day by day.

Usage: python benchmarks/storylines.py CORPORA [NAME]... [--grow DAYS]

The labels are those of a corpus's model-labelled key (see keyed.py), or else its stories' own `storyline` field.
"""

import argparse
import json
from collections import Counter
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from common import ingested, rows, visible

from storygraph.errors import NotFound
from storygraph.events.evaluation import b_cubed
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.storylines import STORYLINE
from storygraph.workspace.facade import Workspace

FRONT_PAGE = 30


def labels(corpora: Path, name: str, stories: list[dict[str, Any]]) -> dict[str, str]:
    if not (key := corpora / f"{name}.key.json").exists():
        return {story["id"]: story["storyline"] for story in stories if story.get("storyline")}
    lines = json.loads(key.read_text())["storylines"]
    return {
        i: line["name"] for line in lines for moment in line["moments"] for i in moment["reports"] + moment["around"]
    }


def found_in(graph: Workspace) -> dict[str, str]:
    """The storyline of each story that has one."""
    with graph.reading() as snapshot:
        numbers = snapshot.all_stories()
        storylines = snapshot[STORYLINE][snapshot[EVENT][numbers]].tolist()
        return {i: f"S{number}" for i, number in zip(snapshot.ids(numbers), storylines) if number}


def scores(graph: Workspace, truth: dict[str, str]) -> str:
    """B-cubed over the labelled stories, and how many labels have most of their stories on the front page."""
    found, front = found_in(graph), {storyline.id for storyline in graph.storylines(limit=FRONT_PAGE)}
    score = b_cubed(np.array([found.get(i, i) for i in truth]), np.array(list(truth.values())))
    sizes, shown = Counter(truth.values()), Counter(label for i, label in truth.items() if found.get(i) in front)
    listed = sum(2 * shown[label] > size for label, size in sizes.items())
    return f"F1 {score.f1:.2f}, precision {score.precision:.2f}, {listed} of {len(sizes)} on the front page"


def lasts(graph: Workspace, storyline: str, stories: list[str], found: dict[str, str]) -> bool:
    """Whether an id still leads to a storyline with most of the stories that it once had."""
    try:
        now = graph.storyline(storyline).storyline.id
    except NotFound:
        return False
    return 2 * sum(found.get(i) == now for i in stories) > len(stories)


def grow(stories: list[dict[str, Any]], days: int, truth: dict[str, str], at_once: dict[str, str]) -> str:
    periods = groupby(stories, lambda story: date.fromisoformat(story["published"][:10]).toordinal() // days)
    first, *rest = [list(some) for _, some in periods]
    seen: dict[str, list[str]] = {}  # each id that was ever among the first ten, with its stories at the time
    with ingested(first) as graph:
        for some in rest:
            graph.ingest(visible(some))
            graph.detect()
            found = found_in(graph)
            for new in {storyline.id for storyline in graph.storylines(limit=10)} - seen.keys():
                seen[new] = [i for i in found if found[i] == new]
        either = sorted(found.keys() | at_once.keys())
        agreement = b_cubed(*(np.array([grouping.get(i, i) for i in either]) for grouping in (found, at_once))).f1
        lasting = sum(lasts(graph, storyline, members, found) for storyline, members in seen.items())
        return f"{scores(graph, truth)}; agreement {agreement:.2f}; {lasting} of {len(seen)} leading ids last"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=["politics", "reuters", "timelines", "timeline17", "people"])
    parser.add_argument("--grow", type=int, metavar="DAYS", help="also feed a store so many days at a time")
    options = parser.parse_args()
    for name in options.names:
        stories = rows(options.corpora / f"{name}.jsonl.gz")
        truth = labels(options.corpora, name, stories)
        with ingested(stories) as graph:
            graph.detect()
            at_once = found_in(graph)
            print(f"{name}, at once: {scores(graph, truth)}", flush=True)
        if options.grow:
            print(f"{name}, grown: {grow(stories, options.grow, truth, at_once)}", flush=True)


if __name__ == "__main__":
    main()
