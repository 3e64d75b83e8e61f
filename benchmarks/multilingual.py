"""`detect --multilingual`: its quality and speed, and the fit of its weights.

Usage: python benchmarks/multilingual.py LABELLED_CORPUS [--write]

The corpus has an `event` for every story. The weights are also fitted on the events of each half of its time span and
scored on the other half. --write replaces weights.json.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from common import ingested, process, rows, seconds, visible, write
from event_cases import Examples, agreement

from storygraph.events import multilingual
from storygraph.events.blend.neighbours import Links
from storygraph.events.evaluation import b_cubed
from storygraph.events.multilingual import model
from storygraph.events.multilingual.joining import Speakers, join
from storygraph.model.arrays import best_of_each, numbered
from storygraph.model.fitted import Signals, Weights, fitted_weights

ADDED = 20
SHIFTS = np.arange(-1, 1.1, 0.25).tolist()  # of the bias; the one with the best F1 is kept


def fit(speakers: Speakers, labels: np.ndarray, weights: Weights) -> Weights:
    """On each group's best pair whenever it is judged. Stories labelled -1 give no examples."""
    seen = []

    def observe(group: np.ndarray, links: Links, signals: Signals, odds: np.ndarray) -> None:
        seen.append(Examples.chosen(signals, *agreement(labels, group, links, best_of_each(links.other, odds))))

    for _ in range(4):
        join(speakers, weights, observe)
        weights = Examples.joined(seen).fitted(weights, slack=1e4)
    shifted = [weights | {"bias": round(weights["bias"] + shift, 2)} for shift in SHIFTS]
    return max(shifted, key=lambda tried: b_cubed(join(speakers, tried)[labels >= 0], labels[labels >= 0]).f1)


def quality(stories: list[dict[str, Any]]) -> None:
    with ingested(stories) as graph:
        graph.detect()
        with graph.reading() as snapshot:
            window, truth = snapshot.window(snapshot.all_stories()), {s["id"]: s["event"] for s in stories}
            corpus, event = window.corpus, window.analysis.event
            meanings = model.meanings(model.DEFAULT_MODEL, snapshot.stories(corpus.numbers))
            speakers = Speakers.of(corpus, np.arange(len(corpus)), event, 0, meanings)
            labels = numbered(truth[i] for i in corpus.ids)
    weights = fit(speakers, labels, fitted_weights(multilingual.__name__)["joining"])
    is_early, crossed = labels < labels[: len(labels) // 2].max(), np.empty(len(labels), int)
    for half, is_scored in enumerate((is_early, ~is_early)):
        others = fit(speakers, np.where(is_scored, -1, labels), weights)
        crossed[is_scored] = 2 * join(speakers, others)[is_scored] + half
    print(text := json.dumps({"joining": weights}, indent=2))
    for name, found in {"words alone": event, "fitted on all": join(speakers, weights), "left out": crossed}.items():
        print(f"{name:16}F1 {b_cubed(found, labels).f1:.3f}")
    if "--write" in sys.argv:
        (Path(multilingual.__file__).parent / "weights.json").write_text(text + "\n")


def speed(stories: list[dict[str, Any]]) -> None:
    """With the model loaded, as in `watch`, and then as a command, which has to load it."""
    with ingested(stories[: -2 * ADDED]) as graph:
        print(f"{(len(stories) - 2 * ADDED) / seconds(lambda: graph.detect(multilingual=True)):.0f} stories a second")
        graph.ingest(visible(stories[-2 * ADDED : -ADDED]))
        print(f"{ADDED} more: {seconds(graph.detect):.2f} s in an open workspace")
        db = Path(graph.session.store.address)
        graph.ingest(write(visible(stories[-ADDED:]), db.with_suffix(".jsonl")))
        print(f"{ADDED} more: {process('detect', '--db', db)[0]:.1f} s as a command")


if __name__ == "__main__":
    quality(corpus := rows(Path(sys.argv[1])))
    speed(corpus)
