"""Saved chains, each as the JSON object that `connect --json` prints."""

from collections.abc import Collection, Iterable
from typing import Any

from storygraph.errors import NotFound
from storygraph.store.layout.stories import CHAIN, CHAIN_ID
from storygraph.store.snapshot import Snapshot

SavedChain = dict[str, Any]


def saved_chains(snapshot: Snapshot) -> list[SavedChain]:
    """Oldest first."""
    return list(filter(None, snapshot[CHAIN].get(range(snapshot.size("chain")))))


def find_chain(snapshot: Snapshot, name: str) -> SavedChain | None:
    """By its id, in any case."""
    return next(filter(None, snapshot[CHAIN].get(_numbers(snapshot, [name]))), None)


def saved_chain(snapshot: Snapshot, name: str) -> SavedChain:
    if not (chain := find_chain(snapshot, name)):
        raise NotFound(f"There is no saved chain {name!r}. List them with `storygraph chains`.")
    return chain


def put_chain(snapshot: Snapshot, chain: SavedChain) -> None:
    """Save a chain as the newest, in place of any with the same id."""
    delete_chains(snapshot, [chain["id"]])
    (number,) = snapshot.claim("chain", 1).tolist()
    snapshot[CHAIN].put({number: chain})
    snapshot[CHAIN_ID].put([number], [chain["id"]])


def delete_chains(snapshot: Snapshot, ids: Iterable[str]) -> None:
    snapshot[CHAIN].erase(_numbers(snapshot, ids))


def forget_stories(snapshot: Snapshot, ids: Collection[str]) -> None:
    """Delete the chains that have these stories as steps, and strike them from the lists that other chains keep."""
    numbers = range(snapshot.size("chain"))
    for number, chain in zip(numbers, snapshot[CHAIN].get(numbers)):
        if chain:
            kept = {
                name: [step for step in chain.get(name, ()) if step["id"] not in ids]
                for name in ("left_out", "bridges")
            }
            is_broken = any(step["id"] in ids for step in chain["stories"])
            snapshot[CHAIN].put({number: None if is_broken else chain | kept})


def _numbers(snapshot: Snapshot, ids: Iterable[str]) -> list[int]:
    wanted = {name.lower() for name in ids}
    held = snapshot[CHAIN_ID].get(range(snapshot.size("chain")))
    return [number for number, name in enumerate(held) if name.lower() in wanted]
