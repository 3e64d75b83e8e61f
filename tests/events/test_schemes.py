from math import log, sqrt

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy

from storygraph.events import schemes
from storygraph.events.reduction import kept_terms
from storygraph.events.schemes import nearest_by_topics, vectors, weigh
from storygraph.events.topics import topical_association

# Three stories, the last one empty, and two topics, so alpha is 25.
COUNTS = csr_array(np.array([[2, 1, 0], [0, 3, 1], [0, 0, 0]], np.uint16))
DF = np.array([1, 2, 1])
STORY_TOPICS, WORD_TOPICS = np.array([[3, 0], [1, 3], [0, 0]]), np.array([[2, 0], [2, 2], [0, 1]])
# Eqs. 9, 11 and 12, for the four entries.
TA = [
    28 / 53 * 2.01 / 4.03 + 25 / 53 * 0.01 / 3.03,
    28 / 53 * 2.01 / 4.03 + 25 / 53 * 2.01 / 3.03,
    26 / 54 * 2.01 / 4.03 + 28 / 54 * 2.01 / 3.03,
    26 / 54 * 0.01 / 4.03 + 28 / 54 * 1.01 / 3.03,
]
# Eqs. 7 and 8.
LE_GE = [log(3) * log(4 / 1.5), log(2) * log(4 / 2.5), log(4) * log(4 / 2.5), log(2) * log(4 / 1.5)]


def weights_and_similarity(scheme):
    association = topical_association(COUNTS, STORY_TOPICS, WORD_TOPICS, WORD_TOPICS.sum(axis=0), 3)
    weights = weigh(scheme, COUNTS, DF, 3, association)
    unit = vectors(scheme, weights).toarray()
    assert (unit**2).sum(axis=1) == pytest.approx([1, 1, 0])
    return weights.data, unit[0] @ unit[1]


@pytest.mark.parametrize(("scheme", "products"), [("lgt", np.multiply(LE_GE, TA)), ("tfidf", LE_GE)])
def test_weights_and_hellinger_similarity_follow_eqs_14_and_17(scheme, products):
    a, b, c, d = products
    weights, similarity = weights_and_similarity(scheme)
    assert weights == pytest.approx([a / (a + b), b / (a + b), c / (c + d), d / (c + d)], rel=1e-5)
    assert similarity == pytest.approx(sqrt(b / (a + b) * c / (c + d)), rel=1e-5)


def test_pidf_follows_eqs_1_and_4():
    a, b, c, d = np.multiply(TA, [log(3), log(1.5), log(1.5), log(3)])
    weights, similarity = weights_and_similarity("pidf")
    assert weights == pytest.approx([a, b, c, d], rel=1e-5)
    assert similarity == pytest.approx(b * c / sqrt((a * a + b * b) * (c * c + d * d)), rel=1e-5)


def test_pidf_of_words_in_every_story_is_zero_and_keeps_its_entries():
    counts = csr_array(np.ones((2, 2), np.uint16))
    assert vectors("pidf", weigh("pidf", counts, np.array([2, 2]), 2, np.ones(4))).data.tolist() == [0, 0, 0, 0]


def topic_counts(stories):
    rng = np.random.default_rng(0)
    return rng.multinomial(rng.integers(0, 30, stories) * 8, rng.dirichlet(np.full(20, 0.2), stories))


def test_pz_finds_the_least_symmetric_divergence():
    counts = topic_counts(600)
    shares, empty = counts + 50 / 20, counts.sum(axis=1) == 0
    one_way = entropy(shares[:, None], shares[None], axis=2)
    expected = np.tril(np.exp(-(one_way + one_way.T) / 2), -1) * ~empty * ~empty[:, None]
    rows, similarities = nearest_by_topics(counts, np.arange(600))
    assert empty.any()
    assert similarities[:, 0] == pytest.approx(expected.max(axis=1), abs=1e-5)
    assert (rows[:, 0] == np.where(expected.any(axis=1), expected.argmax(axis=1), -1)).all()


def test_pz_reaches_past_the_recent_rows_and_ignores_later_ones(monkeypatch):
    monkeypatch.setattr(schemes, "RECENT", 20)
    counts = topic_counts(600)
    counts[400] = counts[2] = counts[counts.sum(axis=1).argmax()] * 2
    rows, similarities = nearest_by_topics(counts, np.arange(600))
    assert (rows[400, 0], similarities[400, 0]) == (2, 1)
    for part, whole in zip(nearest_by_topics(counts[:333], np.arange(300, 333)), (rows, similarities)):
        assert (part == whole[300:333]).all()


# The mean of the terms in use is 13.9 and their deviation 29.1. Their logarithms' quartiles are 0.17 and 1.55,
# so the upper whisker ends at a frequency of 37.6.
FREQUENCIES = np.array([0, 1, 1, 1, 2, 2, 3, 4, 5, 20, 100])


@pytest.mark.parametrize(
    ("strategy", "proportion", "expected"),
    [
        ("none", None, [1, 1, 1, 2, 2, 3, 4, 5, 20, 100]),
        ("dfr", 0.02, [5, 20, 100]),
        ("dfc", 0.02, [1, 1, 1, 2, 2, 3, 4]),
        ("dfc", None, [1, 1, 1, 2, 2, 3, 4, 5, 20]),
        ("dfmd", None, [1, 1, 1, 2, 2, 3, 4, 5, 20]),
        ("dfbp", None, [2, 2, 3, 4, 5, 20]),
    ],
)
def test_reductions(strategy, proportion, expected):
    assert FREQUENCIES[kept_terms(strategy, FREQUENCIES, 200, proportion) & (FREQUENCIES > 0)].tolist() == expected


@pytest.mark.parametrize("strategy", ["dfmd", "dfbp"])
@pytest.mark.parametrize("df", [[], [0, 0], [1, 1, 1]])
def test_without_any_spread_no_term_is_an_outlier(strategy, df):
    assert kept_terms(strategy, np.array(df, int), 2, None).all()
