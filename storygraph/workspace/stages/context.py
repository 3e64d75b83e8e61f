"""Which analysed stories new ones are compared with. Their number has a bound, whatever the size of the store."""

import numpy as np

from storygraph.model.arrays import distinct, rank_in_group
from storygraph.model.sets import difference, union, unique
from storygraph.store.layout import events, stories, words
from storygraph.store.snapshot import Snapshot

NEIGHBOURS = 3000  # the nearest in time. A store with no more than these is taken whole
REACH_DAYS = 30
RARE = 20  # stories from any time are recalled by the terms that no more than these hold
RECALLED_FOR_EACH, MOST_RECALLED = 3, 2000
MEMBERS = 100  # the latest of each event that any of those are in


def context(snapshot: Snapshot, new: np.ndarray) -> np.ndarray:
    if snapshot.notes["counted"] <= NEIGHBOURS:
        return np.flatnonzero(snapshot[events.EVENT].all())
    near = _near_in_time(snapshot, new)
    found = union(near, _sharing_rare_terms(snapshot, new, besides=near))
    touched = unique(snapshot[events.EVENT][found])
    lengths, members = snapshot[events.MEMBERS].get(touched)
    latest = members[::-1][rank_in_group(touched.repeat(lengths)[::-1]) < MEMBERS]
    return np.concatenate([found, latest, snapshot[events.FIRST][touched]])


def _near_in_time(snapshot: Snapshot, new: np.ndarray) -> np.ndarray:
    days = unique(stories.day_keys(snapshot[stories.TIME][new]))
    found = np.empty(0, np.int32)
    for distance in range(REACH_DAYS + 1):
        ring = difference([days - distance, days + distance], stories.day_keys(snapshot[stories.TIME][found]))
        _, numbers = snapshot[stories.BY_DAY].find(ring)
        numbers = numbers[snapshot[events.EVENT][numbers] > 0]
        if len(found) + len(numbers) >= NEIGHBOURS:
            return np.append(found, snapshot.in_order(numbers)[len(found) - NEIGHBOURS :])
        found = np.append(found, numbers)
    return found


def _sharing_rare_terms(snapshot: Snapshot, new: np.ndarray, besides: np.ndarray) -> np.ndarray:
    terms = unique(snapshot[words.FORM_TERM][distinct(snapshot[words.TOKENS].get(new)[1])])
    df = snapshot[events.DF][terms]
    is_rare = (df > 0) & (df <= RARE)
    which, entries = snapshot[words.POSTINGS].find(terms[is_rare])
    holders, holder = np.unique(entries["story"], return_inverse=True)
    evidence = np.bincount(holder, np.log(2 * RARE / df[is_rare][which])).round(6)
    is_wanted = (evidence > np.log(2 * RARE)) & ~np.isin(holders, besides)  # more than any one term gives
    holders, evidence = holders[is_wanted], evidence[is_wanted]
    best = holders[np.lexsort((snapshot[stories.KEY][holders], -evidence))]
    return best[snapshot[events.EVENT][best] > 0][: min(RECALLED_FOR_EACH * len(new), MOST_RECALLED)]
