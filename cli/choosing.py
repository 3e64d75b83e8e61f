"""At a terminal, asking which happening some doubtful words mean."""

import sys
from typing import TYPE_CHECKING

import typer

from .common import asking, line, say, when

if TYPE_CHECKING:
    from storygraph.model.story import Story

CHOICES = 5


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()


def chosen(db: str | None, name: str) -> str:
    """The id of the story that the person picks, if the name is words of doubtful meaning. Otherwise the name.

    Call it before opening the store for the job itself, so that nothing is locked while the person thinks.
    """
    if not is_terminal():
        return name
    from storygraph.workspace.finding.naming import named_exactly, offered, worded

    with asking(db) as snapshot:
        if named_exactly(snapshot, name) is not None:
            return name
        found = worded(snapshot, name)
        if not found.is_reported or not found.is_doubtful or len(found.numbers) < 2:
            return name
        stories = snapshot.stories(offered(snapshot, found, CHOICES))
    return _asked(name, stories).id


def _asked(name: str, stories: list["Story"]) -> "Story":
    from storygraph.errors import NotFound

    say(f"Which do you mean by {name!r}?")
    for place, story in enumerate(stories, 1):
        say(f"  {place}  {when(story.published)}  {line(story.headline)}")
    while not 0 <= (place := typer.prompt("Its number, or 0 for none", default=1, err=True)) <= len(stories):
        say(f"Give a number from 0 to {len(stories)}.")
    if not place:
        raise NotFound("Nothing was chosen. Add a date or other words, or look with `storygraph search`.")
    return stories[place - 1]
