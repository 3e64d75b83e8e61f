"""`copy`: every page of a store into an empty one of either kind."""

import os
from copy import deepcopy
from dataclasses import dataclass, replace

from storygraph.errors import StoreError, UsageError
from storygraph.model.arrays import pieces
from storygraph.model.progress import Progress, silent
from storygraph.store import open_store
from storygraph.store.chains import saved_chains
from storygraph.store.layout import every_table
from storygraph.store.pages import PAGES_AT_ONCE, verified
from storygraph.store.protocol import Store
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session


@dataclass(frozen=True)
class Copied:
    target: str
    stories: int
    chains: int
    already_there: bool  # the target held exactly this before


def copy(snapshot: Snapshot, target: str | os.PathLike[str], *, progress: Progress = silent) -> Copied:
    """Copy stories, analysis and chains into an empty store of either kind.

    A Neo4j target takes TARGET_NEO4J_USERNAME, TARGET_NEO4J_PASSWORD and TARGET_NEO4J_DATABASE where they are set.
    """
    snapshot.require_stories()
    with Session(_open_target(target)) as other, other.writing() as draft:
        if is_empty := not draft.sizes:
            _transfer(snapshot, draft, progress)
        elif not _holds_the_same(snapshot, draft):  # if it does, this write finishes an interrupted copy's graph
            raise StoreError(
                f"{other.store.address} is not empty, and was left as it is. Copy into a new store, or add the "
                "stories to this one with `storygraph export` and `storygraph ingest`."
            )
    return Copied(other.store.address, snapshot.header.totals.stories, len(saved_chains(snapshot)), not is_empty)


def _open_target(address: str | os.PathLike[str]) -> Store:
    if not os.fspath(address):
        raise UsageError("Name the store to copy into: a file, or a Neo4j address.")
    if "://" not in os.fspath(address):
        return open_store(address)
    from storygraph.store.neo4j.store import Neo4jStore

    own = {name.removeprefix("TARGET_"): value for name, value in os.environ.items() if name.startswith("TARGET_")}
    return Neo4jStore(os.fspath(address), {**os.environ, **own})


def _page_keys(snapshot: Snapshot) -> list[str]:
    return sorted(key for table in every_table() for key in snapshot[table].page_keys())


def _transfer(source: Snapshot, target: Snapshot, progress: Progress) -> None:
    keys = _page_keys(source)
    for done, some in enumerate(pieces(keys, PAGES_AT_ONCE)):
        progress("Copying", done * PAGES_AT_ONCE, len(keys))
        pages = source.store.get(some)
        for key in some:
            verified(key, pages.get(key), source.store)
        target.store.put(pages)
    target.is_replaced = True
    target.header = replace(source.header, lean=target.header.lean)
    directory = source.notes, source.sizes, source.extents, source.segments
    target.notes, target.sizes, target.extents, target.segments = deepcopy(directory)


def _holds_the_same(source: Snapshot, target: Snapshot) -> bool:
    keys = _page_keys(source)
    return (replace(source.header, lean=target.header.lean), keys) == (target.header, _page_keys(target)) and all(
        source.store.get(some) == target.store.get(some) for some in pieces(keys, PAGES_AT_ONCE)
    )
