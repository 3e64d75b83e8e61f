"""The embedded store's file: damage, removed text, read-only copies and killed writers."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import storygraph
from storygraph.errors import NotReady, StoreBusy, StoreError, StoreReadOnly

BLOCK = 4096
# Dies just before the store commits, when every changed page, merged segments included, has been written.
KILLED = """
import os, sys, storygraph
from storygraph.store.sqlite import SqliteStore
SqliteStore.commit = lambda *_: os._exit(9)
storygraph.open(sys.argv[1]).ingest({"id": "last", "title": "Harbour reopens"})
"""


def answers(path):
    with storygraph.open(path) as graph:
        return graph.status(), graph.stories(), graph.events(), graph.topics(), graph.search("sea wall")


def test_a_zeroed_block_is_noticed_or_harmless(sample_db, tmp_path):
    right, content, noticed = answers(sample_db), Path(sample_db).read_bytes(), 0
    for number, start in enumerate(range(0, len(content), 7 * BLOCK)):
        damaged = tmp_path / f"damaged-{number}.db"
        damaged.write_bytes(content[:start] + bytes(BLOCK) + content[start + BLOCK :])
        try:
            assert answers(damaged) == right
        except StoreError as error:
            assert "damaged" in str(error) or "not a storygraph store" in str(error)
            noticed += 1
    assert noticed > 5


@pytest.mark.parametrize("key", ["header", "story.event/0"])
def test_a_lost_page_is_noticed(sample_db, key):
    with closing(sqlite3.connect(sample_db)) as database, database:
        database.execute("DELETE FROM page WHERE key = ?", [key])
    with pytest.raises(StoreError, match="damaged"):
        answers(sample_db)


def test_removed_text_is_gone_from_every_file_while_another_handle_is_open(analysed, sample_db, tmp_path):
    text = "Informant Quillon Zarbatrix met the police in Vexworth. Zarbatrix, of Vexworth, spoke of the sea wall."
    with storygraph.open(sample_db) as server:
        server.status()
        analysed.ingest({"id": "secret", "title": "Zarbatrix talks", "text": text, "published": "2024-03-01"})
        analysed.detect()
        analysed.ingest({"id": "later", "title": "Harbour reopens"})
        analysed.remove("secret")
        assert not [path for path in tmp_path.glob("sample.db*") if b"arbatrix" in path.read_bytes()]


def test_reading_a_read_only_store_leaves_nothing_beside_it(sample_db, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, storygraph.open(sample_db) as graph:
        patch.setattr(os, "access", lambda path, mode: Path(path).is_dir())  # root may write to anything
        assert graph.events()
        assert [path.name for path in tmp_path.iterdir()] == ["sample.db"]
        with pytest.raises(StoreReadOnly):
            graph.remove("s001")


def test_a_kill_during_a_merge_loses_nothing(graph, sample):
    for story in sample[:3]:
        graph.ingest(story)
    before = graph.stories()
    graph.close()
    assert subprocess.run([sys.executable, "-c", KILLED, graph.session.store.path]).returncode == 9
    assert graph.stories() == before
    graph.ingest({"id": "last", "title": "Harbour reopens"})
    with graph.reading() as snapshot:
        assert len(snapshot.segments["stories.by_id"]) == 1, "that write is one that merges"
    assert [story.id for story in graph.search("harbour reopens")] == ["last"]


FIRST_WRITE = """
import sys
from storygraph.workspace.session import Session

with Session(sys.argv[1]) as session, session.writing():
    session.store.put({"large": bytes(2**24)})
    print(flush=True)
    input()
"""


def test_a_store_is_empty_during_its_first_write_and_after_that_is_killed(tmp_path, sample):
    path = tmp_path / "new.db"
    command = [sys.executable, "-c", FIRST_WRITE, path]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer,
        storygraph.open(path) as graph,
    ):
        writer.stdout.readline()
        with pytest.raises(NotReady, match="no stories"):
            graph.stories()
        with pytest.raises(StoreBusy), graph.session.writing(wait=0):
            pass
        writer.kill()
        writer.wait()
        assert graph.ingest(sample).added == len(sample)
        assert graph.session.store._run("PRAGMA journal_mode") == [("wal",)]
        assert graph.session.store.get(["large"]) == {}
