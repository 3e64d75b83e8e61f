"""Where a graph is kept: one protocol, on SQLite or Neo4j."""

import os
from pathlib import Path

from storygraph.store.protocol import Store

DEFAULT_STORE = "storygraph.db"


def open_store(address: str | os.PathLike[str] | None = None) -> Store:
    """A path is the embedded store and a URL is Neo4j. The default is $STORYGRAPH_DB, else storygraph.db."""
    address = os.fspath(address or os.environ.get("STORYGRAPH_DB") or DEFAULT_STORE)
    if "://" in address:
        from storygraph.store.neo4j.store import Neo4jStore

        return Neo4jStore(address)
    from storygraph.store.sqlite import SqliteStore

    return SqliteStore(Path(address).expanduser())
