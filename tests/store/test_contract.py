"""What every store promises, checked on both."""

import random
import threading
from datetime import UTC, datetime

import pytest

from storygraph.errors import StoreBusy, StoreError, UsageError
from storygraph.model.story import Story
from storygraph.store.chains import delete_chains, put_chain, saved_chains
from storygraph.store.layout import header
from storygraph.store.tables import Records
from storygraph.workspace.indexing.stories import put_stories
from storygraph.workspace.session import Session

ODD_STORIES = [
    Story("empty"),
    Story(
        "'}) DETACH DELETE n //", "\\u0027 $id `x`", "Ünï\r\n日本語 😀\t\x1b[31m", source="", url="https://a.test/?q='"
    ),
    Story("long" * 5000, "t", "word " * 200_000, url="https://a.test/" + "p" * 20_000),
    Story("old", published=datetime(1605, 11, 5, tzinfo=UTC), day_only=True),
    Story("precise", published=datetime(2024, 2, 29, 23, 59, 59, 123456, UTC)),
    Story("meta", meta={"nested": {"a": [1, None, "é"]}, "big": 2**80, "flag": True, "": 0.1}),
]
VALUES = Records("test.values", rows=1)


@pytest.fixture
def session(any_db):
    with Session(any_db) as opened:
        yield opened


@pytest.fixture
def other(any_db):
    """A second connection, as another process would have."""
    with Session(any_db) as opened:
        yield opened


def fill(session, version):
    with session.writing() as snapshot:
        snapshot[VALUES].put(dict.fromkeys(range(3), version))


def values(session):
    with session.reading() as snapshot:
        return snapshot[VALUES].get(range(3))


def test_stories_come_back_exactly(session, other):
    for story in ODD_STORIES:
        story.ingest, story.language = 7, "english"
    with session.writing() as snapshot:
        put_stories(snapshot, ODD_STORIES)
    with other.reading() as snapshot:
        assert list(snapshot.stories_by_id([*(story.id for story in ODD_STORIES), "none"]).values()) == ODD_STORIES


def test_a_chain_saved_again_becomes_the_newest(session):
    link = {"distance": 0.5, "words": ["w"], "concept": [], "weak": False}
    for name in ("K1", "K2", "K3", "K1"):
        with session.writing() as snapshot:
            put_chain(snapshot, {"id": name, "stories": [{"id": s, "title": s} for s in "ab"], "links": [link]})
    with session.writing() as snapshot:
        delete_chains(snapshot, ["K3", "unknown"])
        assert [chain["id"] for chain in saved_chains(snapshot)] == ["K2", "K1"]


def test_a_write_is_seen_outside_only_at_its_end(session, other):
    fill(session, 1)
    with session.writing() as snapshot:
        snapshot[VALUES].put({0: 2})
        snapshot.pages.flush()
        assert values(other) == [1, 1, 1]
    assert values(other) == [2, 1, 1]


def test_a_failed_write_leaves_nothing_for_a_later_one_to_commit(session, other):
    fill(session, 1)
    with pytest.raises(KeyboardInterrupt), session.writing() as snapshot:
        snapshot[VALUES].put({0: "lost"})
        snapshot.pages.flush()
        raise KeyboardInterrupt
    assert values(session) == [1, 1, 1]
    with session.writing() as snapshot:
        snapshot[VALUES].put({1: 2})
    assert values(other) == [1, 2, 1]


def test_a_reader_keeps_its_state_through_later_writes(session, other):
    fill(session, 1)
    with other.reading() as snapshot:
        for number in range(3):
            fill(session, 2 + number)
            assert snapshot[VALUES].one(number) == 1
    assert values(other) == [4, 4, 4]


def test_readers_never_see_a_mix_while_a_writer_races_them(session, other):
    fill(session, 1)
    writer = threading.Thread(target=lambda: [fill(session, version) for version in range(2, 15)])
    writer.start()
    while writer.is_alive():
        with other.reading() as snapshot:
            assert len({snapshot[VALUES].one(number) for number in range(3)}) == 1
    assert values(other) == [14, 14, 14]


def test_a_second_writer_is_refused_or_waits(session, other):
    fill(session, 1)
    waiting = threading.Thread(target=fill, args=(other, 2))
    with session.writing():
        with pytest.raises(StoreBusy, match="Another process"), other.writing(wait=0.1):
            pass
        waiting.start()
        waiting.join(0.3)
        assert waiting.is_alive()
    waiting.join()
    assert values(session) == [2, 2, 2]


def test_writing_inside_reading_is_named(session):
    with session.reading(), pytest.raises(UsageError, match="inside a `reading` block"):
        fill(session, 1)


def test_a_newer_format_is_refused(session, other, monkeypatch):
    monkeypatch.setattr(header, "FORMAT", header.FORMAT + 1)
    fill(session, 1)
    with pytest.raises(StoreError, match="Upgrade"):
        values(other)


def test_random_writes_match_a_list(session, other):
    chance, expected = random.Random(3), [None] * 3
    for turn in range(12):
        with session.writing() as snapshot:
            if chance.random() < 0.3:
                snapshot[VALUES].clear()
                expected = [None] * 3
            expected[number := chance.randrange(3)] = turn
            snapshot[VALUES].put({number: turn})
            snapshot.erases = chance.random() < 0.5
        assert values(other) == expected
