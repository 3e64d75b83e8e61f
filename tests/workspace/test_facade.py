"""The Python API takes what it returns and what people type."""

import re
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pandas
import pytest

from storygraph import web
from storygraph.errors import UsageError
from storygraph.workspace.facade import Workspace

DAYS = ["2024-05-01", datetime(2024, 5, 1, 9, tzinfo=UTC), pandas.Timestamp("2024-05-01"), np.datetime64("2024-05-01")]


@pytest.mark.parametrize("day", DAYS)
def test_a_day_may_be_written_in_any_usual_way(analysed, day):
    assert analysed.events(since=day) == analysed.events(since=date(2024, 5, 1)) != analysed.events()


def test_what_is_no_day_is_named(analysed):
    with pytest.raises(UsageError, match="`until` must be a day"):
        analysed.stories(until="last week")


def test_results_name_themselves(analysed):
    (event,), (storyline,) = analysed.events(limit=1), analysed.storylines(limit=1)
    start, goal = (analysed.search(words)[0] for words in ("Port Kessary shut to cargo", "Norhaldt buys Voltmarra"))
    assert analysed.stories(event=event) == analysed.stories(event=event.id)
    assert analysed.storyline(storyline) == analysed.storyline(storyline.id)
    assert analysed.connect(start, goal, via=[]) == analysed.connect(start.id, goal.id)
    assert analysed.explain(analysed.explain(start)).story == start
    assert analysed.remove(start, [goal, "s001"]) == 3


def test_a_result_stands_for_the_part_of_it_that_is_asked_for(analysed):
    (storyline,) = analysed.storylines(limit=1)
    detail, timeline = analysed.storyline(storyline), analysed.timeline(storyline, length=3)
    entry = timeline.entries[0]
    assert analysed.stories(event=entry) == analysed.stories(event=entry.event)
    assert analysed.stories(storyline=entry) == analysed.stories(storyline=detail)
    assert analysed.event(detail.steps[0]) == analysed.event(analysed.show(detail.steps[0].event))
    assert [step.id for step in analysed.score(timeline).stories] == [each.story for each in timeline.entries]
    assert analysed.prefer(entry, analysed.versions(entry)[0]).prevails
    assert web.report_html(analysed, detail) == web.report_html(analysed, storyline.id)
    assert analysed.remove(ingest=analysed.ingest({"title": "Lighthouse keeper retires"})) == 1


@pytest.mark.parametrize("several", [list, set, iter, np.array, pandas.Series])
def test_several_may_come_in_any_collection(graph, several):
    graph.ingest([{"id": str(number), "title": f"Harbour dues {'rise ' * number}"} for number in range(4)])
    assert set(graph.graph(stories=several([1, 2]), labels="Story")) == {"Story:1", "Story:2"}
    assert graph.remove(several(["1", "2"]), 3) == 3


def test_words_numbers_and_nothing_may_be_typed_loosely(analysed):
    assert analysed.search(["sea", "wall"], limit="3") == analysed.search("sea wall", limit=3)
    assert analysed.events(None, limit=2.0, offset=None) == analysed.events(limit=2)
    assert analysed.stories(until="2024-03-02T01:00+09:00") == analysed.stories(until="2024-03-01")
    assert web.report_html(analysed, since="2024-05-01") == web.report_html(analysed, since=date(2024, 5, 1))


@pytest.mark.parametrize(
    ("method", "arguments", "said"),
    [
        ("stories", {"limit": -1}, "from 0 up"),
        ("detect", {"topics": "many"}, "whole number"),
        ("show", {"name": None}, "an id or words"),
        ("save_chain", {"chain": "K0123456789"}, "a Chain"),
    ],
)
def test_what_cannot_be_meant_is_refused_in_words(analysed, method, arguments, said):
    with pytest.raises(UsageError, match=said):
        getattr(analysed, method)(**arguments)


def test_a_story_outside_any_storyline_does_not_stand_for_them_all(analysed):
    with pytest.raises(UsageError, match="has no storyline"):
        analysed.stories(storyline=next(story for story in analysed.stories() if not story.storyline))


def test_stories_of_one_store_go_into_another(analysed, graph):
    graph.ingest(analysed.stories(limit=5))
    assert [story.text for story in graph.stories()] == [story.text for story in analysed.stories(limit=5)]


def test_the_public_methods_are_exactly_the_documented_ones():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"`(\w+)\(", page.partition("## Reference")[2]))
    assert {name for name in vars(Workspace) if not name.startswith("_")} == documented
