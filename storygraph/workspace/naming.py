"""From what a person types to the story or the event that they mean."""

import re
from collections.abc import Iterable

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.story import Story
from storygraph.store.layout import events
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.identity import stories_named
from storygraph.workspace.searching import matches
from storygraph.workspace.session import log

RUNNERS_UP = 3
PROMINENCE = 0.04  # a story in an event of twelve beats a lone story that matches a tenth better


def locate(snapshot: Snapshot, name: str) -> int:
    """The number of the story named by an id, a URL, an event's id (its first story) or words to search for."""
    snapshot.require_stories()
    if story := stories_named([name], snapshot).get(name):
        return int(snapshot.numbers_of([story.id])[0])
    if event_number(name):
        return int(snapshot[events.FIRST][known_event(snapshot, name)])
    found = matches(snapshot, name)
    # A mistyped id or address must not turn into a search that finds some other story.
    is_code = "://" in name or bool(re.fullmatch(r"\S*\d\S*", name))
    good = found.in_title > 0.999 if is_code else found.coverage > 0.5
    numbers, scores = found.numbers[good], found.scores[good]
    if not len(numbers):
        raise NotFound(f"No story has the id, URL or words {name!r}. Look for it with `storygraph search`.")
    sizes = np.maximum(snapshot[events.SIZE][snapshot[events.EVENT][numbers]], 1)
    numbers = numbers[np.argsort(-scores * (1 + PROMINENCE * np.log(sizes)), kind="stable")]
    taken, *others = map(_cited, snapshot.stories(numbers[: 1 + RUNNERS_UP]))
    log.info("\n".join([f"Took {taken} for {name!r}.", *(f"  also matching: {other}" for other in others)]))
    return int(numbers[0])


def known_event(snapshot: Snapshot, name: str) -> int:
    """The number of the event with an id such as "E12"."""
    if not (number := event_number(name)):
        raise NotFound(f"{name!r} is not an event's id, such as E12. List them with `storygraph events`.")
    snapshot.require_analysis()
    if not snapshot[events.SIZE][number]:
        raise NotFound(f"There is no event E{number}. List them with `storygraph events`.")
    return number


def event_number(name: str) -> int | None:
    """12 for "E12"."""
    return int(name[1:]) if re.fullmatch(r"[Ee][1-9][0-9]{0,8}", name) else None


def listed(names: Iterable[str] | None) -> list[str]:
    """One name is taken as a list of one, not as its letters."""
    return [names] if isinstance(names, str) else list(() if names is None else names)


def _cited(story: Story) -> str:
    day = f"{story.published.date()}, " if story.published else ""
    return f"{story.id} ({day}{story.headline})"
