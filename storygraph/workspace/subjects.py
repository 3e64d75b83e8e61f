"""The stories that a timeline is drawn from: those of a storyline, a name, any words, or one side of a happening."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.storyline import storyline_id
from storygraph.store import storylines
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.storylines import EVENTS, NAME, STORYLINE
from storygraph.store.names import name_stories
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers
from storygraph.workspace.names import find_name
from storygraph.workspace.searching import matches
from storygraph.workspace.storylines import known_storyline, storyline_number

ENOUGH_OF_THE_WORDS = 0.75  # some story must hold this much of a question
BEST_MATCHES = 5  # they show what a sure match scores
GOOD_MATCH = 0.5
FULL_STRENGTH = 0.6  # an edge passes on its strength's share of this
FAINT, MOST_STEPS = 0.2, 6  # where a walk along the edges ends


@dataclass
class Subject:
    title: str
    numbers: np.ndarray  # of its stories, each once
    match: np.ndarray | None  # for each, as `belonging` takes it; None if all belong, as in the whole store


def named(snapshot: Snapshot, words: str) -> Subject:
    """What a person types after `timeline`."""
    if not (words := words.strip()):
        return Subject("The whole archive", snapshot.all_stories(), None)
    if storyline_number(words):
        number = known_storyline(snapshot, words)
        members = storylines.members(snapshot, number)
        return Subject(f"{storyline_id(number)} {snapshot[NAME].get([number])[0]}", members, np.ones(len(members)))
    found = matches(snapshot, words)
    if found.coverage.max(initial=0) < ENOUGH_OF_THE_WORDS:
        nearest = "".join(f"\n  {story.id}  {story.headline}" for story in snapshot.stories(found.numbers[:3]))
        raise NotFound(f"No story is about {words!r}." + (f" The nearest are:{nearest}" if nearest else ""))
    parts = [(found.numbers, np.minimum(found.scores / found.scores[:BEST_MATCHES].mean(), 1))]
    if (name := find_name(snapshot, words)) is not None:  # under any of its spellings
        mentioning, about = name_stories(snapshot, name)
        parts.append((mentioning, GOOD_MATCH + 0.3 * about))
    numbers, match = _best_of(parts)
    events = np.unique(snapshot[EVENT][numbers[match > GOOD_MATCH]])
    return Subject(words, *_best_of([*parts, _members(snapshot, events, np.zeros(len(events)))]))


def around(snapshot: Snapshot, story: int, title: str, forward: bool) -> Subject:
    """A story's event and storyline, and the events that LEADS_TO reaches from them, forward or back."""
    event = int(snapshot[EVENT][story])
    reached = dict.fromkeys([event, *snapshot[EVENTS].one(snapshot[STORYLINE][event]).tolist()], 1.0)
    follow: Callable[[Snapshot, Numbers], storylines.Edges] = (
        storylines.edges_out_of if forward else storylines.edges_into
    )
    frontier = list(reached)
    for _ in range(MOST_STEPS):
        edges, before = follow(snapshot, frontier), dict(reached)
        near, far = (edges.source, edges.target) if forward else (edges.target, edges.source)
        for start, end, strength in zip(near.tolist(), far.tolist(), edges.strength.tolist()):
            if (reach := before[start] * min(strength / FULL_STRENGTH, 0.9)) > reached.get(end, FAINT):
                reached[end] = reach
        frontier = [each for each, reach in reached.items() if reach > before.get(each, 0)]
    return Subject(title, *_members(snapshot, np.array(list(reached)), np.array(list(reached.values()))))


def storylines_of(snapshot: Snapshot, events: Numbers) -> list[tuple[str | None, str | None]]:
    """The id and the name of each event's storyline, if it has one."""
    numbers = snapshot[STORYLINE][events]
    names = snapshot[NAME].get(numbers)
    return [(storyline_id(n), name) if n else (None, None) for n, name in zip(numbers.tolist(), names)]


def _members(snapshot: Snapshot, events: np.ndarray, match: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sizes, members = snapshot[MEMBERS].get(events)
    return members, np.repeat(match, sizes)


def _best_of(parts: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    """Each story of these lists once, with its best match."""
    numbers, which = np.unique(np.concatenate([numbers for numbers, _ in parts]), return_inverse=True)
    best = np.zeros(len(numbers))
    np.maximum.at(best, which, np.concatenate([match for _, match in parts]))
    return numbers, best
