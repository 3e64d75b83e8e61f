"""From what a person types to the story or the event that they mean."""

import re
from collections.abc import Iterable
from logging import INFO, WARNING
from typing import NamedTuple

import numpy as np

from storygraph.errors import NotFound
from storygraph.model.days import DAY
from storygraph.store.layout import events, stories
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.candidates import Candidates, candidates
from storygraph.workspace.finding.matching import matches
from storygraph.workspace.loading.identity import stories_named
from storygraph.workspace.session import log

OTHERS = 4  # runners-up that are given
REPEAT = 0.3  # a big happening may be split into several developments, which should not crowd out the rest


class Named(NamedTuple):
    number: int
    others: list[int]  # the reports of the next likeliest developments
    is_doubtful: bool


class NoMatch(NotFound):
    """Words that match nothing that the store reports."""

    def __init__(self, message: str, nearest: list[str]) -> None:
        super().__init__(message)
        self.nearest = nearest  # ids of stories, best first


def locate(snapshot: Snapshot, name: str) -> int:
    """The number of the story that an id, a URL, an event's id or some words name."""
    return resolve(snapshot, name).number


def resolve(snapshot: Snapshot, name: str) -> Named:
    """An event stands for its first story, and words for a report. What words were taken for is logged."""
    if (number := named_exactly(snapshot, name)) is not None:
        return Named(number, [], False)
    return taken(snapshot, name, worded(snapshot, name))


def taken(snapshot: Snapshot, name: str, found: Candidates) -> Named:
    """The best of the candidates for some words, unless the store does not report such a thing."""
    if not found.is_reported:
        raise no_match(snapshot, name, found)
    numbers = offered(snapshot, found, 1 + OTHERS)
    best, *others = cited(snapshot, numbers)
    lines = [f"Took {best} for {name!r}."]
    if found.is_doubtful:
        lines += ["That match is doubtful. Add a date or other words, or give an id."]
    log.log(WARNING if found.is_doubtful else INFO, "\n".join([*lines, *(f"  also matching: {o}" for o in others)]))
    return Named(int(numbers[0]), numbers[1:].tolist(), found.is_doubtful)


def named_exactly(snapshot: Snapshot, name: str) -> int | None:
    """The story that an id, a URL or an event's id names. None if the name is to be read as words."""
    snapshot.require_stories()
    if story := stories_named([name], snapshot).get(name):
        return int(snapshot.numbers_of([story.id])[0])
    return int(snapshot[events.FIRST][known_event(snapshot, name)]) if event_number(name) else None


def worded(snapshot: Snapshot, words: str) -> Candidates:
    """A mistyped id or address must not turn into a search that finds some other story."""
    is_code = "://" in words or re.fullmatch(r"\S*\d\S*", words)
    if is_code and not (matches(snapshot, words, whole=True).in_title > 0.999).any():
        raise NoMatch(f"No story has the id or URL {words!r}. Look for it with `storygraph search`.", [])
    return candidates(snapshot, words)


def no_match(snapshot: Snapshot, words: str, found: Candidates) -> NoMatch:
    nearest = offered(snapshot, found, OTHERS)
    if not len(nearest):
        return NoMatch(f"No story has the id, URL or words {words!r}. Look for it with `storygraph search`.", [])
    lines = [f"No story seems to report {words!r}. If you mean one of the nearest, give its id:"]
    return NoMatch("\n  ".join([*lines, *cited(snapshot, nearest)]), snapshot.ids(nearest))


def offered(snapshot: Snapshot, found: Candidates, most: int) -> np.ndarray:
    """The best candidates, except that one from the same event and day as a better one has to be much likelier."""
    event, day = snapshot[events.EVENT][found.numbers], snapshot[stories.TIME][found.numbers] // DAY
    is_repeat = np.tril((event == event[:, None]) & (day == day[:, None]) & (event > 0), -1).any(axis=1)
    return found.numbers[np.argsort(-found.chances * np.where(is_repeat, REPEAT, 1), kind="stable")[:most]]


def cited(snapshot: Snapshot, numbers: np.ndarray) -> list[str]:
    """Each on one line."""
    return [
        " ".join(f"{story.id} ({f'{story.published.date()}, ' if story.published else ''}{story.headline})".split())
        for story in snapshot.stories(numbers)
    ]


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
