"""`connect` and `score`."""

from collections.abc import Sequence
from dataclasses import replace

from storygraph.errors import require
from storygraph.model.chain import LONGEST_CHAIN, Chain, Influence, Method, Scoring, Steering
from storygraph.store.chains import find_chain
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.chaining.explaining import explain
from storygraph.workspace.chaining.keeping import save_if_free
from storygraph.workspace.chaining.legs import Legs
from storygraph.workspace.chaining.planning import find_chains
from storygraph.workspace.chaining.stops import analysed_story, avoided, stops_of
from storygraph.workspace.finding.naming import listed
from storygraph.workspace.session import Session, log


def connect(
    session: Session,
    start: str,
    goal: str,
    *,
    length: int | None = None,
    via: Sequence[str] = (),
    avoid: Sequence[str] = (),
    alternatives: int = 0,
    method: Method = "storyline",
    max_distance: float | None = None,
    clique: int | None = None,
    save: bool = True,
    name: str | None = None,
) -> Chain:
    """The chain of developments that leads from one story to the other, or a NoChain error that says why there is none.

    A story may be given as itself, its event, its id, its URL or words. `length` counts the ends. `avoid` takes out a
    story's development, a whole event, or every story with the given words.
    """
    steering = Steering(method, length, alternatives, max_distance, clique)
    via, avoid, most = listed(via), listed(avoid), length or LONGEST_CHAIN
    require({f"A chain of {most} stories has room for {most - 2} of --via": len(via) + 2 <= most})
    with session.reading() as snapshot:
        legs, stops = Legs(snapshot), stops_of(snapshot, start, goal, via)
        unwanted = {story for each in avoid for story in avoided(snapshot, each, stops)}
        pins = snapshot.ids(stops[1:-1])
        best, *others = (
            replace(explain(legs, stories, method, Scoring(), stops), via=pins, avoid=avoid)
            for stories in find_chains(legs, stops, unwanted, steering)
        )
    if length and len(best.stories) < length:
        log.warning(f"The storyline has only enough for {len(best.stories)} stories, not {length}.")
    if len(others) < alternatives:
        log.warning(f"Found {len(others)} of {alternatives} alternatives: any other would mostly repeat these.")
    best = replace(best, name=name)
    if save:
        save_if_free(session, [*reversed(others), best], snapshot)
    return replace(best, alternatives=others)


def score(
    snapshot: Snapshot,
    names: Sequence[str] | Chain,
    *,
    influence: Influence = "direct",
    k_total: float | None = None,
    k_trans: float = Scoring.k_trans,
    theta: float = Scoring.theta,
) -> Chain:
    """Any stories as a chain, in the order given, explained and judged as `connect` would. Nothing is saved."""
    scoring = Scoring(influence, k_total, k_trans, theta)
    named = [step.id for step in names.stories] if isinstance(names, Chain) else listed(names)
    if len(named) == 1 and (saved := find_chain(snapshot, named[0])):
        named = [step["id"] for step in saved["stories"]]
    require({f"Name a saved chain, or from 2 to {LONGEST_CHAIN} stories": 2 <= len(named) <= LONGEST_CHAIN})
    stories = [analysed_story(snapshot, each) for each in named]
    return explain(Legs(snapshot), stories, "given", scoring, [stories[0], stories[-1]])
