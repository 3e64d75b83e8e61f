"""Storylines in a store, on the demo's stories."""

import json
import random
from collections import Counter
from datetime import date
from itertools import groupby

import numpy as np
import pytest

import storygraph
from storygraph.errors import NotFound
from storygraph.events.evaluation import b_cubed
from storygraph.model.storyline import ENTRY, TRAITS
from storygraph.store import storylines as stored
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import SIZE, START
from storygraph.storylines.affairs import find_affairs
from storygraph.storylines.profiles import Profiles
from storygraph.workspace.telling.outlets import first_reports
from storygraph.workspace.telling.storylines import why_none

AFFAIRS = {"battery", "cup-run", "oysters", "seawall"}


def analyse(graph, stories):
    graph.ingest(stories)
    graph.detect()


def members(graph):
    """Each storyline's stories, the most important storyline first."""
    with graph.reading() as snapshot:
        return {s.id: sorted(snapshot.ids(stored.members(snapshot, int(s.id[1:])))) for s in graph.storylines()}


def storyline_of(graph, story):
    return next(storyline for storyline, ids in members(graph).items() if story in ids)


def f1(graph, sample):
    found = {story: storyline for storyline, ids in members(graph).items() for story in ids}
    labelled = [(found.get(s["id"], s["id"]), s["storyline"]) for s in sample if s["storyline"] in AFFAIRS]
    return b_cubed(*np.array(labelled).T).f1


def assert_consistent(graph):
    with graph.reading() as snapshot:
        sizes, starts, storyline = (snapshot[column].all() for column in (SIZE, START, layout.STORYLINE))
        live = np.flatnonzero(snapshot[layout.STORIES].all())
        assert set(storyline) - {0} == set(live) and len(live) == snapshot.header.totals.storylines
        for number in live:
            events = snapshot[layout.EVENTS].one(number)
            assert sorted(events) == np.flatnonzero(storyline == number).tolist() and len(events) > 1
            assert sizes[events].all() and sizes[events].sum() == snapshot[layout.STORIES][number]
            assert (np.diff(starts[events]) >= 0).all() and starts[events[0]] == snapshot[layout.BEGAN][number]
            assert snapshot[layout.ANCHOR][number] in events
            assert snapshot[layout.NAME].get([number]) != [""]
        every = np.arange(len(sizes))
        into, out = stored.edges_into(snapshot, every), stored.edges_out_of(snapshot, every)
        assert (starts[into.source] < starts[into.target]).all() and sizes[into.source].all()
        assert (storyline[into.source] + storyline[into.target]).all()
        assert sorted(zip(into.source, into.target)) == sorted(set(zip(out.source, out.target)))


def test_the_affairs_are_found_and_one_offs_stay_out(analysed, sample):
    label = {story["id"]: story["storyline"] for story in sample}
    labels = [label[story] for ids in members(analysed).values() for story in ids]
    assert set(labels) >= AFFAIRS and sum(label not in AFFAIRS for label in labels) <= 1
    assert f1(analysed, sample) > 0.85
    found = analysed.storylines()
    assert [s.id for s in found] == [f"S{n + 1}" for n in range(len(found))]
    assert [s.importance for s in found] == sorted((s.importance for s in found), reverse=True)
    assert "Voltmarra" in analysed.storylines("battery factory")[0].name
    assert_consistent(analysed)


def test_the_order_of_rows_does_not_matter(analysed, graph, sample):
    random.Random(0).shuffle(sample)
    analyse(graph, sample)
    assert graph.storylines() == analysed.storylines() and members(graph) == members(analysed)


def test_growing_week_by_week_finds_the_same_affairs_under_lasting_ids(graph, sample):
    seen = {}
    for _, week in groupby(sample, lambda story: date.fromisoformat(story["published"][:10]).isocalendar().week):
        analyse(graph, list(week))
        assert_consistent(graph)
        seen |= {storyline: ids for storyline, ids in members(graph).items() if len(ids) >= 12}
    assert f1(graph, sample) > 0.85 and len(seen) >= 4
    final = members(graph)
    for storyline, ids in seen.items():
        assert len(set(ids) & set(final[graph.storyline(storyline).storyline.id])) > len(ids) / 2


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_additions_and_removals_leaves_the_tables_consistent(graph, sample, seed):
    rng, held = random.Random(seed), []
    rng.shuffle(sample)
    for start in range(0, len(sample), 25):
        analyse(graph, sample[start : start + 25])
        assert_consistent(graph)
        held += [story["id"] for story in sample[start : start + 25]]
        rng.shuffle(held)
        graph.remove(*[held.pop() for _ in range(6)])
        assert_consistent(graph)
    graph.remove(*held)
    assert graph.status()["storylines"] == 0


def test_a_rebuild_keeps_the_ids(analysed):
    before = members(analysed)
    analysed.detect(rebuild=True)
    assert members(analysed) == before


def test_an_id_leads_to_the_storyline_that_took_it_in(graph, sample, monkeypatch):
    with monkeypatch.context() as tight:
        tight.setattr("storygraph.storylines.threads.LEVELS", (0.6,))
        analyse(graph, sample)
    pieces = members(graph)
    graph.detect(rebuild=True)
    wholes = members(graph)
    assert pieces.keys() - wholes.keys()
    for piece, ids in pieces.items():
        assert set(ids) <= set(wholes[graph.storyline(piece).storyline.id])


def test_an_id_outlasts_the_event_that_anchored_it(analysed):
    before = members(analysed)["S1"]
    with analysed.reading() as snapshot:
        anchor = f"E{snapshot[layout.ANCHOR][1]}"
    analysed.remove(*[story.id for story in analysed.stories(event=anchor)])
    assert len(set(members(analysed)["S1"]) & set(before)) > len(before) / 2


def test_a_removed_story_leaves_no_word_in_a_name(analysed, sample):
    assert any("Voltmarra" in storyline.name for storyline in analysed.storylines())
    analysed.remove(*[story["id"] for story in sample if "Voltmarra" in story["title"] + story["text"]])
    with analysed.reading() as snapshot:
        assert "Voltmarra" not in str(snapshot[layout.NAME].get(np.arange(snapshot.size("storyline"))))


def test_words_and_days_choose_and_rank(analysed, sample):
    oysters = storyline_of(analysed, next(s["id"] for s in sample if "yster" in s["title"]))
    assert [storyline.id for storyline in analysed.storylines("oyster")] == [oysters]
    day = date(2024, 3, 14)
    that_day = {story["id"] for story in sample if story["published"].startswith(str(day))}
    active = {storyline for storyline, ids in members(analysed).items() if that_day & set(ids)}
    assert {storyline.id for storyline in analysed.storylines(since=day, until=day)} == active >= {oysters}
    with pytest.raises(NotFound, match="No storyline is about 'puffin'"):
        analysed.storylines("puffin")


def test_a_detail_adds_up_and_feeding_goes_both_ways(analysed, sample):
    details = {s.id: analysed.storyline(s.id) for s in analysed.storylines()}
    days = {story["id"]: date.fromisoformat(story["published"][:10]) for story in sample}
    for storyline, detail in details.items():
        assert detail.volume == Counter(days[story] for story in members(analysed)[storyline])
        assert sum(report.stories for report in analysed.outlets(storyline)) == detail.storyline.size
        assert sum(report.stories for report in analysed.outlets(detail.steps[0].event)) == detail.steps[0].size
        assert sum(step.size for step in detail.steps) == detail.storyline.size
        assert all(step.after and step.after[0].words for step in detail.steps[1:])
    feeds = {(own, other.id) for own, detail in details.items() for other in detail.feeds}
    assert feeds and feeds == {(other.id, own) for own, detail in details.items() for other in detail.fed_by}


def test_outlets_share_a_place_where_dates_do_not_order_them(graph):
    text = "A tram left the rails at Quay Corner on Monday and four people were hurt, police said. "
    arrivals = [("Echo", "2024-03-05T09:00Z"), ("Post", "2024-03-04T18:00Z"), ("Star", "2024-03-04")]
    arrivals += [("Post", "2024-03-05T08:00Z"), (None, "2024-03-04T01:00Z")]
    stories = [
        {"id": f"t{n}", "title": f"Tram derails at Quay Corner {n}", "text": text, "source": outlet, "published": time}
        for n, (outlet, time) in enumerate(arrivals)
    ]
    analyse(graph, stories)
    with graph.reading() as snapshot:
        reports = [(r.outlet, r.story, r.place, r.stories) for r in first_reports(snapshot, snapshot.all_stories())]
    assert reports == [("Star", "t2", 1, 1), ("Post", "t1", 1, 2), ("Echo", "t0", 3, 1)]


def test_nothing_develops_within_one_day(graph, sample):
    analyse(graph, [story | {"published": "2024-03-04"} for story in sample])
    with graph.reading() as snapshot:
        assert not graph.storylines() and "too short a time" in why_none(snapshot)


@pytest.mark.parametrize("change", [{"published": None}, {"text": ""}])
def test_undated_and_bare_stories_still_group(graph, sample, change):
    analyse(graph, [story | change for story in sample])
    label = {story["id"]: story["storyline"] for story in sample}
    main_labels = {Counter(label[story] for story in ids).most_common(1)[0][0] for ids in members(graph).values()}
    assert len(main_labels & AFFAIRS) >= 3
    steps = graph.storyline("S1").steps
    assert any(step.after for step in steps) == ("text" in change)  # without an order in time there are no edges


@pytest.mark.parametrize(("days", "expected"), [(20, 1), (2, 0)])
def test_a_large_event_is_a_storyline_only_if_it_runs_on(days, expected):
    entries = np.array([(0, 1, 20, True)], ENTRY)
    one = Profiles(
        np.array([0, 1]),
        entries,
        np.zeros(1, TRAITS),
        np.array([20]),
        np.zeros(1),
        np.array([days]),
        np.array([25]),
        500,
    )
    assert find_affairs(one, np.array([False]))[0].tolist() == [expected]


def test_a_timeline_leaves_out_a_storyline_s_strays(analysed, sample):
    """The sea wall's storyline is given the event of a comet, as if it had taken that in."""
    number, comet = int(storyline_of(analysed, "s006")[1:]), int(analysed.search("comet")[0].event[1:])
    with analysed.session.writing() as snapshot:
        events = np.append(snapshot[layout.EVENTS].one(number), comet)
        snapshot[layout.EVENTS].put([number], [len(events)], events)
    label = {story["id"]: story["storyline"] for story in sample}
    assert {label[entry.story] for entry in analysed.timeline(f"S{number}", length=30).entries} == {"seawall"}


def test_a_store_of_one_offs_says_why_it_has_none(tmp_path, sample, cli):
    with storygraph.open(tmp_path / "storygraph.db") as graph:
        analyse(graph, [story for story in sample if story["storyline"] not in AFFAIRS])
        with graph.reading() as snapshot:
            reason = why_none(snapshot)
    done = cli("storylines", "--json")
    assert not done.stdout and reason in done.stderr and "one-offs" in reason


def test_the_commands(cli, sample_db):
    listed = [json.loads(line) for line in cli("storylines", "--json", "--db", sample_db).stdout.splitlines()]
    assert {"id", "name", "words", "size", "events", "start", "end"} <= listed[0].keys()
    shown = json.loads(cli("show", "s1", "--json", "--db", sample_db).stdout)
    assert shown.items() >= listed[0].items() and sum(shown["volume"].values()) == shown["size"]
    assert listed[0]["name"] in cli("show", "S1", "--db", sample_db).stdout
    assert "no storyline S99" in cli("show", "S99", "--db", sample_db, status=1).stderr
    assert "No storyline is about" in cli("storylines", "zeppelin", "--db", sample_db, status=1).stderr
