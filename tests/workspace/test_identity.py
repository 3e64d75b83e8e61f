import random
from zlib import crc32

import pytest
from reading_helpers import as_lines

import storygraph
from storygraph.errors import NotFound, UsageError
from storygraph.workspace.loading import arrivals, claims

URL = "https://lake.example/2024/gale-shuts-port"
TEXT = "The harbour master closed the port on Monday after gusts tore two ferries from their moorings."
CORRECTED = TEXT.replace("two", "six")
GALE = {"title": "Gale shuts port", "text": TEXT, "date": "2024-03-04T09:15:00Z", "url": URL}
OTHERS = [
    {"title": "Café strike ends", "text": "Waiters went back after a vote."},
    {"title": "Tram line opens", "text": "Its first service ran at dawn."},
    {"title": "Mayor resigns", "text": "She gave no reason."},
]


PAYWALL = {"title": "Members only", "text": "Subscribe to keep reading. Have an account? Log in."}
RETRACTION = {"title": "Retracted: Gale shuts port", "text": "The port stayed open."}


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
    result = graph.ingest({**GALE, "text": excerpt})
    assert counts(result) == (0, 0, 1) and result.versions == 1
    assert [(version.text, version.prevails) for version in graph.versions(URL)] == [(TEXT, True), (excerpt, False)]


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("loser", "winner"),
    [
        ({**PAYWALL, "date": "2024-06-01"}, {}),
        ({"text": PAYWALL["text"] * 3, "updated": "2024-06-01"}, {}),
        ({}, RETRACTION),
        ({"updated": "2024-03-04T10:00Z"}, RETRACTION),
        ({"text": CORRECTED, "modified": "2024-03-04T11:00+02:00"}, {"modified": "2024-03-04T10:00Z"}),
        ({"text": CORRECTED}, {"updated": "2024-03-04T10:00Z"}),
        ({"text": CORRECTED}, {"date": "2024-03-04T15:00Z"}),
        ({"text": f"{TEXT} One man drowned."}, {"updated": "2024-03-04T10:00Z"}),
        ({}, {"text": "Correction: it was a barge."}),
        ({"text": TEXT[:60] + "…", "updated": "2024-06-01"}, {}),
    ],
)
def test_which_version_prevails_in_either_order(graph, loser, winner, flip, together):
    rows = [GALE | loser, GALE | winner][::flip]
    for export in [rows] if together else rows * 2:
        graph.ingest(export)
    (story,) = graph.stories()
    assert (story.title, story.text) == ((GALE | winner)["title"], (GALE | winner)["text"])
    assert story.published.day == 4 and len(graph.versions(story.id)) == 2


@pytest.mark.parametrize("flip", [1, -1])
def test_failing_any_mark_the_later_file_prevails(graph, tmp_path, flip):
    texts = [f"{TEXT} Two men drowned there.", f"{TEXT} All are safe."][::flip]
    for name, text in zip("ab", texts):
        (tmp_path / name).write_text(as_lines([GALE | {"text": text}]))
    graph.ingest(tmp_path / "a", tmp_path / "b")
    assert graph.stories()[0].text == texts[1]


def test_a_preferred_version_stands_until_a_new_one_comes(graph):
    rows = [GALE, GALE | {"text": CORRECTED}]
    for row in rows:
        graph.ingest(row)
    graph.detect()
    assert graph.prefer(URL, 1).prevails and graph.status()["pending"] == 1
    assert counts(graph.ingest(rows)) == (0, 0, 2) and graph.stories()[0].text == TEXT
    assert counts(graph.ingest(GALE | RETRACTION)) == (0, 1, 0)
    with pytest.raises(NotFound, match="no version 4"):
        graph.prefer(URL, 4)


def test_removing_a_story_takes_all_its_versions(graph, tmp_path):
    graph.ingest([GALE | {"text": f"{TEXT} Zanzibar"}, *OTHERS])
    graph.ingest(GALE | RETRACTION)
    graph.remove(URL)
    assert not any(b"Zanzibar" in path.read_bytes() for path in tmp_path.iterdir())
    assert counts(graph.ingest(GALE)) == (1, 0, 0) and len(graph.versions(URL)) == 1


@pytest.mark.parametrize(
    ("successor", "expected"), [({"text": CORRECTED}, (0, 0, 1)), (PAYWALL, (0, 1, 0)), (OTHERS[0], (1, 0, 0))]
)
def test_a_wording_that_format_1_replaced_comes_back_only_if_that_was_a_mistake(graph, successor, expected):
    checksum = f"{crc32(TEXT.encode(), crc32(GALE['title'].encode())):08x}"
    graph.ingest(GALE | successor | {"_superseded": [checksum]})
    assert counts(graph.ingest(GALE)) == expected


def test_a_guid_is_one_story_within_its_feed_only(graph, tmp_path):
    def poll(feed, guid, row):
        item = f"<guid isPermaLink='false'>{guid}</guid><title>{row['title']}</title><link>{URL}/{feed}</link>"
        (path := tmp_path / "feed").write_text(
            f"<rss version='2.0'><channel><title>{feed}</title><item>{item}</item></channel></rss>"
        )
        return counts(graph.ingest(path))

    assert [poll("a", 1, OTHERS[0]), poll("a", 1, OTHERS[1])] == [(1, 0, 0), (0, 1, 0)]
    assert [poll("b", 1, OTHERS[2]), poll("a", 2, OTHERS[2])] == [(1, 0, 0), (1, 0, 0)]


@pytest.mark.parametrize(
    "other",
    [
        {**OTHERS[0], "date": GALE["date"]},
        {
            "text": "Waiters went back to their tables on Monday after a close vote in the town hall.",
            "date": "2024-03-04",
        },
        {"text": TEXT.replace("Monday", "Tuesday").replace("two", "nine"), "date": "2024-03-05T09:15Z"},
    ],
)
def test_an_address_alone_does_not_make_one_story(graph, other):
    assert [graph.ingest(row).added for row in (GALE, GALE | other)] == [1, 1]
    with pytest.raises(UsageError, match="Several stories"):
        graph.remove(URL)


@pytest.mark.parametrize("claim", [{"id": 1}, {"url": URL}])
def test_a_story_in_a_crowd_is_found_again_after_others_have_left(graph, claim):
    rows = [{**claim, "title": f"Issue {n}", "date": f"2024-03-{1 + n // 20:02}"} for n in range(5 * claims.CROWD)]
    assert graph.ingest(rows[:3]).added + graph.ingest(rows[3:]).added == len(rows)
    graph.remove(ingest=1)
    assert counts(graph.ingest(rows[3:])) == (0, 0, len(rows) - 3)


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
    versions = [TEXT, CORRECTED, TEXT[:30] + "…", "", f"{TEXT} Nobody was hurt.", PAYWALL["text"], OTHERS[0]["text"]]
    return [
        {
            "id": chance.choice([None, "1", "2", "3"]),
            "title": chance.choice(["Gale shuts port", "Gale closes port", RETRACTION["title"], ""]),
            "text": chance.choice(versions),
            "date": chance.choice([None, "2024-03-04", "2024-03-04T09:15Z", "2024-03-08T10:00Z"]),
            "url": chance.choice([None, URL, f"{URL}?utm_medium=feed", f"{URL}-again"]),
            "updated": chance.choice([None, "2024-03-05", "2024-03-09"]),
        }
        for _ in range(chance.randint(2, 25))
    ]


def batch_at_random(monkeypatch, chance):
    monkeypatch.setattr(arrivals, "BATCH_STORIES", chance.choice([1, 3, 100]))
    monkeypatch.setattr(arrivals, "HELD_CHARACTERS", chance.choice([0, 2000, 10**6]))


def everything_in(graph):
    return [(story, graph.versions(story.id)) for story in graph.stories()]


@pytest.mark.parametrize("seed", range(25))
def test_neither_the_order_of_rows_nor_how_far_apart_they_are_decides_anything(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    earlier, rows, outcomes = random_rows(chance), random_rows(chance), []
    for name in "ab":
        with storygraph.open(tmp_path / name) as graph:
            for export in (earlier, rows):
                batch_at_random(monkeypatch, chance)
                graph.ingest(chance.sample(export, len(export)), language="english")
            outcomes.append(everything_in(graph))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("seed", range(25))
def test_every_text_can_be_got_back_and_ingesting_again_changes_nothing(graph, monkeypatch, seed):
    chance = random.Random(seed)
    exports = [random_rows(chance) for _ in range(3)]
    for export in exports:
        batch_at_random(monkeypatch, chance)
        graph.ingest(export)
    before = everything_in(graph)
    kept = {(version.title, version.text) for _, found in before for version in found}
    assert kept - {("", "")} == {(row["title"], row["text"]) for export in exports for row in export} - {("", "")}
    for export in chance.sample(exports, 3):
        assert counts(graph.ingest(export))[:2] == (0, 0)
    assert everything_in(graph) == before
