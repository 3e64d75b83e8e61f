"""Detection cost and B-cubed F1 of the default detector: all at once, grown from ten stories, and online.

Usage: python benchmarks/events.py LABELLED_CORPUS...

The grown store starts with ten stories and then takes the rest in thirty equal runs of `ingest` and `detect`.
The baseline has dates and hindsight too: average-link clustering of TF-IDF, faded by time, and cut at the one
threshold that suits it best over these corpora.
"""

import sys
import tempfile
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from common import rows, visible
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

import storygraph
from storygraph.events.evaluation import b_cubed, det_curve, first_stories

WAYS = {"at once": (1, {}), "grown": (30, {}), "online": (1, {"online": True})}
CUTS = np.geomspace(0.02, 0.3, 25)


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


def average_link(stories: list[dict[str, Any]]) -> list[float]:
    """The baseline's F1 at each of the cuts."""
    texts = [f"{story['title']} {story['text']}" for story in stories]
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32).fit_transform(texts)
    days = [datetime.fromisoformat(story.get("published") or "2000-01-01").timestamp() / 86400 for story in stories]
    similarity = (vectors @ vectors.T).toarray()
    for row, day in enumerate(days := np.array(days)):
        similarity[row] *= 0.5 + 0.5 * np.exp(-np.abs(days - day) / 7)
    tree = linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "average")
    labels = np.array([story["event"] for story in stories])
    return [b_cubed(fcluster(tree, 1 - cut, "distance"), labels).f1 for cut in CUTS]


def main() -> None:
    corpora = {Path(name).name.split(".")[0]: rows(Path(name)) for name in sys.argv[1:]}
    table = np.array([[measure(stories, *way) for way in WAYS.values()] for stories in corpora.values()])
    baseline = np.array([average_link(stories) for stories in corpora.values()])
    baseline = baseline[:, baseline.mean(axis=0).argmax()]
    print(f"{'cost / F1':12}", *(f"{way:>13}" for way in [*WAYS, "average link"]))
    for name, row, peer in zip([*corpora, "mean"], [*table, table.mean(axis=0)], [*baseline, baseline.mean()]):
        print(f"{name:12}", *(f"{cost:7.3f}/{f1:.3f}" for cost, f1 in row), f"{peer:13.3f}")


if __name__ == "__main__":
    main()
