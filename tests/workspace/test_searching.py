import json
import random
import re

import pytest

from storygraph.errors import NotFound, UsageError
from storygraph.store.written import as_written
from storygraph.workspace.finding.matching import hits
from storygraph.workspace.finding.terms import query_terms

TEXTS = {
    "who": "Doctors at the WHO warned of a fever that spreads among those who swim.",
    "phone": "Shares of AT&T rose after Beto O'Rourke spoke in the US.",
    "me": "The Me Too movement reached the harbour, and the rest of us.",
    "tag": "Actors joined #MeToo on the stage.",
    "wall": "The storm broke the sea wall, and insurance costs rose.",
    "apart": "A wall fell into the sea. Wall paint is dear in a flood.",
    "reade": "An aide, Tara Reade, spoke. Later Reade left, and Reade wrote.",
    "read": "Pupils read and read, and then they read and read again.",
}


@pytest.fixture
def found(graph):
    graph.ingest([{"id": key, "text": text} for key, text in TEXTS.items()])
    return lambda words, **filters: [story.id for story in graph.search(words, limit=None, **filters)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("WHO", "who"),
        ("who", "who"),
        ("at&t", "phone"),
        ("o'rourke", "phone"),
        ("us", "phone"),
        ("Me Too", "me tag"),
        ('"me too"', "me tag"),
        ("Me Too harbour", "me"),
        ("sea wall", "apart wall"),
        ('"sea wall"', "wall"),
        ("“wall and insurance”", "wall"),
        ('"into the sea. Wall"', "apart"),
        ('"sea walls"', ""),
        ('"Reade"', "reade"),
        ("fever OR flood", "apart who"),
        ('rose "sea wall" OR fever OR AT&T', "phone wall"),
        ("sea -insurance", "apart"),
        ('wall -"sea wall"', "apart"),
        ('sea "', "apart wall"),
        ("-sea", ""),
        ('"" * -', ""),
    ],
)
def test_queries(found, query, expected):
    assert sorted(found(query)) == expected.split()


def test_words_side_by_side_and_titles_come_first(found, graph):
    assert found("sea wall") == ["wall", "apart"]
    graph.ingest([{"id": "titled", "title": "Fevers", "text": "A long account of many other matters of the town."}])
    assert found("fever") == ["titled", "who"]


@pytest.mark.parametrize(
    ("query", "expected", "told"),
    [
        ("storm volcano", ["wall"], "No story has 'volcano'"),
        ("storm OR volcano", ["wall"], "No story has 'volcano'"),
        ('storm OR "wall sea"', ["wall"], 'No story has "wall sea"'),
        ("storm -volcano", ["wall"], "No story has 'volcano'"),
        ("storm insurance fever", ["wall"], "does not have 'fever'"),
        ("storm after", ["wall"], "quoted phrase: after"),
    ],
)
def test_no_word_is_dropped_in_silence(found, caplog, query, expected, told):
    assert found(query) == expected
    assert told in caplog.text


@pytest.mark.parametrize("story_cost", [0, 10**6])
def test_against_regular_expressions(graph, monkeypatch, story_cost):
    monkeypatch.setattr(hits, "STORY_COST", story_cost)
    rng, words = random.Random(1), ["bax", "dox", "fux", "gax", "kox", "mux", "pax", "tox"]
    texts = {f"s{at}": " ".join(rng.choices([*words, "of", "the"], k=rng.randint(1, 9))) for at in range(150)}
    graph.ingest([{"id": key, "title": key, "text": text} for key, text in texts.items()])

    def item():
        return rng.choice([rng.choice(words), f'"{rng.choice(words)} {rng.choice([*words, "of"])}"'])

    def has(text, wanted):
        return re.search(wanted.strip('"'), text)

    compared = 0
    for _ in range(60):
        clauses, unwanted = [[item() for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, 3))], item()
        query = " ".join([*(" OR ".join(clause) for clause in clauses), f"-{unwanted}"])
        expected = {
            key
            for key, text in texts.items()
            if all(any(has(text, wanted) for wanted in clause) for clause in clauses) and not has(text, unwanted)
        }
        if expected:  # otherwise the stories with most of the words are given
            assert {story.id for story in graph.search(query, limit=None)} == expected, query
            compared += 1
    assert compared > 30


def test_filters(graph):
    lines = "Ferries stopped when Ann Velmore shut the harbour at noon.", "Ferries ran again, a clerk told Ann Velmore."
    graph.ingest(
        [
            {"id": "a", "title": "Velmore shuts the harbour", "text": lines[0], "source": "Daily Pier"},
            {"id": "b", "title": "Boats return", "text": lines[1], "source": "Piers Weekly"},
            {"id": "c", "text": "Die Fähren liegen still, weil der Hafen seit Montag gesperrt ist."},
        ]
    )
    graph.detect()

    def ids(words="", **filters):
        return sorted(story.id for story in graph.search(words, **filters))

    assert ids("ferries", outlet="pier") == ["a"]
    assert ids(name="velmore") == ["a", "b"]
    assert ids("-harbour", name="velmore") == ["b"]
    assert ids(about="Ann Velmore") == ["a"]
    assert ids(language="de") == ["c"]
    with pytest.raises(NotFound, match="Daily Pier"):
        ids("ferries", outlet="Gazette")
    with pytest.raises(NotFound, match="Ann Velmore"):
        ids(name="Bob Velmore")
    with pytest.raises(NotFound, match="topic"):
        ids(topic="T9999")
    with pytest.raises(UsageError, match="opinion"):
        ids(kind="essay")


def test_kinds_and_topics_divide_the_stories(analysed):
    everything = sorted(story.id for story in analysed.stories())
    kinds = [{"kind": kind} for kind in ("report", "preview", "opinion", "routine")]
    for filters in (kinds, [{"topic": topic.id} for topic in analysed.topics()]):
        parts = [analysed.search(limit=None, **one) for one in filters]
        assert sorted(story.id for part in parts for story in part) == everything
        assert sum(map(bool, parts)) > 1


def test_the_command_keeps_a_shells_phrase_and_an_unwanted_word(found, cli):
    def ids(*words):
        return [
            json.loads(line)["id"] for line in cli("search", *words, "--json", "--db", "test.db").stdout.splitlines()
        ]

    assert ids("sea wall", "OR", "fever", "-n", "5") in (["wall", "who"], ["who", "wall"])
    assert ids("sea", "-insurance") == ["apart"]
    assert "No story has 'volcano'" in cli("search", "sea", "volcano", "--db", "test.db").stderr


def test_a_term_is_shown_as_its_stories_write_it(found, graph):
    with graph.reading() as snapshot:
        stories, terms = snapshot.numbers_of(["reade", "read", "wall"]), query_terms(snapshot, "read")
        assert as_written(snapshot, stories[:, None], [terms] * 3) == [["Reade"], ["read"], ["read"]]
