"""What every store promises, checked on both."""

import random
import threading
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from storygraph.errors import StoreBusy, StoreError
from storygraph.model.header import FORMAT, Header
from storygraph.model.story import Story
from storygraph.store import open_store

ODD_STORIES = [
    Story("empty"),
    Story(
        "'}) DETACH DELETE n //", "\\u0027 $id `x`", "Ünï\r\n日本語 😀\t\x1b[31m", source="", url="https://a.test/?q='"
    ),
    Story("long" * 5000, "t", "word " * 200_000, url="https://a.test/" + "p" * 20_000),
    Story("old", published=datetime(1605, 11, 5, tzinfo=UTC), day_only=True, ingest=7),
    Story("precise", published=datetime(2024, 2, 29, 23, 59, 59, 123456, UTC)),
    Story("meta", meta={"nested": {"a": [1, None, "é"]}, "big": 2**80, "flag": True, "": 0.1}),
]


@pytest.fixture
def store(any_db):
    with closing(open_store(any_db)) as opened:
        yield opened


@pytest.fixture
def other(any_db):
    """A second connection, as another process would have."""
    with closing(open_store(any_db)) as opened:
        yield opened


def chain_of(name, *ids):
    link = {"distance": 0.5, "words": ["w"], "concept": [], "weak": False}
    steps = [{"id": story, "title": story} for story in ids]
    return {"id": name, "stories": steps, "links": [link] * (len(ids) - 1), "minedge": 0.25, "dispersion": None}


def naming(*keys):
    return Header(columns={"test": {"chunks": list(keys)}})


def fill(store, version):
    with store.writing():
        store.delete_stories([f"only-{version - 1}"])
        store.put_stories([Story("a", text=f"v{version}", url=f"u{version}"), Story(f"only-{version}")])
        store.put_chunks({f"k{version}": bytes([version])})
        store.put_header(naming(f"k{version}"))
        store.put_chain(chain_of("K", "a", f"only-{version}"))


def assert_version(store, version):
    story, versions = Story("a", text=f"v{version}", url=f"u{version}"), range(version - 2, version + 3)
    assert store.header() == naming(f"k{version}")
    assert store.chunks([f"k{version}"]) == [bytes([version])]
    assert store.stories(["a", *(f"only-{v}" for v in versions)]) == {
        "a": story,
        f"only-{version}": Story(f"only-{version}"),
    }
    assert store.stories_at(f"u{v}" for v in versions) == {story.url: story}
    assert store.chains() == [chain_of("K", "a", f"only-{version}")]


def test_a_new_store_is_empty(store):
    assert (store.header(), store.chains(), store.chunks([])) == (Header(), [], [])
    assert store.stories(["a"]) == store.stories_at(["u"]) == {}


def test_stories_come_back_exactly(store, other):
    with store.writing():
        store.put_stories(ODD_STORIES)
    assert other.stories([*(story.id for story in ODD_STORIES), "none"]) == {story.id: story for story in ODD_STORIES}
    with_urls = {story.url: story for story in ODD_STORIES if story.url}
    assert other.stories_at([*with_urls, "https://a.test/", ""]) == with_urls


def test_chunks_come_in_the_order_asked(store, other):
    chunks = {"a": b"", "b": bytes(range(256)) * 1024}
    with store.writing():
        store.put_chunks(chunks)
        store.put_header(naming(*chunks))
    assert other.chunks(["b", "a", "b"]) == [chunks["b"], b"", chunks["b"]]
    with pytest.raises(StoreError, match="damaged"):
        other.chunks(["a", "missing"])


def test_a_chain_saved_again_becomes_the_newest(store):
    for name in ("K1", "K2", "K3", "K1"):
        with store.writing():
            store.put_chain(chain_of(name, "a", "b"))
    with store.writing():
        store.delete_chains(["K3", "unknown"])
    assert [chain["id"] for chain in store.chains()] == ["K2", "K1"]


def test_a_write_is_seen_inside_at_once_and_outside_only_at_its_end(store, other):
    fill(store, 1)
    with store.writing():
        store.put_stories([Story("a", text="draft", url="draft")])
        store.delete_stories(["only-1"])
        store.delete_chains(["K"])
        store.put_header(Header(language="french"))
        assert list(store.stories(["a", "only-1"])) == ["a"]
        assert list(store.stories_at(["u1", "draft"])) == ["draft"]
        assert (store.chains(), store.header().language) == ([], "french")
        assert_version(other, 1)
    assert other.stories(["a"])["a"].text == "draft"


def test_a_failed_write_changes_nothing(store):
    fill(store, 1)
    with pytest.raises(KeyboardInterrupt), store.writing():
        store.delete_stories(["a"])
        store.put_chain(chain_of("other", "a", "b"))
        store.put_header(Header())
        raise KeyboardInterrupt
    assert_version(store, 1)
    fill(store, 2)


def test_a_reader_keeps_its_state_through_later_writes(store, other):
    fill(store, 1)
    with other.reading():
        other.header()
        fill(store, 2)
        assert_version(other, 1)
        fill(store, 3)
        assert_version(other, 1)
    assert_version(other, 3)


def test_readers_never_see_a_mix_while_a_writer_races_them(store, other):
    fill(store, 1)
    writer = threading.Thread(target=lambda: [fill(store, version) for version in range(2, 15)])
    writer.start()
    while writer.is_alive():
        with other.reading():
            assert_version(other, int(other.header().chunk_keys().pop()[1:]))
    assert_version(other, 14)


def test_a_second_writer_is_refused_or_waits(store, other):
    fill(store, 1)
    waiting = threading.Thread(target=fill, args=(other, 2))
    with store.writing():
        with pytest.raises(StoreBusy, match="Another process"), other.writing(wait=0.1):
            pass
        waiting.start()
        waiting.join(0.3)
        assert waiting.is_alive()
    waiting.join()
    assert_version(store, 2)


def test_a_newer_format_is_refused(store, other):
    with pytest.raises(StoreError, match="Upgrade"):
        with store.writing():
            store.put_header(replace(Header(), format=FORMAT + 1))
        other.header()


def test_random_writes_match_a_dictionary(store):
    chance, ids, expected = random.Random(3), list("abcdef"), {}
    for turn in range(12):
        with store.writing():
            for name in chance.choices(ids, k=4):
                if chance.random() < 0.4:
                    store.delete_stories([name])
                    expected.pop(name, None)
                else:
                    expected[name] = Story(name, str(turn), url=chance.choice([None, *"xy"]))
                    store.put_stories([expected[name]])
        assert store.stories(ids) == expected
        assert store.stories_at("xy") == {s.url: s for _, s in sorted(expected.items(), reverse=True) if s.url}
