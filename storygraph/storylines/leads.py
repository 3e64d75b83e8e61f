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
ACROSS = 0.2  # the least cosine with a source outside the storyline, without the one word that they share most
NOTABLE = 3  # stories that an event in no storyline needs to have edges
TARGETS_AT_ONCE = 512


class Leads(NamedTuple):
    """Each target has LEADS places: two for its own storyline, and one for outside it."""

    sources: np.ndarray  # rows, or -1
    strengths: np.ndarray  # the cosine of the two profiles
    terms: np.ndarray  # LEAD_TERMS columns for each, most telling first, or -1


def find_leads(profiles: Profiles, storyline: np.ndarray, targets: np.ndarray) -> Leads:
    """`storyline` is 0 for an event in none. A source began strictly earlier, so undated events have no edges."""
    vectors = profiles.matrix().sorted_indices()
    has_edges = (storyline > 0) | ((profiles.sizes >= NOTABLE) & ~profiles.is_routine)
    pool = np.flatnonzero(has_edges)
    by_term, sources = vectors[pool].T.tocsr(), np.full((len(targets), LEADS), -1)
    for places in pieces(np.flatnonzero(has_edges[targets]), TARGETS_AT_ONCE):
        cosines = vectors[targets[places]] @ by_term
        place, source = places[entry_rows(cosines)], pool[cosines.indices]
        target = targets[place]
        days, is_inside = profiles.starts[target] - profiles.starts[source], storyline[source] == storyline[target]
        kept = (days > 0) & np.where(is_inside, storyline[target] > 0, cosines.data >= ACROSS)
        place, source, days, is_inside = place[kept], source[kept], days[kept], is_inside[kept]
        recency = FADED + (1 - FADED) * np.exp(-days / RECENT_DAYS)
        claim = cosines.data[kept] * recency * profiles.sizes[source] ** SIZE_POWER

        contest = 2 * place + ~is_inside
        order = np.lexsort((source, -claim, contest))
        rank = rank_in_group(contest[order])
        is_second = (rank == 1) & is_inside[order] & (claim[order] >= RUNNER_UP * np.roll(claim[order], 1))
        wins = (rank == 0) | is_second
        sources[place[order][wins], np.where(is_inside[order], rank, LEADS - 1)[wins]] = source[order][wins]

    place, slot = np.nonzero(sources >= 0)
    products = vectors[targets[place]] * vectors[sources[place, slot]]
    strengths, terms = np.zeros(sources.shape, np.float32), np.full((*sources.shape, LEAD_TERMS), -1)
    strengths[place, slot] = products.sum(axis=1)
    telling = cut_to(products, LEAD_TERMS)
    edge = entry_rows(telling)
    rank = rank_in_group(edge)
    terms[place[edge], slot[edge], rank] = telling.indices
    rests_on_a_word = (slot == LEADS - 1) & (strengths[place, slot] - telling.data[rank == 0] < ACROSS)
    dropped = place[rests_on_a_word], slot[rests_on_a_word]
    sources[dropped], strengths[dropped], terms[dropped] = -1, 0, -1
    return Leads(sources, strengths, terms)
