"""Single-pass clustering: a story joins the event of its closest earlier story, or starts a new one."""

from collections.abc import Callable

import numpy as np

from storygraph.events.nearest import nearest
from storygraph.events.schemes import nearest_by_topics, vectors
from storygraph.model.analysis import PENDING, Analysis
from storygraph.model.sets import union

# Given some rows in some order (None for all) and places among them: each one's closest place before it, or -1,
# and its novelty.
Closest = Callable[[np.ndarray | None, np.ndarray], tuple[np.ndarray, np.ndarray]]


def closest_by(scheme: str, analysis: Analysis) -> Closest:
    """For the paper's schemes, novelty is one minus the greatest similarity."""
    stories = analysis.story_topics.toarray() if scheme == "pz" else vectors(scheme, analysis.weights)

    def closest(among: np.ndarray | None, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = stories if among is None else stories[among]
        places, similarity = nearest_by_topics(chosen, queries) if scheme == "pz" else nearest(chosen, queries, 1, True)
        return places[:, 0], np.clip(1 - similarity[:, 0], 0, 1)

    return closest


def cluster(analysis: Analysis, rows: np.ndarray, closest: Closest, threshold: float, copy_of: np.ndarray) -> None:
    """Set `event`, `novelty` and `nearest` for these originals. New events are numbered on from `last_event`."""
    analysis.nearest[rows], analysis.novelty[rows] = closest(None, rows)

    # A late arrival may be the real start of a known event: look again, with the order reversed.
    known = np.flatnonzero(analysis.event != PENDING)
    if len(late := rows[rows < known.max(initial=-1)]):
        among = union(known, late)[::-1]
        for row, place, novelty in zip(late[::-1], *closest(among, np.flatnonzero(np.isin(among, late)))):
            if novelty <= threshold and novelty < analysis.novelty[row]:
                analysis.event[row] = analysis.event[among[place]]
        overtaken = known[np.isin(analysis.event[known], analysis.event[late]) & (known > late[0])]
        analysis.nearest[overtaken], analysis.novelty[overtaken] = closest(None, overtaken)

    number = analysis.last_event
    for row in rows[analysis.event[rows] == PENDING].tolist():
        if analysis.novelty[row] > threshold:
            number += 1
            analysis.event[row] = number
        else:
            earlier = analysis.nearest[row]
            analysis.event[row] = analysis.event[earlier] or analysis.event[copy_of[earlier]]
