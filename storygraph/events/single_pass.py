"""The paper's detector: a story joins the event of its most similar earlier story, or starts a new one."""

import numpy as np

from storygraph.events.nearest import nearest
from storygraph.events.schemes import nearest_by_topics, vectors
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.corpus import Corpus


def cluster(corpus: Corpus, analysis: Analysis, rows: np.ndarray, scheme: str, threshold: float) -> None:
    """Set `event`, `novelty` and `nearest` for these rows. New events are numbered on from `last_event`."""
    unit = vectors(scheme, analysis.weights)
    topics = analysis.story_topics.toarray() if scheme == "pz" else None

    def closest(among: np.ndarray | slice, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = (
            nearest(unit[among], queries, 1, earlier=True)
            if topics is None
            else nearest_by_topics(topics[among], queries)
        )
        return found[0][:, 0], np.clip(1 - found[1][:, 0], 0, 1)

    analysis.nearest[rows], analysis.novelty[rows] = closest(slice(None), rows)
    copies = rows[corpus.copy_of[rows] >= 0]
    analysis.nearest[copies], analysis.novelty[copies] = corpus.copy_of[copies], 0

    # A late arrival may be the real start of a known event: look again, with the order reversed.
    known = np.flatnonzero(analysis.event != PENDING)
    late = rows[(rows < known.max(initial=-1)) & (analysis.novelty[rows] > threshold)]
    if len(late):
        among = np.union1d(known, late)[::-1]
        for row, place, novelty in zip(late[::-1], *closest(among, np.flatnonzero(np.isin(among, late)))):
            if place >= 0 and novelty <= threshold:
                later = among[place]
                analysis.event[row] = analysis.event[later]
                if novelty < analysis.novelty[later]:
                    analysis.nearest[later], analysis.novelty[later] = row, novelty

    number = analysis.last_event
    for row in rows[analysis.event[rows] == PENDING].tolist():
        is_new = analysis.novelty[row] > threshold
        number += int(is_new)
        analysis.event[row] = number if is_new else analysis.event[analysis.nearest[row]]
