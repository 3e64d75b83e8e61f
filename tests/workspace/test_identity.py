import random

import pytest

import storygraph
from storygraph.workspace import ingesting

URL = "https://lake.example/2024/gale-shuts-port"
TEXT = "The harbour master closed the port on Monday after gusts tore two ferries from their moorings."
CORRECTED = TEXT.replace("two", "six")
GALE = {"title": "Gale shuts port", "text": TEXT, "date": "2024-03-04T09:15:00Z", "url": URL}
OTHERS = [
    {"title": "Café strike ends", "text": "Waiters went back after a vote."},
    {"title": "Tram line opens", "text": "Its first service ran at dawn."},
    {"title": "Mayor resigns", "text": "She gave no reason."},
]


def counts(result):
    return result.added, result.revised, result.known


@pytest.mark.parametrize("flip", [1, -1])
def test_overlapping_exports_keep_the_fullest_text_and_the_most_precise_date(graph, flip):
    exports = [
        {**GALE, "id": "1", "text": "Two ferries broke loose.", "url": f"{URL}?utm_source=rss", "author": "A. Reed"},
        {**GALE, "id": "9", "date": "2024-03-04", "url": URL.replace("https://", "http://www.") + "/", "desk": "home"},
    ]
    assert [counts(graph.ingest(row)) for row in exports[::flip]] == [(1, 0, 0), (0, 1, 0)]
    (story,) = graph.stories()
    assert (story.text, story.published.hour, story.day_only, story.ingest) == (TEXT, 9, False, 1)
    assert story.meta == {"author": "A. Reed", "desk": "home"}
    assert counts(graph.ingest(exports)) == (0, 0, 2)


@pytest.mark.parametrize("identity", [{}, {"url": None, "id": "g1"}])
def test_a_correction_is_analysed_again_and_an_old_export_does_not_undo_it(graph, identity):
    graph.ingest([{**GALE, **identity}, *OTHERS])
    graph.detect()
    assert counts(graph.ingest({**GALE, **identity, "text": CORRECTED})) == (0, 1, 0)
    assert graph.detect().analysed == 1
    assert counts(graph.ingest({**GALE, **identity})) == (0, 0, 1)
    assert graph.stories()[0].text == CORRECTED


@pytest.mark.parametrize("excerpt", ["", TEXT[:70], TEXT[:70] + "…", "Two ferries broke loose."])
def test_an_excerpt_is_no_correction(graph, excerpt):
    graph.ingest(GALE)
    assert counts(graph.ingest({**GALE, "text": excerpt})) == (0, 0, 1)


def test_a_later_date_is_pointed_out_and_not_taken(graph, caplog):
    graph.ingest(GALE)
    assert counts(graph.ingest({**GALE, "date": "2024-03-09T10:00Z"})) == (0, 0, 1)
    assert graph.stories()[0].published.day == 4 and "another date: 1" in caplog.text


def test_colliding_row_numbers_lose_nothing(graph):
    first, second = ({"id": 1, **row} for row in OTHERS[:2])
    graph.ingest(first)
    graph.ingest(second)
    ids = {story.title: story.id for story in graph.stories()}
    assert ids[first["title"]] == "1" and ids[second["title"]].startswith("1~")
    assert counts(graph.ingest([second, first])) == (0, 0, 2)
    graph.remove(ingest=1)
    assert counts(graph.ingest(second)) == (0, 0, 1)


def test_each_given_id_is_a_story_even_if_empty_or_a_copy(graph):
    rows = [{"id": "a", "text": TEXT}, {"id": "b", "text": TEXT}, {"id": "c", "text": ""}, {"id": "d", "text": ""}]
    assert counts(graph.ingest(rows)) == (4, 0, 0)


def test_a_column_that_recurs_daily_is_not_one_story(graph):
    rows = [{"id": 1, "title": "Markets", "text": TEXT, "date": f"2024-03-0{day}"} for day in (4, 5)]
    assert counts(graph.ingest(rows)) == (2, 0, 0)


@pytest.mark.parametrize("url", ["https://lake.example", "https://lake.example/en/news/index.html", "unknown"])
def test_a_home_page_joins_nothing(graph, url):
    assert [graph.ingest({**row, "url": url}).added for row in OTHERS] == [1, 1, 1]


def test_unrelated_stories_at_one_address_are_all_kept(graph):
    rows = [{**row, "url": "https://lake.example/members/please-sign-in"} for row in [*OTHERS, GALE]]
    assert counts(graph.ingest(rows[:3])) == (3, 0, 0)
    assert counts(graph.ingest(rows[3])) == (1, 0, 0)
    assert counts(graph.ingest(rows)) == (0, 0, 4)
    assert counts(graph.ingest(rows[1:3])) == (0, 0, 2)


def test_queries_and_fragments_tell_stories_apart(graph):
    urls = ["https://lake.example/?p=1", "https://lake.example/?p=2", f"{URL}#post-1", f"{URL}#post-2"]
    assert graph.ingest([{**GALE, "url": url} for url in urls]).added == 4


def test_a_story_is_removed_by_any_spelling_of_its_url(graph):
    graph.ingest([GALE, *OTHERS])
    assert graph.remove(URL.replace("https", "http") + "?fbclid=x") == 1
    assert len(graph.stories()) == 3


def random_rows(chance):
    versions = [TEXT, CORRECTED, TEXT[:30] + "…", "", f"{TEXT} Nobody was hurt."]
    return [
        {
            "id": chance.choice([None, "1", "2", "3"]),
            "title": chance.choice(["Gale shuts port", "Gale closes port"]),
            "text": chance.choice(versions),
            "date": chance.choice([None, "2024-03-04", "2024-03-04T09:15Z", "2024-03-08T10:00Z"]),
            "url": chance.choice([None, URL, f"{URL}?utm_medium=feed", f"{URL}-again"]),
        }
        for _ in range(chance.randint(2, 9))
    ]


@pytest.mark.parametrize("seed", range(40))
def test_the_order_of_rows_decides_nothing(tmp_path, seed):
    chance = random.Random(seed)
    rows, outcomes = random_rows(chance), []
    for name in "ab":
        with storygraph.open(tmp_path / name) as graph:
            graph.ingest(chance.sample(rows, len(rows)))
            outcomes.append(graph.stories())
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("seed", range(40))
def test_ingesting_again_changes_nothing_however_the_rows_are_batched(graph, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(ingesting, "BATCH_STORIES", chance.choice([1, 2, 100]))
    rows = random_rows(chance)
    graph.ingest(rows)
    before = graph.stories()
    assert counts(graph.ingest(rows)) == (0, 0, len(rows))
    assert graph.stories() == before
