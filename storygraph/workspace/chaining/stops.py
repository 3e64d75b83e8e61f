"""From what a person names to the stories that a chain must visit or avoid."""

import numpy as np

from storygraph.errors import NotFound, NotReady, UsageError, require
from storygraph.store.layout.developments import DEVELOPMENT
from storygraph.store.layout.events import EVENT, FIRST, MEMBERS
from storygraph.store.layout.stories import COPY_OF, TIME
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.chaining.ends import chosen_together
from storygraph.workspace.finding.candidates import Candidates
from storygraph.workspace.finding.matching import matches
from storygraph.workspace.finding.naming import event_number, known_event, named_exactly, taken, worded
from storygraph.workspace.loading.identity import stories_named
from storygraph.workspace.session import log


def analysed_story(snapshot: Snapshot, name: str) -> int:
    return _taken(snapshot, name, _readings(snapshot, name))


def stops_of(snapshot: Snapshot, start: str, goal: str, via: list[str]) -> list[int]:
    """The stories that the chain must visit, in order."""
    one, other = _readings(snapshot, start), _readings(snapshot, goal)
    if one.is_reported and other.is_reported and len(one.numbers) + len(other.numbers) > 2:
        one, other = chosen_together(snapshot, one, other)
    first, last = _taken(snapshot, start, one), _taken(snapshot, goal, other)
    middle = [analysed_story(snapshot, name) for name in via]
    if first == last:
        raise UsageError(
            f"Both ends are the story {snapshot.ids([first])[0]}. Name two different stories, by id if need be."
        )
    asked = [first, *(story for story in dict.fromkeys(middle) if story not in (first, last)), last]
    if np.isnan(snapshot[TIME][asked]).all():
        return asked
    stops = snapshot.in_order(asked).tolist()
    if stops.index(first) > stops.index(last):
        log.info("Swapped the ends, because {} comes before {}.".format(*snapshot.ids([last, first])))
    if outside := snapshot.ids([story for story in (stops[0], stops[-1]) if story not in (first, last)]):
        raise UsageError(f"The story {outside[0]} was not published between the two ends. Leave out that --via.")
    return stops


def avoided(snapshot: Snapshot, name: str, stops: list[int]) -> list[int]:
    """A story's whole development, an event's stories, or every story with some words."""
    if stories_named([name], snapshot):
        story = analysed_story(snapshot, name)
        require({f"The chain cannot both visit and avoid {snapshot.ids([story])[0]}": story not in stops})
        return [story, int(snapshot[COPY_OF][story]), int(snapshot[DEVELOPMENT][story])]
    if event_number(name):
        return snapshot[MEMBERS].one(known_event(snapshot, name)).tolist()
    found = matches(snapshot, name, whole=True)
    if not len(numbers := found.numbers[found.complete]):
        raise NotFound(f"No story has the id, URL or words {name!r} to avoid. Look with `storygraph search`.")
    log.info(f"Avoiding every story with the words {name!r} ({len(numbers):,} in all).")
    return numbers.tolist()


def _readings(snapshot: Snapshot, name: str) -> Candidates:
    """An id or a URL has one. An event stands for its first story."""
    if (number := named_exactly(snapshot, name)) is None:
        return worded(snapshot, name)
    if not stories_named([name], snapshot):
        number = snapshot[FIRST][known_event(snapshot, name)]
    return Candidates(np.array([number]), np.ones(1), 1.0)


def _taken(snapshot: Snapshot, name: str, found: Candidates) -> int:
    number = taken(snapshot, name, found).number if named_exactly(snapshot, name) is None else int(found.numbers[0])
    snapshot.require_analysis()
    if not snapshot[EVENT][number]:
        raise NotReady(f"Story {snapshot.ids([number])[0]} is not analysed yet. Run `storygraph detect` first.")
    return number
