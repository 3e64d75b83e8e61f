"""Finding each story's nearest earlier story, beside sparse_dot_topn, which is exact.

Usage: python benchmarks/nearest.py CORPUS.jsonl.gz...
Needs: sparse_dot_topn

Recall is the share of stories whose true nearest story is found. "Same verdict" is the share on the same side of the
scheme's default threshold. A corpus with an `event` field also gets the minimum detection cost, ours then exact.
"""

import sys
import time
from pathlib import Path

import numpy as np
from common import corpus_of, rows, seconds
from scipy.sparse import csr_array, csr_matrix, tril
from sparse_dot_topn import sp_matmul_topn

from storygraph.compiled import THREADS
from storygraph.events.detection import analyse
from storygraph.events.evaluation import det_curve, first_stories
from storygraph.events.nearest import nearest
from storygraph.events.schemes import DEFAULT_THRESHOLDS, vectors
from storygraph.model.settings import Settings

BLOCK = 1000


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


def measure(path: Path) -> None:
    stories = rows(path)
    corpus, label = corpus_of(stories), {story["id"]: story.get("event") for story in stories}
    for scheme in ("tfidf", "lgt", "pidf"):
        unit, everyone = vectors(scheme, analyse(corpus, Settings(scheme)).weights), np.arange(len(corpus))
        found, ours = nearest(unit, everyone, 1, True)[1][:, 0], seconds(nearest, unit, everyone, 1, True, repeats=3)
        start = time.perf_counter()
        true = exact(unit)
        theirs, bar = time.perf_counter() - start, 1 - DEFAULT_THRESHOLDS[scheme]
        line = (
            f"{path.name.split('.')[0]:11} {scheme:5} {ours:5.2f} s against {theirs:5.2f} s, {theirs / ours:4.1f}x  "
            f"recall {np.mean(found > true - 1e-5):.3f}  similarity lost {np.mean(true - found).clip(0):.4f}  "
            f"same verdict {np.mean((found < bar) == (true < bar)):.4f}"
        )
        if None not in label.values():
            truth = first_stories(np.array([label[story_id] for story_id in corpus.ids]))
            costs = [min(point.cost for point in det_curve(1 - similarity, truth)) for similarity in (found, true)]
            line += "  cost {:.3f} against {:.3f}".format(*costs)
        print(line, flush=True)


if __name__ == "__main__":
    for argument in sys.argv[1:] or sys.exit(__doc__):
        measure(Path(argument))
