"""Which stories of an event tell the same thing: a fitted chance for each pair, and one pass that groups them."""

from typing import NamedTuple

import numpy as np

from storygraph.compiled import kernel
from storygraph.developments.telling import Telling, sum_of_others
from storygraph.model.arrays import offsets, spans
from storygraph.model.fitted import Signals

LOOK_BACK_DAYS, LOOK_BACK_STORIES = 3.001, 60  # how much of its event a story is compared with, whole days included
LEAD_DEPTH = 10
JOINING = 0.35  # the mean chance at which a story joins a group


class Pairs(NamedTuple):
    """Places of each story with its recent predecessors, sorted by `later`."""

    later: np.ndarray
    earlier: np.ndarray
    ends: np.ndarray  # the pairs of the story at a place are ends[place] to ends[place + 1]


def recent_pairs(telling: Telling) -> Pairs:
    place = np.arange(len(telling))
    oldest = np.maximum(telling.clock.searchsorted(telling.clock - LOOK_BACK_DAYS), place - LOOK_BACK_STORIES)
    return Pairs(np.repeat(place, place - oldest), spans(oldest, place - oldest), offsets(place - oldest))


def retelling_signals(telling: Telling, pairs: Pairs) -> Signals:
    presence, sizes = 1 / (1 + telling.depth / 20), np.bincount(telling.event)[telling.event[telling.story]]
    # Words that the whole event leads with say nothing of which development a story tells.
    usual = sum_of_others(presence, telling.event_cells) / (sizes + 2)
    lead = telling.rarity * (1 - usual) / (1 + telling.depth / 3) * (telling.depth < LEAD_DEPTH)
    values = np.column_stack([lead / (telling.by_story(lead) + 1e-12)[telling.story], presence, telling.weight])
    told, retold, cosine = _overlaps(
        telling.starts, telling.terms, values, telling.vocabulary, pairs.earlier, pairs.ends
    )
    outlet = telling.outlet[pairs.later]
    return {
        "each has the other's lead": np.sqrt(told * retold),
        "similarity": np.sqrt(cosine),
        "days apart": telling.days[pairs.later] - telling.days[pairs.earlier],
        "same outlet": (outlet == telling.outlet[pairs.earlier]) & (outlet >= 0),  # it seldom says one thing twice
    }


def group_retellings(pairs: Pairs, chances: np.ndarray) -> np.ndarray:
    """A group number for each place. A story joins the earlier group that it retells most on average."""
    return _single_pass(pairs.earlier, pairs.ends, chances, JOINING)


@kernel
def _overlaps(
    starts: np.ndarray, terms: np.ndarray, values: np.ndarray, vocabulary: int, earlier: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """For each pair: how much of the later lead the earlier story has, the reverse, and their cosine."""
    found, own = np.zeros((3, len(earlier))), np.zeros((vocabulary, 3))
    for story in range(len(ends) - 1):
        for entry in range(starts[story], starts[story + 1]):
            for part in range(3):
                own[terms[entry], part] = values[entry, part]
        for pair in range(ends[story], ends[story + 1]):
            told = retold = cosine = 0.0
            for entry in range(starts[earlier[pair]], starts[earlier[pair] + 1]):
                told += own[terms[entry], 0] * values[entry, 1]
                retold += own[terms[entry], 1] * values[entry, 0]
                cosine += own[terms[entry], 2] * values[entry, 2]
            found[0, pair], found[1, pair], found[2, pair] = told, retold, cosine
        for entry in range(starts[story], starts[story + 1]):
            for part in range(3):
                own[terms[entry], part] = 0
    return found


@kernel
def _single_pass(earlier: np.ndarray, ends: np.ndarray, chances: np.ndarray, joining: float) -> np.ndarray:
    stories = len(ends) - 1
    group, total, compared = np.empty(stories, np.int64), np.zeros(stories), np.zeros(stories)
    groups = 0
    for story in range(stories):
        for pair in range(ends[story], ends[story + 1]):
            total[group[earlier[pair]]] += chances[pair]
            compared[group[earlier[pair]]] += 1
        best, best_mean = groups, joining
        for pair in range(ends[story], ends[story + 1]):
            candidate = group[earlier[pair]]
            if compared[candidate] and total[candidate] / compared[candidate] > best_mean:
                best, best_mean = candidate, total[candidate] / compared[candidate]
            total[candidate] = compared[candidate] = 0
        group[story] = best
        groups += best == groups
    return group
