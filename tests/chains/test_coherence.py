import subprocess
import sys
from itertools import pairwise

import numpy as np
import pulp
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array

from storygraph.chains import coherence as scores
from storygraph.chains.distance import soergel_table, story_vectors
from storygraph.chains.influence import RESTART, word_reach
from storygraph.errors import StorygraphError
from storygraph.model.chain import Scoring


def random_counts(seed, stories=14, terms=30):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 5, (stories, terms)) * (random.random((stories, terms)) < 0.4)
    counts[np.arange(terms) % stories, np.arange(terms)] += 1
    return counts.astype(np.uint16)


def minedge(influence, k_total, k_trans):
    influence = np.array(influence, float)
    return (scores.activate(influence, k_total, k_trans) * influence).sum(axis=1).min()


def full_program(influence, k_total, k_trans):
    """Every variable of the published program, through SciPy: activations, then initiations, then the minimum."""
    links, words = influence.shape
    size = links * words
    by_link, by_word = np.kron(np.eye(links), np.ones(words)), np.tile(np.eye(words), links)
    rows = [
        (np.c_[0 * by_word, by_word, np.zeros(words)], 1),
        (np.c_[np.eye(size) - np.eye(size, k=-words), -np.eye(size), np.zeros(size)], 0),
        (np.r_[np.zeros(size), np.ones(size), 0][None], k_total),
        (np.c_[by_link, 0 * by_link, np.zeros(links)], k_trans),
        (np.c_[-by_link * influence.ravel(), 0 * by_link, np.ones(links)], 0),
    ]
    limits = np.concatenate([np.full(len(block), limit) for block, limit in rows])
    bounds = [(0, 1)] * 2 * size + [(0, None)]
    return -linprog(np.r_[np.zeros(2 * size), -1], np.vstack([block for block, _ in rows]), limits, bounds=bounds).fun


@pytest.mark.parametrize(
    ("k_total", "k_trans", "expected"),
    [
        (1, 4, 2),  # a share x on the first word and 1 - x on the second: 6x = 3(1 - x)
        (2, 4, 3.5),  # the second word whole, x on the first and 1 - x on the third: 6x + (1 - x) = 3 + (1 - x)
        (3, 4, 4),  # every word whole; the second link has 3 + 1
        (3, 1, 3),  # one word a link
    ],
)
def test_minedge_on_a_case_solved_on_paper(k_total, k_trans, expected):
    assert minedge([[6, 0, 1], [0, 3, 1]], k_total, k_trans) == pytest.approx(expected)


def test_a_word_cannot_be_switched_on_twice():
    # Keeping the first word on through the middle link takes room from the second: 1 - x = (1 + x) / 2.
    assert minedge([[1, 0], [0, 1], [1, 0]], 3, 1) == pytest.approx(2 / 3)


@pytest.mark.parametrize("seed", range(12))
def test_minedge_matches_the_full_program_at_any_scale(seed):
    random = np.random.default_rng(seed)
    influence = random.random((random.integers(1, 6), 12)) ** 3
    influence *= random.random(influence.shape) < 0.6
    limits = random.uniform(0.5, 6), random.uniform(0.5, 4)
    assert minedge(influence * 1e-9, *limits) * 1e9 == pytest.approx(full_program(influence, *limits), rel=1e-4)


def test_a_link_without_shared_words_scores_zero_and_the_others_are_still_explained():
    activation = scores.activate(np.array([[1.0, 0], [0, 0], [1, 2]]), 3, 4)
    assert activation[[0, 2]].tolist() == [[1, 0], [1, 1]]


def test_direct_influence_is_equation_3():
    counts = random_counts(0)
    word_given_story = counts / counts.sum(axis=1, keepdims=True)
    story_given_word = word_given_story / word_given_story.sum(axis=0)
    terms, reach = word_reach(csr_array(counts), (counts > 0).sum(axis=0), np.array([2, 5]), "direct")
    expected = word_given_story[2] * story_given_word[5]
    assert reach[0] * reach[1] == pytest.approx(expected[terms], rel=1e-5)
    assert expected[terms].sum() == pytest.approx(expected.sum())


def test_walk_influence_is_the_mass_lost_to_a_sink():
    counts = random_counts(1, 40, 60)
    onward = counts / counts.sum(axis=1, keepdims=True)
    moves = np.block([[np.zeros((40, 40)), onward], [(onward / onward.sum(axis=0)).T, np.zeros((60, 60))]])

    def mass(sink=None):
        cut = moves.copy()
        if sink is not None:
            cut[40 + sink] = 0
        return RESTART * np.linalg.inv(np.eye(100) - (1 - RESTART) * cut)[3, 7]

    terms, reach = word_reach(csr_array(counts), (counts > 0).sum(axis=0), np.array([3, 7]), "walk")
    assert reach[0] * reach[1] == pytest.approx([mass() - mass(term) for term in terms], rel=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_rank_is_the_share_of_rivals_with_a_lower_minedge(seed):
    counts, chain = random_counts(seed), np.array([0, 4, 9, 13])
    df, rivals = (counts > 0).sum(axis=0), np.array([(1 + row % 2, row) for row in (1, 2, 3, 5, 6, 7, 8, 10)])
    _, reach = word_reach(csr_array(counts), df, np.arange(len(counts)), "direct")

    def solved(rows):
        return full_program(np.array([reach[i] * reach[j] for i, j in pairwise(rows)]) * 1e4, 3, 4)

    lower = [
        solved(np.where(np.arange(4) == place, row, chain)) < solved(chain) * scores.CLEARLY for place, row in rivals
    ]
    assert scores.coherence(csr_array(counts), df, chain, rivals, Scoring()).rank == np.mean(lower)


def test_a_failed_solve_is_an_error(monkeypatch):
    solver = pulp.HiGHS
    monkeypatch.setattr(pulp, "HiGHS", lambda **options: solver(**options, simplex_iteration_limit=0, presolve="off"))
    with pytest.raises(StorygraphError, match="could not be scored"):
        minedge([[6, 0, 1], [0, 3, 1]], 2, 4)


def test_minedge_is_solved_after_someone_else_has_used_highs():
    script = """
import highspy, numpy
from storygraph.chains.coherence import activate
own = highspy.Highs(); own.silent(); own.setOptionValue("threads", 3); own.minimize(own.addVariable(1, 2))
print(activate(numpy.array([[6.0, 0], [0, 3]]), 2, 4).tolist())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[[1.0, 0.0], [0.0, 1.0]]"


def test_soergel_distance_from_the_equations():
    counts = random_counts(3)
    df = (counts > 0).sum(axis=0)
    weights = np.where(counts > 0, 1 + np.log(np.maximum(counts, 1.0)), 0) * np.log(len(counts) / df)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    expected = [[np.abs(a - b).sum() / np.maximum(a, b).sum() for b in weights] for a in weights]
    assert soergel_table(story_vectors(csr_array(counts), df, len(counts))) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("copies", "expected"), [((3, 4, 5), 0.984375), ((0, 4, 9), 0.829167), ((), 1)])
def test_dispersion_gives_the_papers_figures(copies, expected):
    distances = 1 - np.eye(10)
    distances[np.ix_(copies, copies)] = 0
    assert scores.dispersion(distances, 0.22) == pytest.approx(expected, abs=1e-6)


def test_dispersion_needs_three_stories():
    assert scores.dispersion(np.zeros((2, 2)), 0.25) is None


def test_redundancy_counts_copies_and_repeated_events():
    assert scores.redundancy(np.array([0, 1, 0, 3, 4]), np.array([1, 2, 3, 2, 5])) == pytest.approx(2 / 5)
