"""Saved chains."""

from dataclasses import replace

from storygraph.errors import NotFound, StoreError
from storygraph.model.chain import Chain
from storygraph.store.chains import delete_chains, find_chain, forget_stories, put_chain, saved_chain, saved_chains
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.session import Session, log


def chains(snapshot: Snapshot) -> list[Chain]:
    """The saved chains, oldest first, each as it was when it was found."""
    return [Chain.from_json(saved) for saved in saved_chains(snapshot)]


def chain(snapshot: Snapshot, chain_id: str) -> Chain:
    """A saved chain."""
    return Chain.from_json(saved_chain(snapshot, chain_id))


def save_chain(session: Session, chain: Chain, name: str | None = None, *, wait: float = 30) -> Chain:
    """Save exactly this chain, without its alternatives, waiting up to `wait` seconds for another writer.

    Saving it again with a name renames it, and "" unnames it.
    """
    with session.writing(wait) as snapshot:
        return _put(snapshot, chain if name is None else replace(chain, name=name))


def delete_chain(session: Session, chain_id: str, *, wait: float = 30) -> Chain:
    """Delete a saved chain, and return it. Its stories stay."""
    with session.reading() as snapshot:
        found = chain(snapshot, chain_id)
    with session.writing(wait) as snapshot:
        delete_chains(snapshot, [found.id])
    return found


def save_if_free(session: Session, found: list[Chain], found_in: Snapshot) -> None:
    """Save the results of a search, which are worth having even if the store is busy or read-only."""
    try:
        with session.writing(wait=2) as snapshot:
            if snapshot is not found_in:
                raise StoreError("The store changed during the search.")
            for each in found:
                _put(snapshot, each)
    except StoreError as error:
        log.warning(f"The chain was not saved. {error}")


def _put(snapshot: Snapshot, chain: Chain) -> Chain:
    ids = [step.id for step in (*chain.stories, *chain.left_out, *chain.bridges)]
    gone = {story_id for story_id, number in zip(ids, snapshot.numbers_of(ids)) if number < 0}
    if missing := [step.id for step in chain.stories if step.id in gone]:
        raise NotFound(f"The chain was not saved, because its story {missing[0]} is not in the store.")
    name = (find_chain(snapshot, chain.id) or {}).get("name") if chain.name is None else chain.name.strip()
    put_chain(snapshot, replace(chain, name=name or None, alternatives=[]).as_json())
    if gone:
        forget_stories(snapshot, gone)
    return Chain.from_json(saved_chain(snapshot, chain.id))
