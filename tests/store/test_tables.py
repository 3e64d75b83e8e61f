"""Tables and indexes against plain dictionaries, with pages and room so small that every path is taken."""

import numpy as np
import pytest

from storygraph.store import index, pages
from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists, packed
from storygraph.workspace.session import Session

COLUMN = Column("test.column", "<f8", np.nan)
LISTS = Lists("test.lists", "<i2", rows=4)
INDEX = Index("test.index", [("number", "<i4"), ("extra", "u1")])


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "ROOM", 300)
    monkeypatch.setattr(pages, "MOST_KEPT", 3)
    monkeypatch.setattr(pages, "STREAMED_AT_ONCE", 2)
    monkeypatch.setattr(Column, "rows", 8)
    monkeypatch.setattr(index, "ENTRIES_PER_PAGE", 5)
    with Session(tmp_path / "tables.db") as opened:
        yield opened


@pytest.mark.parametrize("seed", range(3))
def test_columns_and_lists_hold_what_was_put(session, seed):
    chance, column, lists = np.random.default_rng(seed), {}, {}
    for turn in range(20):
        numbers = chance.choice(10 + 5 * turn, chance.integers(6), replace=False)
        lengths = chance.integers(4, size=len(numbers))
        values = chance.integers(99, size=lengths.sum())
        with session.writing() as snapshot:
            snapshot[COLUMN][numbers] = lengths
            snapshot[LISTS].put(numbers, lengths, values)
        column.update(zip(numbers, lengths))
        lists.update(zip(numbers, np.split(values, lengths.cumsum())))
        asked = chance.integers(-1, 120, 40)
        with session.reading() as snapshot:
            np.testing.assert_array_equal(snapshot[COLUMN][asked], [column.get(number, np.nan) for number in asked])
            lengths, values = snapshot[LISTS].get(asked)
        assert lengths.tolist() == [len(lists.get(number, ())) for number in asked]
        assert values.tolist() == [value for number in asked for value in lists.get(number, ())]


@pytest.mark.parametrize("seed", range(3))
def test_an_index_finds_what_was_added_and_not_discarded(session, seed):
    chance, held = np.random.default_rng(seed), set()
    for turn in range(70):
        keys = chance.integers(-5, 25, chance.integers(12))
        numbers = 100 * turn + np.arange(len(keys))
        gone = [entry for entry in sorted(held) if chance.random() < 0.03]
        with session.writing() as snapshot:
            snapshot[INDEX].add(keys, packed(INDEX.dtype, number=numbers, extra=numbers % 7))
            snapshot[INDEX].discard([key for key, _ in gone], [number for _, number in gone])
        held = (held | set(zip(keys.tolist(), numbers.tolist()))) - set(gone)
        asked = chance.permutation(np.arange(-7, 27))[:20]
        with session.reading() as snapshot:
            which, entries = snapshot[INDEX].find(asked)
        assert sorted(zip(asked[which].tolist(), entries["number"].tolist())) == sorted(
            e for e in held if e[0] in asked
        )
        assert (entries["extra"] == entries["number"] % 7).all()
    with session.reading() as snapshot:
        assert len(snapshot.segments[INDEX.name]) < 14, "segments are merged"
        stored = {key for (key,) in session.store._run("SELECT key FROM page")}
        assert stored == {"header", *snapshot[INDEX].page_keys()}, "and merged ones are deleted"


def test_a_small_addition_leaves_large_segments_alone_and_many_are_merged(session):
    with session.writing() as snapshot:
        for size in (400, 400, 400, 4):
            snapshot[INDEX].add(np.arange(size), np.zeros(size, INDEX.dtype))
        assert [entries for _, _, entries, *_ in snapshot.segments[INDEX.name]] == [400, 400, 400, 4]
        for _ in range(300):
            snapshot[INDEX].add(np.arange(4), np.zeros(4, INDEX.dtype))
        assert len(snapshot.segments[INDEX.name]) < 10


def test_a_search_among_some_numbers_passes_over_the_other_segments(session):
    with session.writing() as snapshot:
        for first in (0, 100, 200):
            snapshot[INDEX].add(np.arange(10), packed(INDEX.dtype, number=first + np.arange(10), extra=0))
        assert snapshot[INDEX].find([3], among=np.array([103, 209]))[1]["number"].tolist() == [103, 203]
