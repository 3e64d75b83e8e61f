import json
from collections import Counter
from datetime import date

import pytest


def test_events_agree_with_their_stories(analysed):
    events = analysed.events()
    assert [event.size for event in events] == sorted(
        Counter(s.event for s in analysed.stories()).values(), reverse=True
    )
    for event in events:
        stories = analysed.stories(event=event.id)
        assert (event.start, event.end, event.first_story) == (
            stories[0].published,
            stories[-1].published,
            stories[0].id,
        )
        assert event.outlets == Counter(s.source for s in stories)
        assert event.headline in [s.title for s in stories]
        text = " ".join(f"{s.title} {s.text}" for s in stories).lower()
        assert all(word.lower()[:3] in text for word in event.words)


def test_events_filter_and_sort(analysed):
    march = {"since": date(2024, 3, 1), "until": date(2024, 3, 31)}
    expected = [e for e in analysed.events(sort="oldest") if e.start.month == 3 and e.size >= 2]
    assert analysed.events(**march, min_size=2, sort="newest") == expected[::-1]
    assert analysed.events(**march, min_size=2, sort="oldest", offset=1, limit=2) == expected[1:3]
    about = {s.event for s in analysed.stories() if "oyster" in f"{s.title} {s.text}".lower()}
    assert {event.id for event in analysed.events("oysters")} == about
    assert analysed.events("volcano") == []


@pytest.mark.parametrize(
    ("dates", "tied"),
    [
        (["2024-03-01", "2024-03-01", "2024-03-02"], 1),
        (["2024-03-01", "2024-03-01T09:00Z", "2024-03-01T10:00Z"], 2),
        (["2024-03-01T08:00Z", "2024-03-01T09:00Z", "2024-03-02"], 0),
    ],
)
def test_a_tie_for_first_is_told(graph, sample, dates, tied):
    graph.ingest([sample[5] | {"id": f"t{at}", "published": day} for at, day in enumerate(dates)])
    graph.detect()
    assert [event.tied for event in graph.events()] == [tied]


def test_an_explanation_splits_words_by_the_nearest_earlier_story(analysed):
    why = analysed.explain("storm Ysolde breaches sea wall")
    assert (why.story.id, why.copies) == ("s006", ["s007"])
    assert why.nearest.published < why.story.published
    assert "Ysolde" in why.old_words
    assert "hole" in why.new_words
    assert list(why.weights.values()) == sorted(why.weights.values(), reverse=True)


def test_search_works_before_detect_and_falls_back_to_most_words(graph, sample):
    graph.ingest(sample)
    holding = {row["id"] for row in sample if "Ysolde" in row["title"] + row["text"]}
    assert {s.id for s in graph.search("ysolde", limit=None)} == holding
    assert {s.id for s in graph.search("ysolde volcano", limit=None)} == holding
    assert graph.search("ysolde")[0].event is None


def test_show_takes_a_storyline_a_topic_and_a_name(analysed):
    storyline, topic, name = analysed.storylines()[0], analysed.topics()[0], analysed.names()[0]
    assert analysed.show(storyline.id).storyline == storyline
    assert analysed.show(topic.id).stories == [story.id for story in analysed.search(topic=topic.id, limit=None)]
    shown = analysed.show(name.text.lower())
    assert (shown.subject, len(shown.stories)) == (name, name.about)
    assert shown.events[0].id == Counter(analysed.explain(i).story.event for i in shown.stories).most_common(1)[0][0]


def test_stories_carry_their_storyline(analysed):
    storyline = analysed.storylines()[0]
    own = [story for story in analysed.stories() if story.storyline == storyline.id]
    assert own == analysed.stories(storyline=storyline.id)
    assert len(own) == storyline.size


def test_everything_can_be_shown_as_text_and_as_json(cli, analysed, sample_db):
    event = analysed.events()[0]
    for name in (event.broke, event.id, analysed.storylines()[0].id, analysed.topics()[0].id, analysed.names()[0].text):
        assert name in cli("show", name, "--db", sample_db).stdout
        assert name in json.loads(cli("show", name, "--json", "--db", sample_db).stdout).values()
