import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pytest

from storygraph.developments.periods import split_period
from storygraph.errors import NotFound
from storygraph.workspace.finding.candidates import candidates


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Norvik makes an offer to buy Calder", "bid"),
        ("Calder turns down Norvik", "refusal"),
        ("CALDER SPURNS NORVIK", "refusal"),
        ("Okafor steps down", "quits-2023"),
        ("transport minister quits 2024", "quits-2024"),
        ("transport minister quits in June 2023", "quits-2023"),
        ("transport minister quits september 19", "quits-2024"),
        ("transport minister quits 2023-06-12", "quits-2023"),
        ("allotment patience", "musing"),
    ],
)
def test_words_name_a_report_of_the_happening(takeover, words, meant):
    assert takeover.explain(words).story.id.startswith(meant)


def test_a_title_names_its_own_story_whatever_its_kind(takeover, rows):
    assert [takeover.explain(row["title"]).story.id for row in rows] == [row["id"] for row in rows]


def test_every_title_of_the_sample_names_a_story_with_that_title(analysed, sample):
    for row in sample[::5]:  # a copy's title may add its outlet to the original's
        assert row["title"].startswith(analysed.explain(row["title"]).story.title)


def test_an_event_stands_for_its_first_story(takeover):
    event = takeover.events()[0]
    assert takeover.explain(event.id).story.id == "preview"


def test_the_runners_up_are_other_developments(analysed):
    developments = {story.id: story.development or story.id for story in analysed.stories()}
    for event in analysed.events(min_size=3):
        why = analysed.explain(event.label)
        offered = [developments[story] for story in [why.story.id, *why.others]]
        assert len(set(offered)) == len(offered) > 1


def test_chances_sum_to_one_and_descend(takeover):
    with takeover.reading() as snapshot:
        chances = candidates(snapshot, "minister Calder bid").chances
    assert chances.sum() == pytest.approx(1)
    assert chances.tolist() == sorted(chances, reverse=True)


@pytest.mark.parametrize("words", ["Norvik goes bankrupt", "Okafor convicted", "minister Brandvold resigns"])
def test_what_never_happened_is_refused_with_the_nearest(takeover, words):
    with pytest.raises(NotFound, match="nearest") as refusal:
        takeover.explain(words)
    assert refusal.value.nearest[0] in str(refusal.value)


@pytest.mark.parametrize(
    "words", ["", "the of", "?!", "volcano", "Okafor resigns 2019", "bid-9", "https://wire.example/bid"]
)
def test_words_that_no_story_has_are_refused(takeover, words):
    with pytest.raises(NotFound, match="No story has"):
        takeover.explain(words)


def test_a_year_may_be_part_of_a_name(graph, rows):
    graph.ingest([*rows, {"id": "expo", "published": "2023-07-01", "title": "Harbour city wins Expo 2030 vote"}])
    graph.detect()
    assert graph.explain("city wins Expo 2030").story.id == "expo"


def test_stories_can_be_named_before_detect(graph, rows):
    graph.ingest(rows)
    assert graph.explain("Lindqvist quits").story.id == "quits-2024"


def test_another_language_needs_no_thesaurus(graph):
    titles = ["Sturm beschädigt den Deich bei Husum", "Landtag beschließt neuen Haushalt für Schulen"]
    graph.ingest([{"id": f"d{n}", "title": title} for n, title in enumerate(titles)], language="german")
    graph.detect()
    assert graph.explain("Deich beschädigt").story.id == "d0"


@pytest.mark.parametrize(
    ("words", "rest", "inside", "outside"),
    [
        ("quake April 1987", "quake", ["1987-04-01", "1987-05-02"], ["1987-03-31", "1987-05-03", "1988-04-10"]),
        ("quake 12 april 1987", "quake", ["1987-04-12", "1987-04-14"], ["1987-04-11", "1987-04-15"]),
        ("quake April 12, 1987", "quake", ["1987-04-12"], ["1987-04-15"]),
        ("quake December 31", "quake", ["1987-12-31", "2001-01-01"], ["1987-12-30"]),
        ("quake January 5", "quake", ["1987-01-05", "2024-01-06"], ["1987-02-05"]),
        ("quake 3rd of april 1987", "quake", ["1987-04-03"], ["1987-04-02"]),
        ("quake in April", "quake in", ["1987-04-03", "2020-04-30"], ["1987-03-02"]),
        ("quake 1987", "quake", ["1987-01-01", "1987-12-31"], ["1986-12-31"]),
        ("quake 1987-04", "quake", ["1987-04-30"], ["1987-03-30"]),
        ("April 1987", "", ["1987-04-30"], ["1987-03-30"]),
    ],
)
def test_a_date_is_split_off(words, rest, inside, outside):
    left, period = split_period(words, "english")
    times = [datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC).timestamp() for day in inside + outside]
    assert left.strip() == rest
    assert period.holds(np.array([*times, np.nan])).tolist() == [True] * len(inside) + [False] * (len(outside) + 1)


def test_a_date_is_read_in_the_store_s_language():
    left, period = split_period("terremoto 12 de abril de 1987", "spanish")
    assert (left.strip(), str(period.first), str(period.last)) == ("terremoto", "1987-04-12", "1987-04-12")


@pytest.mark.parametrize("words", ["talks with Theresa May", "quake 1987-02-30", "flight 1549"])
def test_other_words_are_no_date(words):
    assert split_period(words, "english") == (words, None)


def test_a_doubtful_match_says_so(cli, takeover_db):
    done = cli("show", "transport minister quits", "--json", "--db", takeover_db)
    shown = json.loads(done.stdout)
    assert shown["doubtful"] and "doubtful" in done.stderr
    assert {shown["id"], shown["others"][0]} == {"quits-2023", "quits-2024"}
    assert "nearest" in cli("show", "Norvik goes bankrupt", "--db", takeover_db, status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked(takeover, takeover_db):
    second = takeover.explain("transport minister quits").others[0]
    ours, theirs = os.openpty()
    os.write(ours, b"9\n2\n")
    command = [sys.executable, "-m", "storygraph.cli", "show", "transport minister quits", "--db", takeover_db]
    with (
        subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as child,
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        while b"office said" not in shown:
            shown += screen.read(4096)
    assert child.returncode == 0
    assert b"Which do you mean" in shown and b"Give a number" in shown and second.encode() in shown
