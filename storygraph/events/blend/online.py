"""Events without hindsight: a story is compared with earlier stories alone, one pair at a time."""

import numpy as np

from storygraph.events.blend.judging import Judge
from storygraph.events.blend.neighbours import Links, Neighbours
from storygraph.events.blend.profiles import Profiles
from storygraph.events.blend.signals import traits
from storygraph.model.fitted import Signals

NEIGHBOURS, CANDIDATES = 10, 5


def candidate_signals(profiles: Profiles, rows: np.ndarray) -> tuple[Links, Signals]:
    """Links from each of the ascending rows to its most similar earlier stories, and the signals of each."""
    found = Neighbours.between(profiles, rows, NEIGHBOURS, np.zeros_like(rows), rows)
    links = Neighbours(rows, found.others[:, :CANDIDATES], found.similarities[:, :CANDIDATES]).links(profiles)
    stories, ends = np.unique([links.other, links.one], return_inverse=True)
    judge = Judge(profiles, traits(profiles, found), weights={})
    return links, judge.signals(stories, np.arange(len(stories)), Links(ends[0], ends[1], links.closest))
