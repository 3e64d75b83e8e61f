"""The Python API takes what it returns and what people type."""

import re
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pandas
import pytest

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


def test_stories_of_one_store_go_into_another(analysed, graph):
    graph.ingest(analysed.stories(limit=5))
    assert [story.text for story in graph.stories()] == [story.text for story in analysed.stories(limit=5)]


def test_the_public_methods_are_exactly_the_documented_ones():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"`(\w+)\(", page.partition("## Reference")[2]))
    assert {name for name in vars(Workspace) if not name.startswith("_")} == documented
