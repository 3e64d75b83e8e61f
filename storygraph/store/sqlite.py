"""The embedded store: one SQLite file, in write-ahead mode so that readers work during a write."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from storygraph.errors import StoreBusy, StoreError
from storygraph.model.header import FORMAT, Header, require_known_format
from storygraph.model.story import Story
from storygraph.store.protocol import SavedChain

APPLICATION_ID = int.from_bytes(b"StGr")
SCHEMA = (
    """CREATE TABLE story (
        id TEXT PRIMARY KEY, title TEXT NOT NULL, text TEXT NOT NULL, published TEXT, day_only INTEGER NOT NULL,
        source TEXT, url TEXT, meta TEXT, ingest INTEGER NOT NULL)""",
    "CREATE INDEX story_url ON story (url) WHERE url IS NOT NULL",
    "CREATE TABLE chunk (key TEXT PRIMARY KEY, bytes BLOB NOT NULL)",
    "CREATE TABLE chain (id TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE header (only INTEGER PRIMARY KEY CHECK (only = 1), json TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
LISTED = "(SELECT value FROM json_each(?))"
READ_WAIT = 30  # seconds; a reader waits only while another process opens, recovers or closes the file


class SqliteStore:
    """The file is created by the first write: looking at a store that is not there leaves nothing behind."""

    def __init__(self, path: Path) -> None:
        self.path, self.address = path, str(path)
        self._connection: sqlite3.Connection | None = None
        self._has_tables = False
        self._inside = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @contextmanager
    def reading(self) -> Iterator[None]:
        if self._inside or not (self._connection or self.path.exists()):
            yield
            return
        with self._transaction("BEGIN", READ_WAIT):
            yield

    @contextmanager
    def writing(self, wait: float = 30) -> Iterator[None]:
        with self._transaction("BEGIN", wait):
            pass  # refuses a file that is not ours before anything is changed in it
        with self._explained():
            self._run("PRAGMA page_size = 16384")
            self._run("PRAGMA journal_mode = WAL")
        with self._transaction("BEGIN IMMEDIATE", wait):
            for statement in () if self._has_tables else SCHEMA:
                self._run(statement)
            self._has_tables = True
            yield

    def header(self) -> Header:
        rows = self._select("SELECT json FROM header")
        return Header.from_json(rows[0][0]) if rows else Header()

    def put_header(self, header: Header) -> None:
        self._run("REPLACE INTO header VALUES (1, ?)", header.to_json())
        self._run(f"DELETE FROM chunk WHERE key NOT IN {LISTED}", json.dumps(list(header.chunk_keys())))

    def chunks(self, keys: Sequence[str]) -> list[bytes]:
        found = dict(self._select(f"SELECT key, bytes FROM chunk WHERE key IN {LISTED}", json.dumps(keys)))
        if len(found) < len(set(keys)):
            raise StoreError(f"{self.address} is damaged: part of it is missing. Restore it, or ingest into a new one.")
        return [found[key] for key in keys]

    def put_chunks(self, chunks: Mapping[str, bytes]) -> None:
        self._database().executemany("INSERT OR IGNORE INTO chunk VALUES (?, ?)", chunks.items())

    def stories(self, ids: Iterable[str]) -> dict[str, Story]:
        rows = self._select(f"SELECT * FROM story WHERE id IN {LISTED}", json.dumps(list(ids)))
        return {story.id: story for story in map(_story, rows)}

    def stories_at(self, urls: Iterable[str]) -> dict[str, Story]:
        rows = self._select(f"SELECT * FROM story WHERE url IN {LISTED} ORDER BY id DESC", json.dumps(list(urls)))
        return {str(story.url): story for story in map(_story, rows)}

    def put_stories(self, stories: Sequence[Story]) -> None:
        self._database().executemany("REPLACE INTO story VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", map(_row, stories))

    def delete_stories(self, ids: Sequence[str]) -> None:
        self._run("PRAGMA secure_delete = ON")  # a removed text must not linger in the file's free pages
        self._run(f"DELETE FROM story WHERE id IN {LISTED}", json.dumps(ids))

    def chains(self) -> list[SavedChain]:
        return [json.loads(text) for (text,) in self._select("SELECT json FROM chain ORDER BY rowid")]

    def put_chain(self, chain: SavedChain) -> None:
        self._run("REPLACE INTO chain VALUES (?, ?)", chain["id"], json.dumps(chain))

    def delete_chains(self, ids: Sequence[str]) -> None:
        self._run(f"DELETE FROM chain WHERE id IN {LISTED}", json.dumps(ids))

    def _database(self) -> sqlite3.Connection:
        if not self._connection:
            path = self.path.resolve()
            # Readers of a write-ahead file make a log beside it. In a read-only folder they have to do without.
            archived = path.is_file() and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
            address = path.as_uri() + "?immutable=1" * archived
            # Workspaces take turns with a lock, so the connection may move between threads.
            self._connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        return self._connection

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self._database().execute(statement, values).fetchall()

    def _select(self, statement: str, *values: object) -> list[Any]:
        with self.reading():
            return self._run(statement, *values) if self._has_tables else []

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[None]:
        with self._explained(), self._database():  # commits, or rolls back on any exception
            self._run(f"PRAGMA busy_timeout = {int(wait * 1000)}")
            self._run(begin)
            self._inside = True
            try:
                self._recognise()
                yield
            finally:
                self._inside = False

    def _recognise(self) -> None:
        self._has_tables = bool(self._run("SELECT 1 FROM sqlite_schema LIMIT 1"))
        if self._has_tables and self._run("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._not_a_store()
        require_known_format(self._run("PRAGMA user_version")[0][0])

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.address} is not a storygraph store, and was left as it is. Name another with --db.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_store() from error
            if code == sqlite3.SQLITE_BUSY:
                raise StoreBusy(f"Another process is writing to {self.address}. Try again when it is done.") from error
            remedy = {
                sqlite3.SQLITE_CANTOPEN: "Check that it is a file, in a folder that exists and that you may write to.",
                sqlite3.SQLITE_READONLY: "Check that you may write to the file and its folder.",
                sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or ingest into a new store.",
            }.get(code, "Earlier work is safe. Check that the disk has room, then try again.")
            raise StoreError(f"Cannot use {self.address}: {error}. {remedy}") from error


def _row(story: Story) -> tuple[object, ...]:
    published, meta = story.published and story.published.isoformat(), json.dumps(story.meta) if story.meta else None
    return story.id, story.title, story.text, published, story.day_only, story.source, story.url, meta, story.ingest


def _story(row: Sequence[Any]) -> Story:
    story_id, title, text, published, day_only, source, url, meta, ingest = row
    published, meta = published and datetime.fromisoformat(published), json.loads(meta) if meta else {}
    return Story(story_id, title, text, published, bool(day_only), source, url, meta, ingest)
