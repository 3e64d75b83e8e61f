from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from storygraph.chains.charm import mine
from storygraph.chains.lattice import CONCEPTS_PER_STORY, KEY_TERMS, SMOOTHING, SPARE_CONCEPTS, build_lattice, key_terms


def rows(matrix):
    return [frozenset(np.flatnonzero(row).tolist()) for row in matrix.toarray()]


def closed_termsets(stories, support):
    """By the definition: every intersection of stories that enough stories hold."""
    closed = set()
    for story in stories:
        closed |= {story} | {story & other for other in closed}
    sizes = {terms: sum(terms <= story for story in stories) for terms in closed if terms}
    return {terms: size for terms, size in sizes.items() if size >= support}


def maximal(termsets):
    return {terms for terms in termsets if not any(terms < other for other in termsets)}


@pytest.mark.parametrize("seed", range(60))
def test_concepts_covers_and_members_match_brute_force(seed):
    random = np.random.default_rng(seed)
    table = random.random((random.integers(0, 25), random.integers(1, 10))) < random.uniform(0.1, 0.9)
    table[:, 0] |= seed % 5 == 0  # sometimes every story shares a term
    support = int(random.integers(1, 5))
    lattice, stories = build_lattice(csr_array(table), support), rows(csr_array(table))
    expected, intents = closed_termsets(stories, support), rows(lattice.intents)

    assert len(intents) == len(expected)
    assert dict(zip(intents, lattice.support)) == expected
    for terms, parents in zip(intents, rows(lattice.parents)):
        assert {intents[parent] for parent in parents} == maximal([other for other in expected if other < terms])
    for story, homes in zip(stories, rows(lattice.members)):
        assert {intents[home] for home in homes} == maximal([terms for terms in expected if terms <= story])


@pytest.mark.parametrize("shape", [(0, 0), (1, 0), (0, 3), (4, 3)])
def test_stories_without_terms_give_no_concepts(shape):
    lattice = build_lattice(csr_array(shape, dtype=bool))
    assert lattice.intents.shape == (0, shape[1])
    assert lattice.members.shape == (shape[0], 0)


def test_a_lattice_that_outgrows_its_first_buffers_is_complete():
    # Each story lacks one of 15 terms, so every termset but the full one is closed.
    lattice = mine(csr_array(~np.eye(15, dtype=bool)), support=1, allowance=10**6, crowd=10**6)
    assert (len(lattice.sizes), len(lattice.covers)) == (2**15 - 1, 15 * 2**14 - 15)


def test_rewrites_are_bounded_and_leave_other_stories_their_concepts():
    random = np.random.default_rng(1)
    table = np.zeros((606, 70), bool)
    for row in range(600):
        table[row, row // 200 * 22 + random.choice(22, 15, replace=False)] = True
    for row, pair in enumerate(combinations(range(66, 70), 2), 600):
        table[row, pair] = True
    lattice = build_lattice(csr_array(table))
    assert len(lattice.support) <= SPARE_CONCEPTS + CONCEPTS_PER_STORY * len(table)
    assert np.diff(lattice.members.indptr).all()
    assert {frozenset([term]) for term in range(66, 70)} <= set(rows(lattice.intents))


def test_key_terms_are_the_heaviest_usable_shared_terms():
    random = np.random.default_rng(2)
    counts = random.integers(0, 9, (30, 60)).astype(np.uint16)
    df, usable = random.permutation(60) + 2, random.random(60) < 0.8
    weights = counts * np.log((101 + SMOOTHING) / (df + SMOOTHING)) * usable
    expected = [frozenset(np.argsort(-row)[:KEY_TERMS].tolist()) for row in weights]
    assert rows(key_terms(csr_array(counts), df, 100, usable)) == expected


def test_a_term_of_one_story_takes_no_place():
    df = np.array([1] + [2] * 20)
    chosen = key_terms(csr_array(np.ones((1, 21), np.uint16)), df, 10, np.ones(21, bool))
    assert rows(chosen) == [frozenset(range(KEY_TERMS + 1))]
