"""Writing to Neo4j: the lease that makes one process the only writer, and its transactions."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any, Literal, NamedTuple, TypeVar
from uuid import uuid4

import neo4j
from neo4j import exceptions

from storygraph.errors import StoreBusy, StoreError
from storygraph.store.neo4j.client import PATIENCE, Client, query_text

Item = TypeVar("Item")
Attempt = Literal["first", "again"]  # a transaction runs again if nobody knows whether it has committed

LEASE_SECONDS = 10  # how long a killed writer keeps the next one waiting
# The lease is written on several nodes. A transaction locks one until it commits, so several can commit side by side.
SEATS = [f"writer:{number}" for number in range(6)]


class Statement(NamedTuple):
    query: str  # its name
    parameters: dict[str, Any]
    placeholders: Mapping[str, str] | None = None  # the text that we put in their place, never a user's
    only: Attempt | None = None  # so a first attempt can take a short cut that would not be safe twice


class _Unlogged(list):
    """The driver formats every parameter for its debug log, even if that is off, which takes longer than sending it."""

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


class Lease:
    """The right to write. It is renewed while its holder lives, so a killed writer's runs out by itself."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._owner = uuid4().hex
        self._seats = cycle(SEATS)
        self._over = threading.Event()

    @contextmanager
    def held(self, wait: float) -> Iterator["Lease"]:
        deadline = time.monotonic() + wait
        while not self._ask("store/take_lease", LEASE_SECONDS):
            if time.monotonic() >= deadline:
                raise StoreBusy(f"Another process is writing to {self.client.address}. Try again when it is done.")
            time.sleep(0.2)
        renewal = threading.Thread(target=self._renew, daemon=True)
        renewal.start()
        try:
            yield self
        finally:
            self._over.set()
            renewal.join()
            with suppress(StoreError):
                self._ask("store/extend_lease", -LEASE_SECONDS)

    def write(self, *statements: Statement) -> list[neo4j.Record]:
        """Run one transaction, which commits only if the lease is still ours. Returns its last statement's records."""

        def work(transaction: neo4j.ManagedTransaction, attempt: Attempt) -> list[neo4j.Record]:
            for name, parameters, placeholders, _ in (each for each in statements if each.only in (None, attempt)):
                quiet = {key: _Unlogged(value) for key, value in parameters.items() if isinstance(value, list)}
                records = list(transaction.run(query_text(name, placeholders), parameters | quiet))
            extend, seats = query_text("store/extend_lease"), [next(self._seats)]
            if not list(transaction.run(extend, seats=seats, owner=self._owner, term=LEASE_SECONDS * 1000)):
                raise StoreBusy(
                    f"This process stalled, and another has since written to {self.client.address}. Try again."
                )
            return records

        with self.client.explained(), self.client.session() as session:
            with suppress(exceptions.IncompleteCommit):
                return session.execute_write(work, "first")
            with suppress(exceptions.IncompleteCommit):
                return session.execute_write(work, "again")
            return session.execute_write(work, "again")

    def repeat(self, name: str, most: int, **parameters: Any) -> None:
        """Run a query that deals with `most` things at a time and returns their count, until none is left."""
        while self.write(Statement(name, parameters | {"most": most}))[0][0] == most:
            pass

    def _renew(self) -> None:
        while not self._over.wait(LEASE_SECONDS / 5):
            with suppress(StoreError):  # the next write reports it
                self._ask("store/extend_lease", LEASE_SECONDS)

    def _ask(self, name: str, seconds: float) -> bool:
        # A writer that is frozen in the middle of a commit keeps the node locked, hence the timeout.
        query = neo4j.Query(query_text(name), timeout=PATIENCE)
        with self.client.explained(), self.client.session() as session:
            try:
                return bool(list(session.run(query, seats=SEATS, owner=self._owner, term=int(seconds * 1000))))
            except exceptions.Neo4jError as error:
                if ".Transaction." not in (error.code or ""):
                    raise
                return False


def batched(items: Iterable[Item], sizes: Iterable[float], limit: float) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to `limit` at most, so that no transaction outgrows the server's heap.

    A larger item stands alone.
    """
    batch: list[Item] = []
    total = 0.0
    for item, size in zip(items, sizes):
        if batch and total + size > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
