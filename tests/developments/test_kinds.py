from importlib.resources import files

import pytest

from storygraph.developments.kinds import CUES, labelled_opinion
from storygraph.errors import UsageError
from storygraph.model.fitted import cues

LANGUAGES = [path.name.removesuffix(".toml") for path in (files("storygraph.developments") / "cues").iterdir()]


def test_each_kind_is_told(takeover):
    others = {story.id: story.kind for story in takeover.stories() if story.kind != "report"}
    assert others == {"preview": "preview", "column": "opinion", "musing": "opinion", "table": "routine"}


def test_lists_filter_by_kind(takeover):
    assert [story.id for story in takeover.stories(kind="opinion")] == ["column", "musing"]
    assert [event.first_story for event in takeover.events(kind="opinion")] == ["musing"]
    assert {event.id for event in takeover.events(kind="report")} == {e.id for e in takeover.events() if e.broke}
    with pytest.raises(UsageError, match="one of report"):
        takeover.stories(kind="gossip")


@pytest.mark.parametrize(
    ("outlet", "url", "is_opinion"),
    [
        ("Herald", "https://herald.example/opinion/ferries", True),
        ("Herald - Opinion", "", True),
        ("Herald", "https://herald.example/news/court-opinion-overturned", False),
        ("Herald", "https://opinion.example/news/ferries", False),
        ("La Opinion", "", False),
    ],
)
def test_publishers_labels(outlet, url, is_opinion):
    assert labelled_opinion([outlet], [url], "english").tolist() == [is_opinion]


def test_a_label_outweighs_the_style(graph, rows):
    graph.ingest([rows[1] | {"url": "https://wire.example/commentary/norvik"}])
    graph.detect()
    assert [story.kind for story in graph.stories()] == ["opinion"]
    assert graph.events()[0].broke is None


def test_without_cues_only_tables_are_told_apart(graph, rows):
    graph.ingest(rows, language="none")
    graph.detect()
    assert {story.id: story.kind for story in graph.stories() if story.kind != "report"} == {"table": "routine"}


def test_a_story_without_a_title_or_a_text_is_a_report(graph, rows):
    graph.ingest([rows[1] | {"title": ""}, rows[7] | {"text": ""}])
    graph.detect()
    assert [story.kind for story in graph.stories()] == ["report", "report"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_cue_word_stands_in_one_known_list(language):
    lists = cues("storygraph.developments", language)["words"]
    words = [word for listed in lists.values() for word in set(listed.split())]
    assert set(lists) <= set(CUES)
    assert [word for word in words if words.count(word) > 1 or word != word.lower()] == []
