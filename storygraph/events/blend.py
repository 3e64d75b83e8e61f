"""The default detector."""

import numpy as np

from storygraph.events.nearest import nearest
from storygraph.model.analysis import Analysis
from storygraph.model.corpus import Corpus
from storygraph.model.describe import salience


def cluster(corpus: Corpus, analysis: Analysis, rows: np.ndarray, threshold: float) -> None:
    others, similarity = nearest(salience(corpus, analysis, np.arange(len(corpus))), rows, 10, earlier=True)
    days = np.nan_to_num(corpus.times[rows, None] - corpus.times[others]) / 86400
    similarity = similarity * (0.4 + 0.6 * np.exp(-np.abs(days) / 5))
    best = np.arange(len(rows)), similarity.argmax(axis=1)
    analysis.nearest[rows], analysis.novelty[rows] = others[best], np.clip(1 - similarity[best], 0, 1)
    number = analysis.last_event
    for row in rows.tolist():
        is_new = analysis.novelty[row] > threshold
        number += int(is_new)
        analysis.event[row] = number if is_new else analysis.event[analysis.nearest[row]]
