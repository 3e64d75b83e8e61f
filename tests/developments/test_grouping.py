import random
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import storygraph
from storygraph.developments.leading import is_old_news
from storygraph.developments.retelling import LOOK_BACK_STORIES, recent_pairs, retelling_signals
from storygraph.developments.telling import Telling, count_earlier


def findings(graph):
    return {story.id: (story.kind, story.development, story.broke) for story in graph.stories()}


def assert_consistent(graph):
    stories = {story.id: story for story in graph.stories()}
    for story in stories.values():
        if story.development:
            report = stories[story.development]
            assert (report.kind, report.event, report.development) == ("report", story.event, report.id)
        else:
            assert story.kind != "report"
    for event in graph.events():
        reports = {s.development for s in stories.values() if s.event == event.id} - {None}
        assert event.broke in (reports or {None})
        assert event.developments == len(reports)
        assert stories[event.typical_story].event == event.id


def test_a_bid_and_its_rejection_are_two_developments_of_one_event(takeover):
    event = takeover.events()[0]
    steps = takeover.show(event.id).steps
    assert [set(step.stories) - {"preview", "column"} for step in steps] == [
        {"bid", "bid-2", "bid-3"},
        {"refusal", "refusal-2"},
    ]
    assert (event.first_story, event.broke, event.broke_tied) == ("preview", steps[0].report.id, 2)
    assert [story.id for story in takeover.stories(event=event.id, broke=True)] == [event.broke]


def test_with_clock_times_the_earliest_report_broke_it(graph, rows):
    hours = {"bid-3": "T07:00Z", "bid": "T11:00Z", "bid-2": "T15:00Z"}
    graph.ingest([row | {"published": row["published"] + hours.get(row["id"], "T12:00Z")} for row in rows])
    graph.detect()
    event = graph.events()[0]
    assert (event.broke, event.broke_outlet, event.broke_tied) == ("bid-3", "Herald", 0)


def test_a_mistaken_title_never_heads_an_event(graph, rows):
    bids = [row for row in rows if row["id"].startswith("bid")]
    mistaken = {"id": "a", "published": "2023-03-06", "source": "Post", "title": "Choir wins regional cup"}
    graph.ingest([*bids, mistaken | {"text": " ".join(row["text"] for row in bids)}])
    graph.detect()
    (event,) = graph.events()
    assert "Norvik" in event.headline


def test_the_sample_is_consistent(analysed):
    assert_consistent(analysed)


def test_removing_reports_hands_their_place_on(takeover):
    for _ in range(5):
        (event,) = takeover.events("Norvik")
        takeover.remove(event.broke)
        assert_consistent(takeover)
    assert [(event.size, event.broke) for event in takeover.events("Norvik")] == [(2, None)]


def test_the_order_of_arrival_changes_nothing(takeover, graph, rows):
    for row in random.Random(1).sample(rows, len(rows)):
        graph.ingest([row])
    graph.detect(threshold=0.95)
    assert findings(graph) == findings(takeover)


def test_a_growing_store_stays_consistent(graph, sample):
    for start in range(0, len(sample), 25):
        graph.ingest(sample[start : start + 25])
        graph.detect()
        assert_consistent(graph)


def test_undated_stories_have_developments(graph, rows):
    graph.ingest([{key: value for key, value in row.items() if key != "published"} for row in rows])
    graph.detect()
    assert_consistent(graph)
    assert graph.events()[0].broke_tied > 0


def test_a_big_development_outranks_a_column_and_a_table(takeover, tmp_path, rows):
    novelty = {story.id: story.novelty for story in takeover.stories()}
    assert novelty[takeover.events()[0].broke] > max(novelty["musing"], novelty["table"], novelty["column"])
    with storygraph.open(tmp_path / "online.db") as online:
        online.ingest(rows)
        online.detect(online=True)
        assert online.explain("musing").story.novelty > 2 * novelty["musing"]


def test_pairs_and_their_similarity_match_brute_force(analysed):
    with analysed.reading() as snapshot:
        window = snapshot.window(snapshot.all_stories())
        telling = Telling(window.corpus, window.analysis, np.arange(len(window.corpus)))
    pairs, event, days = recent_pairs(telling), telling.event, telling.days
    assert max(Counter(event.tolist()).values()) < LOOK_BACK_STORIES
    expected = [
        (j, i) for j in range(len(telling)) for i in range(j) if event[i] == event[j] and days[j] - days[i] <= 3.001
    ]
    assert list(zip(pairs.later.tolist(), pairs.earlier.tolist())) == expected
    vectors = np.zeros((len(telling), telling.vocabulary))
    vectors[telling.story, telling.terms] = telling.weight
    cosines = (vectors @ vectors.T)[pairs.later, pairs.earlier]
    assert retelling_signals(telling, pairs)["similarity"] ** 2 == pytest.approx(cosines)


@pytest.mark.parametrize("seed", range(5))
def test_counting_earlier_matches_brute_force(seed):
    rng = np.random.default_rng(seed)
    days, group = np.sort(rng.integers(0, 6, 40)), rng.integers(0, 4, 40)
    assert count_earlier(days, group).tolist() == [np.sum((group == g) & (days < d)) for d, g in zip(days, group)]


def test_a_bigger_turn_days_later_did_not_break_the_event():
    days = np.array([0.0] * 8 + [0.9] + [4.0] * 20)
    two_events = SimpleNamespace(
        event=np.repeat([0, 1], [29, 2]), clock=np.append(days, [20, 25]), is_report=np.ones(31, bool)
    )
    assert is_old_news(two_events).tolist() == [False] * 9 + [True] * 20 + [False] * 2
