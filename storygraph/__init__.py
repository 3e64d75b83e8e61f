"""Find what is new in a pile of news stories, and how one story led to another.

import storygraph

with storygraph.open("news.db") as graph:
    graph.ingest("export.csv")
    graph.detect()
    chain = graph.connect("storm breaches sea wall", "election result")
"""

import os
from typing import TYPE_CHECKING

from storygraph.errors import InputError, NotFound, NotReady, StoreBusy, StoreError, StorygraphError, UsageError
from storygraph.model.chain import NoChain

if TYPE_CHECKING:
    from storygraph.workspace.facade import Workspace

__all__ = [
    "InputError",
    "NoChain",
    "NotFound",
    "NotReady",
    "StoreBusy",
    "StoreError",
    "StorygraphError",
    "UsageError",
    "open",
]


def open(db: str | os.PathLike[str] | None = None) -> "Workspace":
    """A store, by file or Neo4j address. The default is $STORYGRAPH_DB, else storygraph.db."""
    from storygraph.workspace.facade import Workspace
    from storygraph.workspace.session import Session

    return Workspace(Session(db))
