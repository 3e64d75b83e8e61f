import random
from itertools import islice

import numpy as np
import pytest
from news import corpus_of, invented_words, partition, planted_events, story

from storygraph.events.blend.merging import Merged
from storygraph.events.blend.novelty import novelty_signals
from storygraph.events.blend.profiles import TEXT, Profiles
from storygraph.events.detection import analyse
from storygraph.events.evaluation import b_cubed
from storygraph.model.settings import Settings


@pytest.fixture
def small():
    """Profiles of 20 stories, the same as a dense array, and a grouping of them."""
    corpus = corpus_of([story(row["id"], row["title"], row["text"]) for row in planted_events(0)[:20]])
    profiles = Profiles.of(corpus, analyse(corpus, Settings(topics=5)), causal=False)
    dense = np.zeros((20, profiles.vocabulary, 4))
    dense[np.repeat(np.arange(20), np.diff(profiles.starts)), profiles.terms] = profiles.values
    return profiles, dense, np.random.default_rng(0).permutation(np.arange(20) % 6)


def test_group_products_match_dense_sums(small):
    profiles, dense, group = small
    one, other = np.random.default_rng(1).integers(6, size=(2, 30))
    sums = np.array([dense[group == number].sum(axis=0) for number in range(6)])
    products = profiles.products(np.argsort(group), np.bincount(group), one, other)
    np.testing.assert_allclose(products, (sums[one] * sums[other]).sum(axis=1), atol=1e-4)
    np.testing.assert_allclose((dense[:, :, :2] ** 2).sum(axis=1), 1, atol=1e-5)


def test_likeness_to_an_event_matches_dense_cosines(small):
    profiles, dense, group = small
    rows, text = np.arange(20), dense[:, :, TEXT]

    def cosine(row, others):
        total = text[others & (group == group[row])].sum(axis=0)
        return text[row] @ total / (np.linalg.norm(total) or 1)

    so_far, fit = np.array([(cosine(row, rows < row), cosine(row, rows != row)) for row in rows]).T
    usual = np.array([fit[group == number].mean() for number in group])
    signals = novelty_signals(profiles, rows, Merged(group, np.zeros(6)), np.zeros((20, 3)), np.zeros(20))
    np.testing.assert_allclose(signals["like its event so far"], so_far / (usual + 0.1), atol=1e-3)
    np.testing.assert_allclose(signals["like its whole event"], fit / (usual + 0.02), atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_planted_events_are_found_and_their_first_stories_are_the_newest(graph, seed):
    graph.ingest(planted_events(seed))
    graph.detect()
    stories = graph.stories()
    assert partition(stories, lambda s: s.event) == partition(stories, lambda s: s.meta["truth"])
    assert min(s.novelty for s in stories if s.first) > max(s.novelty for s in stories if not s.first)


@pytest.mark.parametrize(
    ("fields", "least"), [(("title", "text", "published"), 0.85), (("title", "published"), 0.6), (("text",), 0.7)]
)
def test_the_samples_events_are_found(graph, sample, fields, least):
    graph.ingest([{name: row[name] for name in ("id", *fields)} for row in sample])
    graph.detect()
    found = [s.event for s in graph.stories()]
    assert b_cubed(np.array(found), np.array([row["event"] for row in sample])).f1 > least


TABLE = "Shr {} cts vs {} cts. Net {},000 vs {},000. Revs {}.1 mln vs {}.7 mln."
PROSE = (
    "{name} Corp said its quarterly profit rose to {} million crowns, or {} cents a share, from {} million a year "
    "earlier. Revenue climbed to {} million. The board declared a regular dividend, and {name} shares closed higher."
)


@pytest.mark.parametrize("companies", [4, 30])
@pytest.mark.parametrize("template", [TABLE, PROSE])
def test_earnings_notices_of_different_companies_stay_apart(graph, sample, template, companies):
    rng = random.Random(0)
    names, figures = [name.title() for name in invented_words(rng, companies)], iter(rng.sample(range(10, 999), 180))
    for name in names:
        text = template.format(*islice(figures, 6), name=name)
        sample.append({"id": name, "title": f"{name} Corp 3rd qtr net", "text": text, "published": "2024-04-02"})
    graph.ingest(sample)
    graph.detect()
    assert len({s.event for s in graph.stories() if s.id in names}) == companies


def test_a_lower_threshold_gives_more_events(analysed):
    events = [analysed.detect(rebuild=True, threshold=threshold).events for threshold in (0.1, 0.5, 0.9)]
    assert events[0] > events[1] > events[2]
