import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln

import storygraph.threads
from storygraph.events import gibbs, topics
from storygraph.events.topics import fit_topics, infer_topics, topical_association

TINY = csr_array(np.array([[2, 1, 0], [0, 1, 1]], np.uint16))
EARLIER = np.array([[1, 0, 0], [0, 2, 0], [0, 0, 0]], np.int32)


@pytest.fixture(autouse=True)
def threads_on_small_corpora(monkeypatch):
    monkeypatch.setattr(topics, "THREADED_TOKENS", 5000)


def random_counts(stories, terms, length, seed=0):
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(1, terms + 1)
    table = rng.multinomial(rng.integers(0, 2 * length, stories), chances / chances.sum())
    return csr_array(table.astype(np.uint16))


def exact_posterior(counts, background, frozen=False):
    """The chance of each (story_topics, word_topics), by trying every assignment of the tokens."""
    (stories, terms), k = counts.shape, background.shape[1]
    cells = counts.tocoo()
    rows, words = np.repeat(cells.row, cells.data), np.repeat(cells.col, cells.data)
    chances = Counter()
    for assigned in itertools.product(range(k), repeat=len(rows)):
        by_story, by_word = np.zeros((stories, k), int), np.zeros((terms, k), int)
        np.add.at(by_story, (rows, assigned), 1)
        np.add.at(by_word, (words, assigned), 1)
        if frozen:
            fit = (by_word * np.log((background + 0.01) / (background + 0.01).sum(axis=0))).sum()
        else:
            fit = gammaln(by_word + background + 0.01).sum() - gammaln((by_word + background + 0.01).sum(axis=0)).sum()
        chances[tuple(by_story.flat), tuple(by_word.flat)] += np.exp(fit + gammaln(by_story + 50 / k).sum())
    return {state: chance / chances.total() for state, chance in chances.items()}


def total_variation(samples, chances):
    seen = Counter(samples)
    return sum(abs(seen[state] / len(samples) - chances.get(state, 0)) for state in {*seen, *chances}) / 2


@pytest.mark.parametrize("background", [np.zeros((3, 2), np.int32), np.zeros((3, 3), np.int32), EARLIER])
def test_the_chain_visits_states_as_the_exact_posterior_says(background):
    sampler, samples = topics._Sampler(TINY, background, background.sum(axis=0) + 3 * 0.01, seed=1), []
    for _ in range(20_000):
        for _ in range(3):
            sampler.sweep(0, 2)
        samples.append((tuple(sampler.story_topics.flat), tuple(sampler.word_topics(3).flat)))
    assert total_variation(samples, exact_posterior(TINY, background)) < 0.04


def test_folding_in_follows_the_exact_posterior_of_the_frozen_model():
    story, model = np.array([[3, 1, 2]], np.uint16), np.array([[5, 1, 0], [0, 2, 4], [0, 0, 0]], np.int32)
    chances = Counter()
    for (by_story, _), chance in exact_posterior(csr_array(story), model, frozen=True).items():
        chances[by_story] += chance
    found = infer_topics(csr_array(story.repeat(40_000, axis=0)), model, model.sum(axis=0), 3, 8, np.arange(40_000))
    assert total_variation(list(map(tuple, found)), chances) < 0.015


@pytest.mark.parametrize(("stories", "length"), [(0, 5), (1, 5), (40, 9), (3000, 20), (700, 100), (120, 500)])
@pytest.mark.parametrize("k", [1, 7])
def test_every_token_gets_exactly_one_topic(stories, length, k):
    counts = random_counts(stories, 300, length)
    by_story, by_word = fit_topics(counts, k, 4)
    assert by_story.min(initial=0) >= 0
    assert (by_story.sum(axis=1) == counts.sum(axis=1)).all()
    assert (by_word.sum(axis=1) == counts.sum(axis=0)).all()
    assert (by_story.sum(axis=0) == by_word.sum(axis=0)).all()


def test_word_lists_and_sizes_stay_true_across_threads():
    counts = random_counts(700, 300, 100)
    sampler = topics._Sampler(counts, None, np.full(9, 3.0), seed=0)
    for _ in range(5):
        sampler.sweep(0, 700)
    by_word = sampler.word_topics(300)
    assert sampler.parts > 1
    assert sampler.sizes == pytest.approx(by_word.sum(axis=0) + 3)
    for terms, lists in zip(sampler.terms, sampler.lists):
        for term, start, end in zip(terms, lists.starts, lists.ends):
            listed = dict(zip(lists.topics[start:end], lists.counts[start:end]))
            assert listed == {topic: n for topic, n in enumerate(by_word[term]) if n}
            assert lists.counts[end] == 0


def test_the_seed_matters_and_the_number_of_threads_does_not(monkeypatch):
    counts, results = random_counts(700, 300, 100), []
    for threads, seed in (1, 0), (3, 0), (3, 1):
        monkeypatch.setattr(storygraph.threads, "THREADS", threads)
        results.append(np.vstack(fit_topics(counts, 10, 5, seed=seed)))
    assert (results[0] == results[1]).all()
    assert (results[0] != results[2]).any()


def test_stories_on_separate_subjects_get_separate_topics():
    subjects, rng = np.arange(600) % 3, np.random.default_rng(0)
    table = np.zeros((600, 3, 20), np.uint16)
    table[np.arange(600), subjects] = rng.multinomial(150, np.full(20, 1 / 20), 600)
    by_story, _ = fit_topics(csr_array(table.reshape(600, 60)), 3, 50)
    assert len(set(zip(subjects, by_story.argmax(axis=1)))) == len(set(by_story.argmax(axis=1))) == 3


def test_a_batch_needs_only_its_own_terms():
    _, background = fit_topics(random_counts(200, 500, 30), 8, 5)
    batch = random_counts(10, 500, 10, seed=1)
    used = np.unique(batch.indices)
    whole = fit_topics(batch, 8, 5, background)
    part = fit_topics(batch[:, used], 8, 5, background[used], totals=background.sum(axis=0), vocabulary=500)
    assert (whole[0] == part[0]).all()
    assert (whole[1][used] == part[1]).all()
    assert whole[1].sum() == batch.sum()


def test_a_folded_in_story_does_not_depend_on_its_company():
    counts = random_counts(60, 200, 20)
    _, model = fit_topics(counts, 6, 5)
    together = infer_topics(counts, model, model.sum(axis=0), 200, 5, np.arange(60))
    apart = infer_topics(counts[[41, 7]], model, model.sum(axis=0), 200, 5, np.array([41, 7]))
    assert (together[[41, 7]] == apart).all()


def test_topical_association_is_the_product_of_the_two_distributions():
    counts = random_counts(2500, 80, 6)
    by_story, by_word = fit_topics(counts, 5, 3)
    theta = (by_story + 10) / (by_story + 10).sum(axis=1, keepdims=True)
    phi = (by_word + gibbs.BETA) / (by_word + gibbs.BETA).sum(axis=0)
    found = topical_association(counts, by_story, by_word, by_word.sum(axis=0), 80)
    assert found == pytest.approx((theta @ phi.T)[counts.nonzero()], rel=1e-5)


def test_a_folded_in_story_counts_its_own_tokens():
    story, by_story = csr_array(np.array([[1, 3]], np.uint16)), np.array([[4, 0]])
    model, totals = np.array([[30, 10], [0, 0]]), np.array([100, 300])
    theta, phi = np.array([29, 25]) / 54, (model + 0.01) / (totals + 5)
    own = np.array([[1], [3]]) * theta * phi / (theta * phi).sum(axis=1, keepdims=True)
    found = topical_association(story, by_story, model, totals, 500, folded_in=True)
    assert found == pytest.approx((model + own + 0.01) / (totals + 5) @ theta, rel=1e-5)


def test_a_small_effort_still_gives_every_token_a_topic_and_a_large_one_changes_nothing():
    counts = random_counts(300, 200, 30)
    by_story, by_word = fit_topics(counts, 8, 50, effort=100)
    np.testing.assert_array_equal(by_story.sum(axis=1), counts.sum(axis=1))
    np.testing.assert_array_equal(by_word.sum(axis=1), counts.sum(axis=0))
    np.testing.assert_array_equal(fit_topics(counts, 8, 9, effort=1e9)[0], fit_topics(counts, 8, 9)[0])
