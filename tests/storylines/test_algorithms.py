"""The array algorithms, against brute force on random profiles."""

from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.model.fitted import chance, fitted_weights, log_odds
from storygraph.model.storyline import ENTRY, TRAITS
from storygraph.storylines import agglomeration, leads, threads
from storygraph.storylines.branches import branches
from storygraph.storylines.profiles import Profiles, cut_to, shared


def random_profiles(seed, events=12, terms=14, dated=True):
    """So few events and terms that none of the search's bounds is reached."""
    rng = np.random.default_rng(seed)
    weights = rng.random((events, terms)) ** 4 * (rng.random((events, terms)) < 0.4)
    weights[np.arange(events), rng.integers(terms, size=events)] += 0.5
    matrix = cut_to(csr_array((weights / np.linalg.norm(weights, axis=1)[:, None]).astype(np.float32)), terms)
    entries = np.zeros(matrix.nnz, ENTRY)
    entries["term"], entries["weight"], entries["stories"] = matrix.indices, matrix.data, 1
    entries["is_name"] = matrix.indices < 4
    starts = np.sort(rng.integers(200, size=events)) + (0.0 if dated else np.nan)
    sizes, traits = rng.integers(1, 9, events), np.zeros(events, TRAITS)
    return Profiles(
        matrix.indptr.astype(np.int64), entries, traits, sizes, starts, 0 * starts, np.full(terms, 50), 1000
    )


def signals(profiles, one, other):
    vectors, mass, groups = profiles.matrix().toarray(), profiles.masses, (one, other)
    sums = np.array([mass[group] @ vectors[group] for group in groups])
    masses, lengths = np.array([mass[group].sum() for group in groups]), np.linalg.norm(sums, axis=1)
    units = sums / lengths[:, None]
    products, named = units[0] * units[1], np.linalg.norm(vectors[:, :4], axis=1)
    means = [np.average(profiles.starts[group], weights=mass[group]) for group in groups]
    spreads = [np.average((profiles.starts[g] - m) ** 2, weights=mass[g]) ** 0.5 for g, m in zip(groups, means)]
    gap, spreads = np.nan_to_num(means[0] - means[1], nan=agglomeration.UNKNOWN_DAYS), np.nan_to_num(spreads)
    at_once, long_apart = np.exp(-(abs(gap) + spreads.max()) / 2), 1 - np.exp(-abs(gap) / 200)
    return {
        "breadth": np.log(0.1 + np.sqrt(products).sum()),
        "words but the best": np.log(0.01 + products.sum() - products.max()),
        "words but names": np.log(0.01 + products[4:].sum()),
        "cosine by size": np.log(0.01 + products.sum()) * np.log(masses.min()),
        "main word": max(units[0, units[1].argmax()], units[1, units[0].argmax()]) ** 0.5,
        "same names": products[:4].sum() ** 0.5,
        "have names": np.prod([np.average(named[group], weights=mass[group]) for group in groups]),
        "tightness": np.log(lengths / masses).sum(),
        "smaller": np.log(masses.min()),
        "larger": np.log(min(masses.max(), agglomeration.LARGE_MASS)),
        "time apart": np.log1p(np.hypot(gap, spreads[0] - spreads[1]) / 10),
        "bias": 1,
        "upheaval": (np.exp(-spreads / 2) * np.log(masses / lengths)).max() * (at_once - long_apart),
    }


@pytest.mark.parametrize("dated", [True, False])
def test_each_merge_is_of_the_likeliest_pair_or_nearly(dated):
    weights = fitted_weights("storygraph.storylines")["likeness"] | {"upheaval": threads.UPHEAVAL * dated}
    shares = []
    for seed in range(10):
        profiles = random_profiles(seed, dated=dated)
        merging, groups = threads.merging(profiles, (0.3,)), {event: [event] for event in range(len(profiles))}
        for (one, other), found in zip(merging.pairs, merging.signals):
            own = signals(profiles, groups[one], groups[other])
            assert found == pytest.approx([own[name] for name in agglomeration.SIGNALS], abs=5e-3)
            best = max(log_odds(weights, signals(profiles, *pair)) for pair in combinations(groups.values(), 2))
            shares.append(chance(log_odds(weights, own)) / chance(best))
            groups[one] += groups.pop(other)
        assert all((merging.owners[0, events] == owner).all() for owner, events in groups.items())
    assert np.median(shares) == pytest.approx(1) and min(shares) > agglomeration.STILL_GOOD


def test_routine_events_join_nothing():
    profiles = random_profiles(0)
    profiles.traits["routine"][:6] = 1
    loosest = threads.find_threads(profiles)[-1]
    assert (np.bincount(loosest)[loosest[:6]] == 1).all() and np.bincount(loosest).max() > 1


@pytest.mark.parametrize("seed", range(5))
def test_a_row_is_cut_to_its_heaviest_entries_with_ties_going_to_the_first_term(seed):
    dense = np.random.default_rng(seed).integers(4, size=(9, 11)).astype(np.float32)
    cut = cut_to(csr_array(dense), 4)
    for row, values in enumerate(dense):
        expected = [term for term in np.argsort(-values, kind="stable")[:4] if values[term]]
        assert cut.indices[cut.indptr[row] : cut.indptr[row + 1]].tolist() == expected


def test_a_term_that_no_other_event_has_is_dropped_and_the_rest_make_up_for_it():
    profiles = random_profiles(1)
    profiles.df[3] = 1
    before, after = profiles.matrix().toarray(), shared(profiles).matrix().toarray()
    before[:, 3] = 0
    assert np.allclose(after, before / np.linalg.norm(before, axis=1)[:, None].clip(1e-9), atol=2e-3)


@pytest.mark.parametrize("seed", range(10))
def test_each_edge_is_the_strongest_claim_and_names_the_words_that_make_it(seed):
    profiles, storyline = random_profiles(seed), np.random.default_rng(seed).integers(3, size=12)
    vectors, days = profiles.matrix().toarray(), profiles.starts
    found = leads.find_leads(profiles, storyline, np.arange(12))
    for target, sources in enumerate(found.sources):
        recency = leads.FADED + (1 - leads.FADED) * np.exp((days - days[target]) / leads.RECENT_DAYS)
        claims = vectors @ vectors[target] * recency * profiles.sizes**leads.SIZE_POWER
        claims *= (days < days[target]) & (storyline == storyline[target]) & (storyline > 0)
        assert sources[0] == (claims.argmax() if claims.any() else -1)
        for slot in np.flatnonzero(sources >= 0):
            source, products = sources[slot], vectors[sources[slot]] * vectors[target]
            assert days[source] < days[target] and (storyline[source] != storyline[target]) == (slot == leads.OUTSIDE)
            assert found.strengths[target, slot] == pytest.approx(products.sum(), abs=1e-5)
            words = [term if products[term] else -1 for term in np.argsort(-products)[:4]]
            assert found.terms[target, slot].tolist() == words
            assert slot != leads.OUTSIDE or words[1] >= 0


def test_a_branch_needs_to_go_on():
    assert branches([-1, 0, 0, 1, 2, 3, 4], [9, 5, 2, 5, 2, 5, 2]) == [0, 0, 1, 0, 1, 0, 1]
    assert branches([-1, 0, 0, 1, 2, 3], [9, 5, 2, 5, 2, 5]) == [0] * 6
    assert branches([-1, -1, 0, 1, 2, 3], [2, 5, 2, 5, 2, 5]) == [1, 0, 1, 0, 1, 0]
