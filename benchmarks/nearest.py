"""Finding each story's nearest earlier story, beside sparse_dot_topn, which is exact.

Usage: python benchmarks/nearest.py LARGE.jsonl.gz [LABELLED.jsonl.gz...]
Needs: sparse_dot_topn

Recall is the share of stories whose true nearest story is found. "Same verdict" is the share on the same side of the
scheme's default threshold. Labelled corpora are too small to strain the search, so they are spread evenly through the
large one, and their minimum detection cost is compared with that of an exact search.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from common import analysed, rows, seconds
from scipy.sparse import csr_array, csr_matrix, tril
from sparse_dot_topn import sp_matmul_topn

from storygraph.events.evaluation import det_curve, first_stories
from storygraph.events.nearest import nearest
from storygraph.events.schemes import DEFAULT_THRESHOLDS, vectors
from storygraph.model.settings import Scheme, Settings
from storygraph.threads import THREADS

BLOCK = 1000
SCHEMES: tuple[Scheme, ...] = ("tfidf", "lgt")


def exact(unit: csr_array) -> np.ndarray:
    """Each row's greatest dot product with an earlier row: a block against those before it, and against itself."""
    matrix, best = csr_matrix(unit), np.zeros(unit.shape[0])
    for start in range(0, len(best), BLOCK):
        block = matrix[start : start + BLOCK]
        products = [tril(block @ block.T, -1)]
        if start:
            products.append(sp_matmul_topn(block, matrix[:start].T.tocsr(), top_n=1, n_threads=THREADS))
        best[start : start + BLOCK] = np.max([part.max(axis=1).toarray().ravel() for part in products], axis=0)
    return best


def unit_rows(stories: list[dict[str, Any]], scheme: Scheme) -> csr_array:
    """In the order given, whatever the dates."""
    numbered = [{**story, "id": f"{row:09}", "published": None} for row, story in enumerate(stories)]
    with analysed(numbered, Settings(scheme)) as window:
        return vectors(scheme, window.analysis.weights)


def ours(unit: csr_array) -> np.ndarray:
    return nearest(unit, np.arange(unit.shape[0]), 1, earlier=True)[1][:, 0]


def main(large: Path, labelled: list[Path]) -> None:
    filler, hidden = rows(large), [rows(path) for path in labelled]
    for scheme in SCHEMES:
        unit, bar = unit_rows(filler, scheme), 1 - DEFAULT_THRESHOLDS[scheme]
        found, true = ours(unit), exact(unit)
        taken, theirs = (seconds(search, unit, repeats=2) for search in (ours, exact))
        print(
            f"{scheme:5} {taken:5.2f} s against {theirs:5.2f} s, {theirs / taken:4.1f}x (target 3x)  "
            f"recall {np.mean(found > true - 1e-5):.3f}  similarity lost {np.mean(true - found).clip(0):.4f}  "
            f"same verdict {np.mean((found < bar) == (true < bar)):.4f}",
            flush=True,
        )
    if not hidden:
        return
    parts = [*hidden, filler]
    order = np.argsort(np.concatenate([np.linspace(0, 1, len(part)) for part in parts]), kind="stable")
    places = np.split(np.argsort(order), np.cumsum([len(part) for part in hidden]))
    stories = [story for part in parts for story in part]
    for scheme in SCHEMES:
        unit = unit_rows([stories[row] for row in order], scheme)
        results = ours(unit), exact(unit)
        for path, part, own in zip(labelled, hidden, places):
            truth = first_stories(np.array([story["event"] for story in part]))
            cost, least = (min(point.cost for point in det_curve(1 - result[own], truth)) for result in results)
            print(f"{scheme:5} {path.name.split('.')[0]:11} cost {cost:.3f}, and {least:.3f} with exact search")


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__)
    main(paths[0], paths[1:])
