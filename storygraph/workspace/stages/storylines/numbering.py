"""Which storyline's number each group of events gets.

A number stays with its anchor, a central event. Handing numbers on by overlap alone would let them wander, a merge and
a split at a time, to quite other affairs.
"""

from collections import Counter

import numpy as np

from storygraph.model.arrays import best_of_each
from storygraph.store.layout.events import SIZE
from storygraph.store.layout.storylines import ANCHOR, ANCHORED, EVENTS, STORIES, STORYLINE
from storygraph.store.snapshot import Snapshot


def group_numbers(
    snapshot: Snapshot, events: np.ndarray, group: np.ndarray, centrality: np.ndarray, importance: np.ndarray
) -> np.ndarray:
    """A group with several anchors goes by the largest of their storylines. New numbers go by importance."""
    _move_anchors(snapshot, events, group, centrality)
    anchored = snapshot[ANCHORED][events]
    claims = np.flatnonzero(anchored)
    claims = claims[np.argsort(anchored[claims])]
    claims = claims[best_of_each(group[claims], snapshot[STORIES][anchored[claims]])]
    numbers = np.zeros(len(importance), np.int32)
    numbers[group[claims]] = anchored[claims]

    new = np.flatnonzero(numbers == 0)
    numbers[new[np.argsort(-importance[new], kind="stable")]] = snapshot.claim("storyline", len(new))
    anchors = events[best_of_each(group, centrality)[new]]
    snapshot[ANCHOR][numbers[new]], snapshot[ANCHORED][anchors] = anchors, numbers[new]
    return numbers


def _move_anchors(snapshot: Snapshot, events: np.ndarray, group: np.ndarray, centrality: np.ndarray) -> None:
    """A storyline gets a new anchor if its own is gone, or if most of it has left for a group that has none."""
    before, is_anchor = snapshot[STORYLINE][events], snapshot[ANCHORED][events] > 0
    held = before > 0
    overlaps = Counter(
        map(tuple, np.column_stack([before, group])[held].repeat(snapshot[SIZE][events[held]], 0).tolist())
    )
    for (number, heir), stories in overlaps.items():
        anchor, inside = snapshot[ANCHOR][number], group == heir
        if snapshot[SIZE][anchor] and is_anchor[inside].any():
            continue
        free = np.flatnonzero(inside & ~is_anchor & (before == number))
        if len(free) and 2 * stories > snapshot[SIZE][snapshot[EVENTS].one(number)].sum():
            event = events[free[centrality[free].argmax()]]
            snapshot[ANCHORED][[anchor, event]], snapshot[ANCHOR][number] = [0, number], event
