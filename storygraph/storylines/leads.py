"""LEADS_TO: the earlier events that each event follows from, and the words that say so."""

from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import pieces, rank_in_group
from storygraph.model.sparse import entry_rows
from storygraph.model.storyline import LEAD_TERMS, LEADS
from storygraph.storylines.profiles import Profiles, cut_to

RECENT_DAYS, FADED = 14.0, 0.4  # an earlier event's claim fades with time, towards this share of itself
SIZE_POWER = 0.25  # and grows with its stories, so that branches leave from the big events
RUNNER_UP = 0.8  # a second source in the storyline needs this share of the first one's claim
ACROSS = 0.016  # times the log of the store's stories: see `_bar`
LONE = 0.7  # what a likeness counts for there if either event is one story
NOTABLE = 3  # stories that an event in no storyline needs to have edges
SOURCE_TERMS = 20  # sources are chosen by how much a target uses their heaviest terms
OUTSIDE = LEADS - 1
TARGETS_AT_ONCE = 512


class Leads(NamedTuple):
    """Each target has LEADS places: two for its own storyline, and one for outside it."""

    sources: np.ndarray  # rows, or -1
    strengths: np.ndarray  # the cosine of the two profiles
    terms: np.ndarray  # LEAD_TERMS columns for each, most telling first, or -1


def find_leads(profiles: Profiles, storyline: np.ndarray, targets: np.ndarray) -> Leads:
    """`storyline` is 0 for an event in none. At least one end of an edge is in a storyline."""
    vectors = profiles.matrix().sorted_indices()
    has_edges = (storyline > 0) | ((profiles.sizes >= NOTABLE) & ~profiles.is_routine)
    pool = np.flatnonzero(has_edges)
    by_term, sources = cut_to(vectors[pool], SOURCE_TERMS).T.tocsr(), np.full((len(targets), LEADS), -1)
    for places in pieces(np.flatnonzero(has_edges[targets]), TARGETS_AT_ONCE):
        cosines = vectors[targets[places]] @ by_term
        place, source = places[entry_rows(cosines)], pool[cosines.indices]
        winners, slots = _choose(profiles, storyline, source, targets[place], cosines.data)
        sources[place[winners], slots] = source[winners]

    place, slot = np.nonzero(sources >= 0)
    products = vectors[targets[place]] * vectors[sources[place, slot]]
    strengths, terms = np.zeros(sources.shape, np.float32), np.full((*sources.shape, LEAD_TERMS), -1)
    strengths[place, slot] = products.sum(axis=1)
    shared = cut_to(products, LEAD_TERMS)
    edge = entry_rows(shared)
    terms[place[edge], slot[edge], rank_in_group(edge)] = shared.indices

    # One word in common is often chance, so an edge from outside must stand without its best one.
    rest = strengths[place, slot] - shared.data[shared.indptr[:-1]]
    is_lone = np.minimum(profiles.sizes[sources[place, slot]], profiles.sizes[targets[place]]) == 1
    rest *= np.sqrt(_recency(profiles, sources[place, slot], targets[place])) * np.where(is_lone, LONE, 1)
    is_weak = (slot == OUTSIDE) & (rest < _bar(profiles))
    weak = place[is_weak], OUTSIDE
    sources[weak], strengths[weak], terms[weak] = -1, 0, -1
    return Leads(sources, strengths, terms)


def _choose(
    profiles: Profiles, storyline: np.ndarray, source: np.ndarray, target: np.ndarray, cosine: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which of these pairs become edges, and the place of each among its target's."""
    own = storyline[target]
    pairs = np.flatnonzero(np.where(own == storyline[source], own > 0, cosine >= _bar(profiles)))
    pairs = pairs[profiles.starts[source[pairs]] < profiles.starts[target[pairs]]]  # never so if either is undated
    source, target = source[pairs], target[pairs]
    claim = cosine[pairs] * _recency(profiles, source, target) * profiles.sizes[source] ** SIZE_POWER
    is_outside = storyline[source] != storyline[target]

    order = np.lexsort((source, -claim, is_outside, target))
    claim, is_outside = claim[order], is_outside[order]
    rank = rank_in_group(2 * target[order] + is_outside)
    wins = (rank == 0) | ((rank == 1) & ~is_outside & (claim >= RUNNER_UP * np.roll(claim, 1)))
    return pairs[order[wins]], np.where(is_outside, OUTSIDE, rank)[wins]


def _bar(profiles: Profiles) -> float:
    """The least likeness that joins two storylines. The more stories there are, the better the best chance match."""
    return ACROSS * np.log(profiles.population + 1)


def _recency(profiles: Profiles, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return FADED + (1 - FADED) * np.exp((profiles.starts[source] - profiles.starts[target]) / RECENT_DAYS)
