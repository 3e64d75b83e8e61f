"""The evidence that a story is the first of its event, once the events are known."""

import numpy as np

from storygraph.compiled import kernel
from storygraph.events.blend.merging import Merged
from storygraph.events.blend.profiles import TEXT, Profiles
from storygraph.events.blend.signals import Signals
from storygraph.model.arrays import offsets

FADE_DAYS = 10.0  # an earlier story's similarity fades to half over a few times this


def nearest_earlier(
    profiles: Profiles, rows: np.ndarray, neighbours: np.ndarray, similarities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's most similar earlier story, or -1, and their similarity, both allowing for the time between them."""
    similarities = np.where(neighbours < rows[:, None], similarities, 0)
    neighbours = np.where(similarities > 0, neighbours, -1)
    if len(lacking := np.flatnonzero(similarities.max(axis=1) == 0)):
        neighbours[lacking, :1], similarities[lacking, :1] = profiles.neighbours(rows[lacking], 1, earlier=True)
    gaps = np.abs(profiles.days[rows, None] - profiles.days[neighbours])
    similarities = similarities * (0.5 + 0.5 * np.exp(-np.nan_to_num(gaps) / FADE_DAYS))
    best = np.arange(len(rows)), similarities.argmax(axis=1)
    return neighbours[best], similarities[best]


def novelty_signals(
    profiles: Profiles, rows: np.ndarray, merged: Merged, similarities: np.ndarray, earlier: np.ndarray
) -> Signals:
    """`earlier` is from `nearest_earlier`. Similarities are also taken relative to what is usual around the story."""
    group, sizes = merged.group, np.bincount(merged.group)
    order, ends = np.argsort(group, kind="stable"), offsets(sizes)
    so_far, fit = np.empty((2, len(rows)))
    so_far[order], fit[order] = _fits(
        profiles.starts, profiles.terms, profiles.values, profiles.vocabulary, rows[order], ends
    )
    usual = (np.bincount(group, fit) / sizes)[group]
    doubt, following = np.zeros((2, len(rows)))  # only for each event's first story
    doubt[order[ends[:-1]]], following[order[ends[:-1]]] = merged.doubt, np.log(sizes)
    return {
        "nearest earlier": earlier,
        "nearest earlier, relative": earlier / (similarities[:, :3].mean(axis=1) + 0.1),
        "like its event so far": so_far / (usual + 0.1),
        "like its whole event": fit / (usual + 0.02),
        "event is like an earlier one": doubt,
        "event has a following": following,
    }


@kernel
def _fits(
    starts: np.ndarray, terms: np.ndarray, values: np.ndarray, vocabulary: int, members: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each member's cosine with the sum of its group's earlier members, and with the sum of all the others."""
    so_far, fit, total = np.zeros(len(members)), np.zeros(len(members)), np.zeros(vocabulary)
    for group in range(len(ends) - 1):
        square = 0.0
        for at in range(ends[group], ends[group + 1]):
            product = own = 0.0
            for entry in range(starts[members[at]], starts[members[at] + 1]):
                product, own = product + total[terms[entry]] * values[entry, TEXT], own + values[entry, TEXT] ** 2
                total[terms[entry]] += values[entry, TEXT]
            so_far[at], square = product / np.sqrt(square + 1e-4), square + 2 * product + own
        for at in range(ends[group], ends[group + 1]):
            product = own = 0.0
            for entry in range(starts[members[at]], starts[members[at] + 1]):
                product, own = product + total[terms[entry]] * values[entry, TEXT], own + values[entry, TEXT] ** 2
            fit[at] = (product - own) / np.sqrt(square - 2 * product + own + 1e-4)
        for at in range(ends[group], ends[group + 1]):
            for entry in range(starts[members[at]], starts[members[at] + 1]):
                total[terms[entry]] = 0
    return so_far, fit
