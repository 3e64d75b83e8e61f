"""A chain with its controls, and saving, naming and deleting chains."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue

from storygraph.errors import GraphUnfinished, StoreError, UsageError, require
from storygraph.model.chain import LONGEST_CHAIN, MOST_ALTERNATIVES, Chain, NoChain
from storygraph.store.chains import find_chain
from storygraph.store.snapshot import Snapshot
from storygraph.web import reports
from storygraph.web.content import chains
from storygraph.web.content.picking import OFFERED, matching
from storygraph.web.controls import Controls
from storygraph.web.listing import Scope
from storygraph.web.pages.asking import download, graph, number, page, reading, text
from storygraph.web.wording import href, plain
from storygraph.workspace.finding.naming import locate

pages = Blueprint("chains", __name__)
PATIENCE = 2  # seconds. Every page waits while a write does, so a store that stays busy is refused early


@pages.get("/chain")
@reading
def chain(snapshot: Snapshot) -> ResponseReturnValue:
    controls = _controls()
    if not (controls.start and controls.goal):
        return redirect(controls.changing_ends())
    strays = [] if controls.steps else chains.stray_pins(snapshot, controls)
    controls = replace(controls, via=tuple(story for story in controls.via if story not in strays))
    try:
        found = chains.chain(graph(), controls)
    except (NoChain, UsageError) as refusal:
        return _no_chain(snapshot, controls, refusal)
    is_swapped = found.stories[-1].id == controls.start != controls.goal
    return _chain_page(snapshot, found, controls.showing(found), is_swapped, len(strays))


@pages.get("/chain/report")
@reading
def chain_report(snapshot: Snapshot) -> Response:
    return download(reports.on(snapshot, chains.chain(graph(), _controls())))


@pages.post("/chain")
def save() -> ResponseReturnValue:
    controls = _controls()
    found = replace(chains.chain(graph(), controls), via=list(controls.via), avoid=list(controls.avoid))
    return _save(found)


@pages.get("/chains/<name>")
@reading
def saved(snapshot: Snapshot, name: str) -> str:
    found = graph().chain(name)
    return _chain_page(snapshot, found, Controls.holding(found), is_stored=True)


@pages.post("/chains/<name>")
def rename(name: str) -> ResponseReturnValue:
    return _save(graph().chain(name))


@pages.post("/chains/<name>/delete")
def delete(name: str) -> ResponseReturnValue:
    with _writing("deleted"):
        graph().delete_chain(name, wait=PATIENCE)
    return redirect(href("/connect", deleted=1) + "#saved", 303)


def _save(found: Chain) -> ResponseReturnValue:
    name = " ".join(request.form.get("name", "").split())
    with _writing("saved"):
        graph().save_chain(found, name, wait=PATIENCE)
    return redirect(f"/chains/{found.id}#keep", 303)


@contextmanager
def _writing(done: str) -> Iterator[None]:
    try:
        yield
    except GraphUnfinished:  # which comes after the commit
        raise
    except StoreError as error:
        raise StoreError(f"The chain was not {done}. {error}") from error


def _chain_page(
    snapshot: Snapshot,
    found: Chain,
    controls: Controls,
    is_swapped: bool = False,
    strays: int = 0,
    is_stored: bool = False,
) -> str:
    """`is_stored` if `found` is the saved chain itself, and not the same steps explained afresh."""
    words = text("add")
    offer = matching(snapshot, Scope(words), 2 * OFFERED) if words else None
    addable = [story.id for story in offer.stories] if offer else [step.id for step in found.left_out]
    return page(
        "chain",
        chain=replace(found, name=(find_chain(snapshot, found.id) or {}).get("name")),
        controls=controls,
        named=snapshot.stories_by_id(controls.avoid),
        is_stored=is_stored,
        is_swapped=is_swapped,
        strays=strays,
        words=words,
        offer=offer,
        places={story: chains.place_of(snapshot, controls, story) for story in addable},
        is_full=len(found.stories) >= LONGEST_CHAIN,
    )


def _no_chain(snapshot: Snapshot, controls: Controls, refusal: NoChain | UsageError) -> str:
    ends = snapshot.stories([locate(snapshot, name) for name in (controls.start, controls.goal)])
    sides = (refusal.forward, refusal.backward) if isinstance(refusal, NoChain) else ((), ())
    reason = plain(refusal.reason if isinstance(refusal, NoChain) else str(refusal))
    controls = replace(controls, start=ends[0].id, goal=ends[1].id, steps=())
    named = snapshot.stories_by_id([*controls.via, *controls.avoid])
    return page("no_chain", reason=reason, sides=sides, ends=ends, controls=controls, named=named)


def _controls() -> Controls:
    via, avoid, steps = (tuple(dict.fromkeys(request.args.getlist(name))) for name in ("via", "avoid", "step"))
    start, goal = (steps[0], steps[-1]) if steps else (request.args.get(end, "") for end in ("from", "to"))
    alternatives = number("alternatives") or 0
    require({f"There can be at most {MOST_ALTERNATIVES} alternatives": alternatives <= MOST_ALTERNATIVES})
    return Controls(start, goal, via, avoid, number("length"), alternatives, steps)
