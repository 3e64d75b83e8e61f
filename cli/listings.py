"""Events, stories and lists of facts in a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .common import console, counted, line, print_json, say, table, when

if TYPE_CHECKING:
    from storygraph.model.views import Event, StoryView


def print_events(found: list["Event"]) -> None:
    from rich.text import Text

    columns = "Event", "Stories", "Began", "Days", "Headline", "Broken by"
    listing = table(*columns, wide=["Headline", "Broken by"], right=["Stories", "Days"])
    listing.columns[-1].max_width = 20
    for event in found:
        days = str((event.end.date() - event.start.date()).days + 1) if event.start and event.end else ""
        about = Text.assemble(line(event.headline), ("\n" + line(", ".join(event.words[:6])), "dim"))
        listing.add_row(event.id, f"{event.size:,}", when(event.start), days, about, _credit(event))
    console().print(listing)
    if any(event.broke_tied for event in found):
        say("* The dates do not say which of these reports came first.")


def print_stories(found: Iterable["StoryView"], as_json: bool) -> None:
    if as_json:
        for story in found:
            print_json(story.as_json())
        return
    listing = table("Story", "Published", "Event", "Kind", "Novelty", "Title", wide=["Title"], right=["Novelty"])
    for story in found:
        mark = " broke" if story.broke else " first" if story.first else " copy" if story.copy_of else ""
        novelty = "" if story.novelty is None else f"{story.novelty:.2f}"
        published, event = when(story.published, story.day_only), (story.event or "") + mark
        listing.add_row(line(story.id), published, event, story.kind or "", novelty, line(story.headline))
    if listing.rows:
        listing.columns[0].no_wrap, listing.columns[0].max_width = False, 30
        console().print(listing)


def print_facts(facts: dict[str, str | None]) -> None:
    from rich.table import Column, Table

    grid = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 2))
    for name, value in facts.items():
        if value:
            grid.add_row(line(name), line(value))
    console().print(grid)
    console().print()


def _credit(event: "Event") -> str:
    if not event.broke:
        return "no report"
    outlet = line(event.broke_outlet or event.broke)
    return f"{outlet}\nor {counted(event.broke_tied, 'other')}*" if event.broke_tied else outlet
