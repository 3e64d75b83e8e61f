"""The connection to Neo4j: running named queries, the writer's lease, and errors in plain words."""

import logging
import re
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any, TypeVar
from urllib.parse import urlsplit
from uuid import uuid4

import neo4j
from neo4j import exceptions

import storygraph.cypher as cypher
from storygraph.errors import StoreBusy, StoreError, StoreReadOnly

Item = TypeVar("Item")
# A query's name, its parameters and, for a query with placeholders, the text that we put in their place.
Statement = tuple[str, dict[str, Any]] | tuple[str, dict[str, Any], dict[str, str]]

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
OLDEST_SERVER = (5, 26)
PATIENCE = 5  # seconds to reach the server at first, so that a wrong address is soon reported
RETRY_SECONDS = 30  # after a passing fault, which gives a cluster time to elect a leader
LEASE_SECONDS = 10  # how long a killed writer keeps the next one waiting
# The lease is written on several nodes. A transaction locks one until it commits, so several can commit side by side.
SEATS = [f"writer:{number}" for number in range(6)]

READ_ONLY = (
    "Neo.ClientError.Security.Forbidden",
    "Neo.ClientError.General.ForbiddenOnReadOnlyDatabase",
    "Neo.ClientError.General.WriteOnReadOnlyAccessDatabase",
)

# The driver logs each retry, which Python would print beside our one line about the cause.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class _Unlogged(list):
    """The driver formats every parameter for its debug log, even if that is off, which takes longer than sending it."""

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


class Client:
    def __init__(self, address: str, environment: Mapping[str, str]) -> None:
        self.address = _shown(address)
        self.user, password = environment.get("NEO4J_USERNAME") or "neo4j", environment.get("NEO4J_PASSWORD")
        self.database = environment.get("NEO4J_DATABASE") or None
        self._has_password = bool(password)
        try:
            _ = urlsplit(address).port  # raises for a port out of range, which would otherwise wrap round to another
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(self.user, password) if password else None,
                connection_timeout=PATIENCE,
                connection_acquisition_timeout=PATIENCE,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.05,
                notifications_min_severity="OFF",
                fetch_size=-1,  # every result is read whole
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError):
            raise StoreError(f"{self.address} is not a Neo4j address. One looks like bolt://localhost:7687.") from None
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(BufferError):  # see `explained`
            self._driver.close()

    def run(self, name: str, **parameters: Any) -> list[neo4j.Record]:
        """Reads go to a cluster's leader too, because another member may not have the latest commit yet."""
        with self.explained():
            return self._driver.execute_query(_text(name), parameters, database_=self.database).records

    def session(self) -> neo4j.Session:
        return self._driver.session(
            database=self.database,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    def create_schema(self) -> None:
        for name in cypher.names("schema"):
            try:
                self.run(name)
            except StoreError as error:
                if "AlreadyExists" not in getattr(error.__cause__, "code", ""):  # two first writers raced
                    raise

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.GqlError as error:
            is_refusal = getattr(error, "code", None) in READ_ONLY
            raise (StoreReadOnly if is_refusal else StoreError)(self._cause(error)) from error
        except BufferError as error:  # the driver's own clean-up fails if Ctrl-C comes while it packs a message
            raise error.__context__ or error from None

    def _greet(self) -> None:
        try:
            with self.explained():
                agent = self._driver.get_server_info().agent
        except ValueError as error:  # what the driver raises for a host that it cannot look up
            raise StoreError(self._unreachable(error)) from error
        version = tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2]))
        if version < OLDEST_SERVER:
            raise StoreError(f"{self.address} runs {agent}, and storygraph needs Neo4j 5.26 or later.")

    def _cause(self, error: Exception) -> str:
        if not isinstance(error, exceptions.Neo4jError):
            return self._unreachable(error)
        code = (error.code or "").rpartition(".")[2]
        if code == "Unauthorized" and not self._has_password:
            return f"{self.address} needs a password. Set NEO4J_PASSWORD, and NEO4J_USERNAME unless it is neo4j."
        if code == "Unauthorized":
            return f"{self.address} refused the password of {self.user!r}. Check NEO4J_USERNAME and NEO4J_PASSWORD."
        if code == "DatabaseNotFound":
            return f"{self.address} has no database {self.database!r}. Check NEO4J_DATABASE."
        if "logical size limit" in (error.message or ""):
            return (
                f"{self.address} has reached its limit of nodes or relationships. Run `storygraph publish --lean`, "
                "which leaves words and concepts out of the graph, and changes nothing else."
            )
        remedy = {
            "ConstraintValidationFailed": "Drop that constraint, or give storygraph a database of its own.",
            "MemoryPoolOutOfMemoryError": "Give the server a heap of 1 GB or more, then try again.",
        }.get(code, "")
        return f"Neo4j at {self.address} refused: {_first_line(error.message).rstrip('. ')}. {remedy}".strip()

    def _unreachable(self, error: BaseException) -> str:
        while deeper := getattr(error, "exceptions", [None])[-1] or error.__cause__:
            error = deeper
        cause = getattr(error, "strerror", None) or _first_line(error) or type(error).__name__
        return (
            f"Cannot reach Neo4j at {self.address}: {cause.rstrip('.')}. "
            "Check that it is running, and the address: its Bolt port, +s for TLS, or +ssc if self-signed."
        )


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

        def work(transaction: neo4j.ManagedTransaction) -> list[neo4j.Record]:
            for name, parameters, *placeholders in statements:
                quiet = {key: _Unlogged(value) for key, value in parameters.items() if isinstance(value, list)}
                records = list(transaction.run(_text(name, *placeholders), parameters | quiet))
            extend, seats = _text("store/extend_lease"), [next(self._seats)]
            if not list(transaction.run(extend, seats=seats, owner=self._owner, term=LEASE_SECONDS * 1000)):
                raise StoreBusy(
                    f"This process stalled, and another has since written to {self.client.address}. Try again."
                )
            return records

        with self.client.explained(), self.client.session() as session:
            for _ in range(2):
                with suppress(exceptions.IncompleteCommit):  # its outcome is unknown, and running it twice is safe
                    return session.execute_write(work)
            return session.execute_write(work)

    def repeat(self, name: str, most: int, **parameters: Any) -> None:
        """Run a query that deals with `most` things at a time and returns their count, until none is left."""
        while self.write((name, parameters | {"most": most}))[0][0] == most:
            pass

    def _renew(self) -> None:
        while not self._over.wait(LEASE_SECONDS / 5):
            with suppress(StoreError):  # the next write reports it
                self._ask("store/extend_lease", LEASE_SECONDS)

    def _ask(self, name: str, seconds: float) -> bool:
        # A writer that is frozen in the middle of a commit keeps the node locked, hence the timeout.
        query = neo4j.Query(_text(name), timeout=PATIENCE)
        with self.client.explained(), self.client.session() as session:
            try:
                return bool(list(session.run(query, seats=SEATS, owner=self._owner, term=int(seconds * 1000))))
            except exceptions.Neo4jError as error:
                if ".Transaction." not in (error.code or ""):
                    raise
                return False


def batched(items: Iterable[Item], sizes: Iterable[int], limit: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to about `limit`, so that no transaction outgrows the server's heap."""
    batch, total = [], 0
    for item, size in zip(items, sizes):
        batch.append(item)
        total += size
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _text(name: str, placeholders: Mapping[str, str] | None = None) -> Any:
    """The prefix pins the dialect, since later servers default to another."""
    text = f"CYPHER 5\n{cypher.query(name)}"
    for placeholder, value in (placeholders or {}).items():
        text = text.replace("{{" + placeholder + "}}", value)
    return text


def _shown(address: str) -> str:
    """The address without anything that could be a password."""
    scheme, _, rest = address.partition("://")
    shown = f"{scheme}://{re.split('[?#]', rest.rpartition('@')[2])[0]}"
    if scheme.lower() not in SCHEMES:
        raise StoreError(f"{shown} is not a store. Use a file's path, or a bolt://, neo4j:// or neo4j+s:// address.")
    if "@" in rest:
        raise StoreError(f"Give the address as {shown}, and the credentials in NEO4J_USERNAME and NEO4J_PASSWORD.")
    if "/" in shown.partition("://")[2].rstrip("/"):  # the driver would ignore it, and use the default database
        raise StoreError(f"{shown} has a path. Leave it out, and name the database in NEO4J_DATABASE.")
    return shown


def _first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0]
