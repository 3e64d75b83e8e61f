"""Events into threads: groups that use the same words and names at about the same time.

The two groups that are likeliest to be of one affair merge, again and again, until none are likely enough. A thread
may be an affair, a standing subject or a routine series, and `affairs` tells them apart.
"""

from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import rank_in_group
from storygraph.model.fitted import fitted_weights
from storygraph.model.sparse import entry_rows, select, with_data
from storygraph.model.vectors import row_lengths
from storygraph.storylines.agglomeration import KEY_TERMS, SIGNALS, THREAD_TERMS, Groups, agglomerate
from storygraph.storylines.profiles import Profiles

LEVELS = (0.7, 0.5, 0.35)  # the least likeness that merges two groups, from tight threads to loose ones

# Many unlike events on the same two days are an upheaval, such as a crash on every market. It draws what happens at
# once, and repels what only looked like it months apart. Too few upheavals are labelled to fit this weight.
UPHEAVAL = 5.0


class Merging(NamedTuple):
    owners: np.ndarray  # levels x events: the event whose row its group is in
    pairs: np.ndarray  # the rows of the two groups of each merge, in order. The first takes in the second
    signals: np.ndarray  # merges x SIGNALS, which the weights are fitted to


def find_threads(profiles: Profiles) -> list[np.ndarray]:
    """At each of the LEVELS, each event's thread, numbered from 0. A routine event stays alone."""
    return [np.unique(owners, return_inverse=True)[1] for owners in merging(profiles, LEVELS).owners]


def merging(profiles: Profiles, levels: tuple[float, ...]) -> Merging:
    size, mass, vectors, is_name = len(profiles), profiles.masses, profiles.matrix(), profiles.names()
    rows = entry_rows(vectors)
    places = rank_in_group(rows)
    vectors.data *= (mass * ~profiles.is_routine)[rows]
    terms, weights = np.zeros((size, THREAD_TERMS), np.uint32), np.zeros((size, THREAD_TERMS), np.float32)
    terms[rows, places], weights[rows, places] = vectors.indices, vectors.data
    named = row_lengths(with_data(vectors, vectors.data * is_name[vectors.indices]))
    days, spreads = profiles.starts.copy(), np.zeros(size)
    groups = Groups(terms, weights, mass.copy(), mass.copy(), named, days, spreads, np.arange(size), is_name)
    index = select(vectors, (places < KEY_TERMS) & (vectors.data > 0)).tocsc()
    postings = index.indptr.astype(np.int64), index.indices.astype(np.int64), index.data
    fitted = fitted_weights(__package__)["likeness"] | {"upheaval": UPHEAVAL * profiles.is_long}
    model = np.array([fitted[signal] for signal in SIGNALS], float)
    return Merging(*agglomerate(groups, postings, model, np.array(levels)))
