"""Walk the lattice outwards from two stories, to find the few hundred that a chain between them could involve."""

import numpy as np

from storygraph.chains.affairs import NEAREST
from storygraph.chains.links import Links
from storygraph.chains.scales import WEEK
from storygraph.chains.surroundings import Surroundings
from storygraph.chains.threads import Threads
from storygraph.model.days import DAY
from storygraph.model.fitted import Weights
from storygraph.model.sets import unique
from storygraph.store.layout.concepts import HOLDERS, IN_LATTICE, KEY_TERMS
from storygraph.store.layout.developments import DEVELOPMENT
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.stories import COPY_OF, KEY, TIME
from storygraph.store.layout.storylines import SOURCES, STORYLINE, STRENGTHS
from storygraph.store.snapshot import Snapshot

NEAR = 60  # developments that are taken near each end, and as many of their other stories
BETWEEN = 300  # developments that are taken between the ends
EXACT = 2.0**20  # weights are whole multiples of 1 / EXACT, so that their sums do not depend on the order of adding


def gather(snapshot: Snapshot, start: int, goal: int) -> np.ndarray:
    """The numbers of the ends, of the stories most like either, and of the developments on the way between them."""
    times, development = np.nan_to_num(snapshot[TIME].all(), nan=np.finfo(float).max), snapshot[DEVELOPMENT].all()
    is_follower = (development != np.arange(len(times))) & (development >= 0) & (snapshot[COPY_OF].all() < 0)
    found, sides = [np.array([start, goal])], []
    for end in start, goal:
        timely = 1 + 1 / (1 + np.abs(times - times[end]) / (WEEK * DAY))
        scores = _kinship_with_affair(snapshot, np.array([end, development[end]]), timely)
        found += [best(snapshot, kin * timely, NEAR) for kin in (scores, scores[development] * is_follower)]
        sides.append(scores)
    both, either = np.sqrt(sides[0] * sides[1]), (sides[0] + sides[1]) / 2
    is_between = (times >= times[start]) & (times <= times[goal])
    return unique(np.concatenate([*found, best(snapshot, (2 * both + either) * is_between, BETWEEN)]))


def _kinship_with_affair(snapshot: Snapshot, stories: np.ndarray, timely: np.ndarray) -> np.ndarray:
    """Two steps through the lattice: from an end and its report to the nearest developments, and on from those."""
    scores = kinship(snapshot, stories, np.ones(len(stories))) * timely
    nearest = best(snapshot, scores, NEAREST)
    weights = scores[nearest] ** 2
    own = np.full(len(stories), weights.max(initial=1))
    return kinship(snapshot, np.append(stories, nearest), np.append(own, weights))


def kinship(snapshot: Snapshot, stories: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By story number, from 0 to 1: how much of these stories' concepts each development lies in."""
    lengths, terms = snapshot[KEY_TERMS].get(stories)
    terms, which = np.unique(terms, return_inverse=True)
    term, holders = snapshot[HOLDERS].find(terms)
    rarity = np.log1p(snapshot.header.totals.stories / np.maximum(np.bincount(term, minlength=len(terms)), 1))
    worth = np.round(np.bincount(which, weights.repeat(lengths), len(terms)) * rarity * EXACT)
    scores = np.bincount(holders, worth[term], snapshot.size("story"))
    return scores / max(scores.max(), 1)


def best(snapshot: Snapshot, scores: np.ndarray, most: int) -> np.ndarray:
    """The stories with the highest positive scores, best first. Ties go by the hash of the id."""
    found = np.flatnonzero(scores > 0)
    if len(found) > most:
        found = found[scores[found] >= np.partition(scores[found], -most)[-most]]
    return found[np.lexsort((snapshot[KEY][found], -scores[found]))[:most]]


def surroundings(snapshot: Snapshot, start: int, goal: int) -> Surroundings:
    window = snapshot.window(gather(snapshot, start, goal))
    numbers = window.corpus.numbers
    marks = snapshot[IN_LATTICE][numbers], _threads(snapshot, numbers)
    return Surroundings(window.corpus, window.analysis, *marks, *window.rows_of([start, goal]).tolist())


def links_among(snapshot: Snapshot, stories: np.ndarray, weights: Weights) -> Links:
    window = snapshot.window(stories)
    return Links(window.corpus, window.analysis, _threads(snapshot, stories), window.rows_of(stories), weights)


def storyline_of(snapshot: Snapshot, stories: np.ndarray) -> np.ndarray:
    return snapshot[STORYLINE][snapshot[EVENT][stories]]


def _threads(snapshot: Snapshot, stories: np.ndarray) -> Threads:
    events, storyline = snapshot[EVENT][stories], snapshot[STORYLINE]
    sources = snapshot[SOURCES][events]
    return Threads(storyline[events], sources, storyline[sources], snapshot[STRENGTHS][events] / 100 * (sources > 0))
