"""The connection to Neo4j: running named queries, and errors in plain words."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

import storygraph.cypher as cypher
from storygraph.errors import StoreError, StoreReadOnly

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
OLDEST_SERVER = (5, 26)
PATIENCE = 5  # seconds to reach the server at first, so that a wrong address is soon reported
RETRY_SECONDS = 30  # after a passing fault, which gives a cluster time to elect a leader

READ_ONLY = (
    "Neo.ClientError.Security.Forbidden",
    "Neo.ClientError.General.ForbiddenOnReadOnlyDatabase",
    "Neo.ClientError.General.WriteOnReadOnlyAccessDatabase",
)

# The driver logs each retry, which Python would print beside our one line about the cause.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Client:
    def __init__(self, address: str, environment: Mapping[str, str]) -> None:
        self.address = _checked(address)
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

    def run(self, name: str, placeholders: Mapping[str, str] | None = None, /, **parameters: Any) -> list[neo4j.Record]:
        """Reads go to a cluster's leader too, because another member may not have the latest commit yet.

        A query on its own takes one round trip, where a transaction takes two. But only a transaction is retried.
        """
        text = query_text(name, placeholders)
        with self.explained():
            try:
                with self.session() as session:
                    return list(session.run(text, parameters))
            except (exceptions.Neo4jError, exceptions.DriverError) as error:
                if not error.is_retryable():
                    raise
            return self._driver.execute_query(text, parameters, database_=self.database).records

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


def query_text(name: str, placeholders: Mapping[str, str] | None = None) -> Any:
    """The prefix pins the dialect, since later servers default to another."""
    text = f"CYPHER 5\n{cypher.query(name)}"
    for placeholder, value in (placeholders or {}).items():
        text = text.replace("{{" + placeholder + "}}", value)
    return text


def _checked(address: str) -> str:
    """The server that an address names. One that may hold a password is refused, and is not repeated."""
    scheme, _, rest = address.partition("://")
    if scheme.lower() not in SCHEMES:
        raise StoreError(f"{scheme}:// is not a store. Give a path, or a bolt://, neo4j:// or neo4j+s:// address.")
    if "@" in rest:
        raise StoreError("Leave the @ part out, and give the credentials in NEO4J_USERNAME and NEO4J_PASSWORD.")
    host = re.split("[?#]", rest)[0]
    if "/" in host.rstrip("/"):  # the driver would ignore it, and use the default database
        raise StoreError(f"{scheme}://{host} has a path. Leave it out, and name the database in NEO4J_DATABASE.")
    return f"{scheme}://{host}"


def _first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0]
