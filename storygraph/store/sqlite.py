"""The embedded store: one SQLite file, in write-ahead mode so that readers work during a write.

Only the first write does without the log, which would take as much time and disk again, for no reader's good.
"""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storygraph.errors import StoreBusy, StoreError, StoreReadOnly
from storygraph.model.header import FORMAT, require_known_format

if TYPE_CHECKING:
    from storygraph.store.format1 import Format1
    from storygraph.store.snapshot import Snapshot

APPLICATION_ID = int.from_bytes(b"StGr")
SCHEMA = (
    "CREATE TABLE page (key TEXT PRIMARY KEY, bytes BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
FORMAT_1_TABLES = ("story", "chunk", "chain", "header")
LISTED = "(SELECT value FROM json_each(?))"
READ_WAIT = 30  # seconds; a reader waits only while another process opens, recovers or closes the file


class SqliteStore:
    """The file is created by the first write: looking at a store that is not there leaves nothing behind."""

    shows_graph = False

    def __init__(self, path: Path) -> None:
        self.path, self.address = path, str(path)
        self._connection: sqlite3.Connection | None = None
        self._format = 0  # as the present transaction found it; 0 for a blank store
        self._has_pages = self._is_frozen = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @contextmanager
    def reading(self) -> Iterator[None]:
        if not (self._connection or self.path.exists()) or self._is_being_made():
            yield
            return
        with self._transaction("BEGIN", READ_WAIT):
            yield

    @contextmanager
    def writing(self, wait: float = 30) -> Iterator[None]:
        with self._transaction("BEGIN", wait):
            pass  # refuses a file that is not ours before anything is changed in it
        if _is_read_only(self.path.resolve()):
            raise StoreReadOnly(f"{self.address} is read-only. Check that you may write to the file and its folder.")
        with self._explained():
            self._run("PRAGMA page_size = 16384")
            if self._format:
                self._run("PRAGMA journal_mode = WAL")
            self._run("PRAGMA secure_delete = ON")  # or a replaced page would keep a text that is removed later
        with self._transaction("BEGIN IMMEDIATE", wait):
            for statement in () if self._has_pages else SCHEMA:
                self._run(statement)
            self._has_pages = True
            yield

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        return dict(self._among("page", "key, bytes", "key", keys)) if self._has_pages else {}

    def put(self, pages: Mapping[str, bytes | None]) -> None:
        database = self._database()
        database.executemany("DELETE FROM page WHERE key = ?", [(key,) for key in pages if pages[key] is None])
        database.executemany("REPLACE INTO page VALUES (?, ?)", [row for row in pages.items() if row[1] is not None])

    def commit(self, snapshot: "Snapshot") -> None:
        for table in FORMAT_1_TABLES if self._format == 1 else ():
            self._run(f"DROP TABLE {table}")
        if self._format != FORMAT:
            self._run(f"PRAGMA user_version = {FORMAT}")
        self._run("COMMIT")
        if not self._format:
            with suppress(sqlite3.OperationalError):  # a reader came first, so this is left to the next write
                self._run("PRAGMA journal_mode = WAL")
        # The log keeps older copies of pages for as long as any process has the file open.
        if snapshot.erases and self._run("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            logging.getLogger("storygraph").warning(
                f"Another process is in the middle of reading, so {self.address}-wal holds the text until it closes."
            )

    def is_blank(self) -> bool:
        return self._format < FORMAT and not self.format_1()

    def format_1(self) -> "Format1 | None":
        if self._format != 1 or not (header := self._run("SELECT json FROM header")):
            return None
        from storygraph.store.format1 import Format1

        return Format1(
            self.address,
            json.loads(header[0][0]),
            [json.loads(text) for (text,) in self._run("SELECT json FROM chain ORDER BY rowid")],
            lambda keys: dict(self._among("chunk", "key, bytes", "key", keys)),
            lambda ids: self._among("story", "*", "id", ids),
        )

    def _is_being_made(self) -> bool:
        """Whether another process is in the first write. That locks readers out, but there is nothing to read yet."""
        if self._format or not Path(f"{self.path.resolve()}-journal").exists():
            return False
        try:
            with self._transaction("BEGIN", 0):
                return False
        except StoreBusy:
            return True

    def _among(self, table: str, columns: str, key: str, wanted: Sequence[str]) -> list[Any]:
        return self._run(f"SELECT {columns} FROM {table} WHERE {key} IN {LISTED}", json.dumps(list(wanted)))

    def _database(self) -> sqlite3.Connection:
        if not self._connection:
            path = self.path.resolve()
            # A reader of a write-ahead file makes a log and its index beside it, with the file's own permissions.
            # It cannot in a read-only folder, and a read-only index would block later writes, so it does without.
            self._is_frozen = _is_read_only(path) and not Path(f"{path}-wal").exists()
            # SQLite takes no host name in an address.
            address = "file://" + path.as_uri().removeprefix("file:").replace("///", "/", 1)
            # Workspaces take turns with a lock, so the connection may move between threads.
            self._connection = sqlite3.connect(
                address + "?immutable=1" * self._is_frozen, uri=True, isolation_level=None, check_same_thread=False
            )
        return self._connection

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self._database().execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self, begin: str, wait: float) -> Iterator[None]:
        with self._explained():
            try:
                self._run(f"PRAGMA busy_timeout = {int(wait * 1000)}")
                self._run(begin)
                self._recognise()
                yield
            finally:
                if self._connection:
                    self._connection.rollback()
                if self._is_frozen:  # it would not notice the file's owner writing to it
                    self.close()

    def _recognise(self) -> None:
        tables = {name for (name,) in self._run("SELECT name FROM sqlite_schema")}
        if tables and self._run("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self._not_a_store()
        self._has_pages, self._format = "page" in tables, self._run("PRAGMA user_version")[0][0] if tables else 0
        require_known_format(self._format)

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.address} is not a storygraph store, and was left as it is. Name another with --db.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) % 256  # the primary code is the extended one's last byte
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_store() from error
            if code == sqlite3.SQLITE_BUSY:
                raise StoreBusy(f"Another process is writing to {self.address}. Try again when it is done.") from error
            on_network = "A store has to be on a local disk, not in a network folder."
            remedy = {
                sqlite3.SQLITE_CANTOPEN: f"Check that it is a file, in a folder that you may write to. {on_network}",
                sqlite3.SQLITE_READONLY: "Check that you may write to it, its folder and any -wal or -shm beside it.",
                sqlite3.SQLITE_FULL: "Earlier work is safe. Make room on the disk, then try again.",
                sqlite3.SQLITE_IOERR: f"Earlier work is safe. Check that the disk has room. {on_network}",
                sqlite3.SQLITE_PROTOCOL: on_network,
            }.get(code, "It may be damaged. Restore it from a backup, or ingest into a new store.")
            kind = StoreReadOnly if code == sqlite3.SQLITE_READONLY else StoreError
            raise kind(f"Cannot use {self.address}: {error}. {remedy}") from error


def _is_read_only(path: Path) -> bool:
    return path.is_file() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))
