"""`timeline`, `before` and `after`."""

import sys
from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from storygraph.model.timeline import Entry, Timeline
from storygraph.timelines.markdown import timeline_markdown
from storygraph.workspace.telling import timelines

from .choosing import chosen
from .common import Db, Json, Since, Until, asking, console, counted, line, print_json, require_one_format, say, table

Length = Annotated[int | None, Option(metavar="N", help="At most this many entries. Default: what fits the story.")]
Markdown = Annotated[bool, Option("--markdown", help="Print Markdown with numbered sources.")]
Happening = Annotated[
    list[str], Argument(help="A story's id or URL, an event such as E12, or words for what happened.")
]


def timeline(
    subject: Annotated[list[str] | None, Argument(help="A storyline such as S12, a name, or any words.")] = None,
    length: Length = None,
    since: Since = None,
    until: Until = None,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Tell the turning points of a storyline, a name, any words or the whole store.

    Examples:

    storygraph timeline S1

    storygraph timeline harbour wall --length 6 --markdown > timeline.md
    """
    require_one_format(as_json, markdown)
    with asking(db) as snapshot:
        found = timelines.timeline(snapshot, " ".join(subject or []), length=length, since=since, until=until)
    _print(found, as_json, markdown)


def before(
    happening: Happening,
    length: Length = None,
    since: Since = None,
    until: Until = None,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Tell what led to something, also from other storylines.

    Examples:

    storygraph before mayor resigns

    storygraph before E41 --length 5 --markdown
    """
    _one_side(timelines.before, " ".join(happening), length, since, until, markdown, as_json, db)


def after(
    happening: Happening,
    length: Length = None,
    since: Since = None,
    until: Until = None,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Tell what came of something, also in other storylines.

    Examples:

    storygraph after harbour wall collapses

    storygraph after E3 --until 2024-06-30 --json
    """
    _one_side(timelines.after, " ".join(happening), length, since, until, markdown, as_json, db)


def print_entries(title: str, rows: list[tuple[str, Entry, str]], overview: str = "") -> None:
    """Each row is what stands in the margin, an entry, and a remark on it."""
    from rich.text import Text

    listing = table("", "entry", wide=["entry"])
    listing.show_header = False
    for margin, entry, remark in rows:
        looks_back = f"recalled on {entry.published[:10]}" if entry.recalled else None
        about = " · ".join(filter(None, [remark, looks_back, entry.source, entry.story, entry.event]))
        told = [Text(line(entry.headline), "bold")] * (not entry.recalled)
        told += [Text(f"“{line(entry.sentence)}”")] * bool(entry.sentence)
        listing.add_row(margin, Text("\n").join([*told, Text(line(about) + "\n", "dim")]))
    console().print(Text(line(title) + "\n", "bold"))
    if overview:
        console().print(Text(line(overview) + "\n"))
    console().print(listing)


def _one_side(
    ask: Callable[..., Timeline],
    happening: str,
    length: Length,
    since: Since,
    until: Until,
    markdown: bool,
    as_json: bool,
    db: Db,
) -> None:
    require_one_format(as_json, markdown)
    happening = happening if as_json else chosen(db, happening)
    with asking(db) as snapshot:
        found = ask(snapshot, happening, length=length, since=since, until=until)
    _print(found, as_json, markdown)


def _print(found: Timeline, as_json: bool, markdown: bool) -> None:
    if as_json:
        print_json(found.as_json())
    elif markdown:
        sys.stdout.write(timeline_markdown(found))
    elif found.with_anchor:
        rows = [
            (f"{entry.date}{' ◀' * (entry is found.anchor)}", entry, entry.storyline or "")
            for entry in found.with_anchor
        ]
        print_entries(f"{found.title} (from {counted(found.stories, 'story', 'stories')})", rows)
    if found.note:
        say(found.note)
