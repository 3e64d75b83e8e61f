import random
from datetime import timedelta
from itertools import groupby, islice

import numpy as np
import pytest
from news import START, invented_words, partition, planted_events

from storygraph.events.blend.judging import Judge
from storygraph.events.blend.neighbours import Links, Neighbours
from storygraph.events.blend.novelty import Evidence
from storygraph.events.blend.profiles import OUTLET, TEXT, Profiles
from storygraph.events.blend.retrospective import Found
from storygraph.events.blend.signals import traits
from storygraph.events.evaluation import b_cubed
from storygraph.model.fitted import fitted_weights

ROWS = np.arange(20)


def profiles_of(graph, count=None):
    with graph.reading() as snapshot:
        window = snapshot.window(snapshot.in_order(snapshot.all_stories())[-(count or 0) :])
        return Profiles.of(window.corpus, window.analysis, causal=False)


@pytest.fixture
def small(graph):
    """Profiles of 20 stories, the same as a dense array, and a grouping of them."""
    graph.ingest([row | {"source": ["", "Post", "Mail"][at % 3]} for at, row in enumerate(planted_events(0)[:20])])
    graph.detect(topics=5)
    profiles = profiles_of(graph)
    dense = np.zeros((20, profiles.vocabulary, 4))
    dense[np.repeat(ROWS, np.diff(profiles.starts)), profiles.terms] = profiles.values
    return profiles, dense, np.random.default_rng(0).permutation(ROWS % 6)


def test_group_products_match_dense_sums(small):
    profiles, dense, group = small
    one, other = np.random.default_rng(1).integers(6, size=(2, 30))
    sums = np.array([dense[group == number].sum(axis=0) for number in range(6)])
    outlets = np.array([np.bincount(ROWS[group == number] % 3, minlength=3)[1:] for number in range(6)])
    products = profiles.products(np.argsort(group), np.bincount(group), one, other)
    np.testing.assert_allclose(products[:, :OUTLET], (sums[one] * sums[other]).sum(axis=1), atol=1e-4)
    np.testing.assert_array_equal(products[:, OUTLET], (outlets[one] * outlets[other]).sum(axis=1))
    np.testing.assert_allclose((dense[:, :, :2] ** 2).sum(axis=1), 1, atol=1e-5)


def test_a_story_is_judged_against_the_rest_as_if_it_had_been_taken_out(small):
    profiles, _, group = small
    weights = fitted_weights("storygraph.events.blend")
    judge = Judge(profiles, traits(profiles, Neighbours.of(profiles, ROWS)), weights)
    for row in ROWS:
        link = Links(group[[row]], np.array([6]), np.array([0.3]))
        expected = judge.pairs("later", ROWS, np.where(row == ROWS, 6, group), link)
        found = judge.belonging(ROWS, group, Links(link.one, np.array([row]), link.closest))
        np.testing.assert_allclose(found, expected, atol=0.01)


def test_likeness_to_an_event_matches_dense_cosines(small):
    profiles, dense, group = small
    text, neighbours = dense[:, :, TEXT], Neighbours.of(profiles, ROWS)

    def cosine(row, others):
        total = text[others & (group == group[row])].sum(axis=0)
        return text[row] @ total / (np.linalg.norm(total) or 1)

    so_far, fit = np.array([(cosine(row, row > ROWS), cosine(row, row != ROWS)) for row in ROWS]).T
    usual = np.array([fit[group == number].mean() for number in group])
    signals = Evidence.of(profiles, Found(group, neighbours), neighbours).signals
    np.testing.assert_allclose(signals["like its event so far"], so_far / (usual + 0.1), atol=1e-3)
    np.testing.assert_allclose(signals["like its whole event"], fit / (usual + 0.02), atol=1e-3)


def test_a_story_weighs_the_same_in_a_window_as_in_the_whole_store(graph):
    graph.ingest([row | {"language": "en"} for row in planted_events(0, events=200)])
    graph.detect(topics=5, sweeps=1)
    whole, part = profiles_of(graph), profiles_of(graph, 50)
    np.testing.assert_allclose(part.values, whole.values[-len(part.values) :], atol=1e-6)


def covered(seed, reports):
    """Six events of three days, each told from four angles."""
    rng, rows = random.Random(seed), []
    everyday = invented_words(rng, 600)
    for event in range(6):
        own, angles = invented_words(rng, 12), [invented_words(rng, 12) for _ in range(4)]
        for at in range(reports):
            words = rng.choices(own, k=30) + rng.choices(rng.choice(angles), k=20) + rng.choices(everyday, k=60)
            rng.shuffle(words)
            published = (START + timedelta(days=event + 3 * at / reports)).isoformat(timespec="seconds")
            text = {"title": " ".join(rng.sample(own, 4)), "text": " ".join(words)}
            rows.append(text | {"id": f"{event}-{at}", "published": published, "truth": event})
    return sorted(rows, key=lambda row: row["published"])


@pytest.mark.parametrize("reports", [5, 200])
@pytest.mark.parametrize("daily", [False, True])
def test_events_stay_whole_at_any_density_and_fed_a_day_at_a_time(graph, reports, daily):
    for _, day in groupby(covered(0, reports), lambda row: daily and row["published"][:10]):
        graph.ingest(list(day))
        graph.detect(topics=5, sweeps=1)
    stories = graph.stories()
    assert b_cubed(np.array([s.event for s in stories]), np.array([s.meta["truth"] for s in stories])).f1 > 0.9


def test_a_story_on_the_same_subject_months_before_is_not_the_first_of_a_burst(graph):
    rows = covered(1, 30)
    words = rows[0]["text"].split()[:40] + invented_words(random.Random(5), 70)
    graph.ingest([*rows, {"id": "stray", "title": "", "text": " ".join(words), "published": "2020-01-01"}])
    graph.detect(topics=5, sweeps=1)
    assert graph.event(graph.explain("stray").story.event).size == 1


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


def test_the_topics_change_no_event_and_no_novelty(analysed):
    before = [(s.event, s.novelty) for s in analysed.stories()]
    analysed.detect(rebuild=True, topics=1, sweeps=1)
    assert [(s.event, s.novelty) for s in analysed.stories()] == before
