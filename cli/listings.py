"""Events and stories in a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from storygraph.model.printable import printable

from .common import console, counted, line, print_json, table, when

if TYPE_CHECKING:
    from storygraph.model.describe import Event
    from storygraph.model.views import Explanation, StoryView


def print_events(found: Iterable["Event"]) -> None:
    from rich.text import Text

    listing = table("Event", "Stories", "Began", "Days", "Headline", wide=["Headline"], right=["Stories", "Days"])
    for event in found:
        days = str((event.end.date() - event.start.date()).days + 1) if event.start and event.end else ""
        about = Text.assemble(line(event.headline), ("\n" + line(", ".join(event.words[:6])), "dim"))
        listing.add_row(event.id, f"{event.size:,}", when(event.start), days, about)
    console().print(listing)


def print_stories(found: Iterable["StoryView"], as_json: bool) -> None:
    if as_json:
        for story in found:
            print_json(story.as_json())
        return
    listing = table("Story", "Published", "Event", "Novelty", "Title", wide=["Title"], right=["Novelty"])
    for story in found:
        mark = " first" if story.first else " copy" if story.copy_of else ""
        novelty = "" if story.novelty is None else f"{story.novelty:.2f}"
        cells = line(story.id), when(story.published, story.day_only), (story.event or "") + mark, novelty
        listing.add_row(*cells, line(story.headline))
    if listing.rows:
        listing.columns[0].no_wrap, listing.columns[0].max_width = False, 30
        console().print(listing)


def print_event(event: "Event", members: list["StoryView"]) -> None:
    console().print(f"{event.id}  {line(event.headline)}", style="bold")
    _print_facts(
        {
            "Key words": ", ".join(event.words),
            "Size": counted(event.size, "story", "stories"),
            "Span": " to ".join(dict.fromkeys([when(event.start), when(event.end)])),
            "Outlets": ", ".join(f"{outlet} ({count})" for outlet, count in event.outlets.items()),
            "First story": event.first_story + _tie(event),
        }
    )
    print_stories(members, as_json=False)


def print_story(why: "Explanation", event: "Event | None") -> None:
    story, nearest = why.story, why.nearest
    console().print(line(story.headline), style="bold")
    facts = {
        "Story": story.id,
        "Published": when(story.published, story.day_only),
        "Outlet": story.source,
        "URL": story.url,
    }
    facts |= {"Copy of": story.copy_of, "Copies": ", ".join(why.copies)}
    if event:
        role = f"the first story{_tie(event)}" if story.first else f"its first story is {event.first_story}"
        earlier = f"{nearest.id} ({when(nearest.published)}, {nearest.event}) {nearest.headline}" if nearest else None
        facts |= {
            "Event": f"{event.id}, {counted(event.size, 'story', 'stories')} ({event.label}); {role}",
            "Novelty": f"{story.novelty:.2f}",
            "Nearest earlier": earlier,
            "New words": ", ".join(why.new_words),
            "Old words": ", ".join(why.old_words),
            "Topics": "; ".join(f"{t.id} {t.amount:.0%} ({', '.join(t.words[:3])})" for t in why.topics[:3]),
            "Concepts": "; ".join(f"{', '.join(c.words)} ({c.amount} stories)" for c in why.concepts[:3]),
        }
    else:
        facts["Event"] = "not analysed yet; run `storygraph detect`"
    _print_facts(facts | {f"[{name}]": str(value)[:300] for name, value in story.meta.items()})
    console().print(printable(story.text))


def _print_facts(facts: dict[str, str | None]) -> None:
    from rich.table import Column, Table

    grid = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 2))
    for name, value in facts.items():
        if value:
            grid.add_row(line(name), line(value))
    console().print(grid)
    console().print()


def _tie(event: "Event") -> str:
    if not event.tied:
        return ""
    cause = "their dates do not say which came first" if event.start else "they are undated"
    return f" (tied with {counted(event.tied, 'other')}: {cause}, so the id decides)"
