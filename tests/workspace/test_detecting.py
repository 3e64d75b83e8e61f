import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from news import partition, planted_events

import storygraph.threads
from storygraph import NotFound, NotReady, UsageError

SCHEMES = ["blend", "lgt", "tfidf", "pidf", "pz"]


def findings(path, *batches, **settings):
    with storygraph.open(path) as graph:
        for batch in batches:
            graph.ingest(batch)
            graph.detect(**settings)
        return {s.id: (s.event, s.first, s.novelty) for s in graph.stories()}


def test_stored_lgt_weights_follow_the_equations(graph):
    rows = planted_events(0, events=5)
    graph.ingest(rows)
    graph.detect(scheme="lgt", topics=4)
    with graph.reading() as snapshot:
        window = snapshot.window(snapshot.all_stories())
        words, analysis = list(window.corpus.words), window.analysis
        by_story, by_word, weights = (
            m.toarray() for m in (analysis.story_topics, analysis.word_topics, analysis.weights)
        )
    theta = (by_story + 50 / 4) / (by_story.sum(axis=1, keepdims=True) + 50)
    phi = (by_word + 0.01) / (by_word.sum(axis=0) + 0.01 * len(words))
    counts = [Counter(f"{row['title']} {row['text']}".split()) for row in rows]
    df = Counter(word for count in counts for word in count)
    for row, count in enumerate(counts):
        raw = [math.log(count[w] + 1) * math.log((len(rows) + 1) / (df[w] + 0.5)) for w in words] * (phi @ theta[row])
        np.testing.assert_allclose(weights[row], raw / raw.sum(), atol=1e-6)
    similarity = np.tril(np.sqrt(weights) @ np.sqrt(weights).T, -1)
    np.testing.assert_allclose([s.novelty for s in graph.stories()], 1 - similarity.max(axis=1), atol=1e-5)


@pytest.mark.parametrize("scheme", ["blend", "lgt"])
def test_neither_row_order_nor_threads_nor_separate_ingests_matter(tmp_path, sample, monkeypatch, scheme):
    expected = findings(tmp_path / "a.db", sample, scheme=scheme)
    monkeypatch.setattr(storygraph.threads, "THREADS", 1)
    shuffled = random.Random(0).sample(sample, len(sample))
    with storygraph.open(tmp_path / "b.db") as graph:
        graph.ingest(shuffled[:70])
    assert findings(tmp_path / "b.db", shuffled[70:], scheme=scheme) == expected


@pytest.mark.parametrize("settings", [*({"scheme": scheme} for scheme in SCHEMES), {"scheme": "lgt", "reduce": "dfbp"}])
def test_online_results_ignore_later_stories_and_how_the_stream_was_cut(tmp_path, sample, settings):
    settings = settings | {"online": True, "topics": 10, "sweeps": 5}
    whole = findings(tmp_path / "whole.db", sample, **settings)
    early = findings(tmp_path / "early.db", sample[:77], **settings)
    assert early.items() <= whole.items()
    cuts = [0, 1, 20, 50, 77, 100, 101, 150]
    assert findings(tmp_path / "cut.db", *(sample[a:b] for a, b in pairwise(cuts)), **settings) == whole


@pytest.mark.parametrize("settings", [{}, {"scheme": "lgt"}, {"online": True}])
@pytest.mark.parametrize("in_order", [True, False])
def test_a_growing_store_keeps_its_events_and_finds_the_new_ones(graph, settings, in_order):
    rows = planted_events(1)
    rows = rows if in_order else random.Random(0).sample(rows, len(rows))
    before = {}
    for start in range(0, len(rows), 10):
        graph.ingest(rows[start : start + 10])
        done = graph.detect(**settings)
        stories = graph.stories()
        now = {s.id: s.event for s in stories}
        assert done.analysed == len(now) - len(before)
        assert before.items() <= now.items()
        assert set(done.new_events) == set(now.values()) - set(before.values())
        assert [s.id for s in stories if s.first] == sorted(min(ids) for ids in partition(stories, lambda s: s.event))
        before = now
    right = partition(stories, lambda s: s.event) & partition(stories, lambda s: s.meta["truth"])
    assert len(right) >= 24


@pytest.mark.parametrize("settings", [{}, {"scheme": "tfidf"}, {"online": True}])
def test_a_late_earlier_story_becomes_the_first(graph, settings):
    rows = planted_events(2)
    truth = Counter(row["truth"] for row in rows[20:]).most_common(1)[0][0]
    late, second, *_ = (row for row in rows if row["truth"] == truth)
    graph.ingest([row for row in rows if row is not late])
    graph.detect(**settings)
    was = graph.explain(second["id"]).story
    graph.ingest(late)
    assert graph.detect().new_events == []
    now = graph.explain(second["id"])
    assert graph.event(was.event).first_story == now.nearest.id == late["id"]
    assert (was.first, now.story.first) == (True, False)
    assert now.story.novelty < was.novelty


def test_a_late_original_joins_its_copy(graph, sample):
    original, copy = sample[5], sample[6]
    graph.ingest([row for row in sample if row is not original])
    graph.detect()
    event = graph.explain(copy["id"]).story.event
    graph.ingest(original)
    graph.detect()
    found = graph.explain(copy["id"]).story
    assert (found.copy_of, found.event, found.novelty) == (original["id"], event, 0)
    assert graph.explain(original["id"]).story.event == event


def test_rebuilding_keeps_the_ids_of_events_that_survive(graph):
    rows = planted_events(0)
    for batch in (rows[60:], rows[:60]):  # so that the ids are not in story order
        graph.ingest(batch)
        graph.detect()
    before = graph.stories()
    graph.detect(rebuild=True, scheme="tfidf")
    after = graph.stories()
    survivors = partition(before, lambda s: s.event) & partition(after, lambda s: s.event)
    assert len(survivors) > 20
    assert all(old.event == new.event for old, new in zip(before, after) if any(old.id in ids for ids in survivors))


def test_a_corrected_story_keeps_its_events_id(graph, sample):
    lone = {"url": "https://example.org/volcano", "title": "Volcano erupts", "published": "2024-03-01"}
    lone["text"] = "Lava reached two villages on the northern slope overnight, and ash closed the airport."
    graph.ingest([*sample, lone])
    graph.detect()
    event = graph.explain(lone["url"]).story.event
    graph.ingest(lone | {"text": lone["text"].replace("two", "three")})
    assert graph.status()["pending"] == 1
    assert graph.detect().new_events == []
    assert graph.explain(lone["url"]).story.event == event


def test_removing_a_first_story_promotes_the_next_and_never_reuses_an_id(analysed, sample):
    event = analysed.events()[0]
    first, second, *_ = analysed.stories(event=event.id)
    last = analysed.stories(first=True)[-1]
    analysed.remove(first.id, *(s.id for s in analysed.stories(event=last.event)))
    now = analysed.explain(second.id).story
    assert (now.event, now.first, now.novelty) == (event.id, True, first.novelty)
    assert analysed.status()["pending"] == 0
    analysed.ingest({"title": "Volcano erupts"})
    assert analysed.detect().new_events == [f"E{int(last.event[1:]) + 1}"]


def test_settings_are_remembered_and_changing_them_takes_a_rebuild(graph, sample):
    graph.ingest(sample[:40])
    graph.detect(scheme="lgt", topics=7, threshold=0.6)
    graph.ingest(sample[40:])
    with pytest.raises(UsageError, match=r"--topics 7.*--rebuild"):
        graph.detect(topics=9)
    graph.detect(scheme="lgt")
    assert len(graph.topics()) == 7
    graph.detect(rebuild=True, scheme="pidf")
    assert graph.status()["settings"].items() >= {"scheme": "pidf", "topics": 7, "threshold": None}.items()


TINY = {
    "one story": ([{"title": "Bridge shut"}], 1),
    "two stories": ([{"title": "Bridge shut", "text": "Floods closed it."}, {"title": "Comet seen at dawn"}], 2),
    "empty texts": ([{"id": "a", "title": "", "text": ""}, {"id": "b", "title": "", "text": ""}], 2),
    "stop words": ([{"title": "The and of"}, {"title": "It is"}], 2),
    "identical texts": ([{"id": name, "title": "Bridge shut", "text": "Floods closed it."} for name in "abc"], 1),
}


@pytest.mark.parametrize("online", [False, True])
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", TINY)
def test_tiny_undated_stores_work(graph, name, scheme, online):
    rows, events = TINY[name]
    graph.ingest(rows)
    found = graph.detect(scheme=scheme, online=online).events
    assert found == events or (scheme, name) == ("pz", "two stories")  # a few words cannot outweigh pz's prior
    assert sum(event.size for event in graph.events()) == len(rows)
    assert all(0 <= graph.explain(s.id).story.novelty <= 1 for s in graph.stories())
    assert sum(topic.share for topic in graph.topics()) == pytest.approx(
        0 if name in ("empty texts", "stop words") else 1
    )


def test_each_missing_step_is_named(graph, sample, tmp_path):
    for job in (graph.detect, graph.stories, graph.events):
        with pytest.raises(NotReady, match="ingest"):
            job()
    assert not list(tmp_path.iterdir())
    graph.ingest(sample)
    with pytest.raises(NotReady, match="detect"):
        graph.events()
    for name in ("s999", "https://example.org/storm", "volcano erupts"):
        with pytest.raises(NotFound, match="search"):
            graph.explain(name)
