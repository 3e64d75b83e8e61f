"""Walk the lattice outwards from two stories, to find the few hundred that a chain between them could involve."""

import numpy as np

from storygraph.chains.links import Links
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

ROUNDS = (10, 30)  # developments whose key terms are added to an end's own, at the first step and the second
WEEK = 7 * DAY
KIN, BETWEEN, BEYOND = 50, 300, 60  # developments: near each end; between the ends; on both subjects at any time
FOLLOWERS = 60  # other stories of the developments nearest to each end
EXACT = 2.0**20  # weights are whole multiples of 1 / EXACT, so that their sums do not depend on the order of adding


def gather(snapshot: Snapshot, start: int, goal: int) -> np.ndarray:
    """The numbers of the ends, of the stories most like either, and of the developments on the way between them."""
    times, development = np.nan_to_num(snapshot[TIME].all(), nan=np.finfo(float).max), snapshot[DEVELOPMENT].all()
    is_follower = (development != np.arange(len(times))) & (development >= 0) & (snapshot[COPY_OF].all() < 0)
    found, sides = [np.array([start, goal])], []
    for end in start, goal:
        timely = 1 + 1 / (1 + np.abs(times - times[end]) / WEEK)
        stories = np.array([end, development[end]])
        scores = kinship(snapshot, stories, np.ones(2))
        for count in ROUNDS:
            nearest = best(snapshot, scores * timely, count)
            weights = (scores * timely)[nearest] ** 2
            own = np.full(2, max(weights.max(initial=0), 1))
            scores = kinship(snapshot, np.append(stories, nearest), np.append(own, weights))
        sides.append(scores)
        found += [best(snapshot, scores * timely, KIN)]
        found += [best(snapshot, scores[development] * timely * is_follower, FOLLOWERS)]
    both = np.sqrt(sides[0] * sides[1])
    is_between = (times >= times[start]) & (times <= times[goal])
    found += [best(snapshot, (both + (sides[0] + sides[1]) / 4) * is_between, BETWEEN)]
    found += [best(snapshot, both * ~is_between, BEYOND)]
    return unique(np.concatenate(found))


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
