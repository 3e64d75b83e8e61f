"""`storylines`, and a storyline or an event's outlets in a terminal."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from .common import (
    Db,
    Json,
    Limit,
    Since,
    Until,
    asking,
    console,
    counted,
    line,
    most,
    print_json,
    say,
    say_rest,
    table,
    when,
)
from .listings import print_facts

if TYPE_CHECKING:
    from storygraph.model.storyline import FirstReport, Neighbour, Step, Storyline, StorylineDetail

BARS, MOST_BARS = "▁▂▃▄▅▆▇█", 60
MOST_STEPS, MOST_NEIGHBOURS, MOST_OUTLETS = 25, 5, 12


def storylines(
    words: Annotated[list[str] | None, Argument(help="Only storylines about these words.")] = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List the storylines, the most important first. Each is one affair that runs through several events.

    Examples:

    storygraph storylines

    storygraph storylines port --since 2024-03-01
    """
    from storygraph.store import storylines as stored
    from storygraph.workspace.telling.storylines import storyline_numbers, why_none

    with asking(db) as snapshot:
        numbers = storyline_numbers(snapshot, " ".join(words or []), since, until)
        found = stored.storylines(snapshot, numbers[: most(limit, as_json)])
        if pending := snapshot.header.totals.pending:
            say(f"{counted(pending, 'story is', 'stories are')} not analysed yet. Run `storygraph detect`.")
        if not snapshot.header.totals.storylines:
            say(why_none(snapshot))
            return
    if as_json:
        for storyline in found:
            print_json(asdict(storyline))
    elif found:
        print_storylines(found)
    say_rest(len(found), len(numbers), "storyline")


def print_storylines(found: Iterable["Storyline"]) -> None:
    from rich.text import Text

    listing = table(
        "Id", "Storyline", "Stories", "Events", "From", "To", wide=["Storyline"], right=["Stories", "Events"]
    )
    for s in found:
        about = Text.assemble((line(s.name), "bold"), ("\n" + line(s.headline), "dim"))
        listing.add_row(s.id, about, f"{s.size:,}", f"{s.events:,}", when(s.start), when(s.end))
    console().print(listing)


def print_storyline(detail: "StorylineDetail") -> None:
    storyline = detail.storyline
    console().print(f"{storyline.id}  {line(storyline.name)}", style="bold")
    print_facts(
        {
            "Key words": ", ".join(storyline.words),
            "Size": f"{counted(storyline.size, 'story', 'stories')} in {counted(storyline.events, 'event')}",
            "Span": " to ".join(dict.fromkeys([when(storyline.start), when(storyline.end)])),
            "Volume": _bars(detail.volume),
            "Fed by": _listed(detail.fed_by),
            "Feeds": _listed(detail.feeds),
        }
    )
    _print_steps(detail.steps)
    if len(detail.outlets) > 1:
        print()
        print_outlets(detail.outlets, MOST_OUTLETS)
    say(f"For its turning points, run `storygraph timeline {storyline.id}`.")


def print_outlets(reports: list["FirstReport"], limit: int | None = None) -> None:
    """In the order in which they reported it. "2=" is a place that the dates leave shared."""
    listing = table(
        "", "Outlet", "First reported", "Stories", "Headline", wide=["Outlet", "Headline"], right=["Stories"]
    )
    sharing = Counter(report.place for report in reports)
    for report in reports[:limit]:
        place = f"{report.place}{'=' * (sharing[report.place] > 1)}" if report.place else ""
        note = " [copy]" if report.is_copy else f" [{report.kind}]" * (report.kind != "report")
        day = when(report.published, report.day_only)
        listing.add_row(place, line(report.outlet), day, f"{report.stories:,}", line(report.headline) + note)
    console().print(listing)
    if listing.row_count < len(reports):
        say(f"These are the first {listing.row_count} of {len(reports):,} outlets. --json has them all.")


def _print_steps(steps: list["Step"]) -> None:
    from rich.text import Text

    largest = {step.event for step in sorted(steps, key=lambda step: -step.size)[:MOST_STEPS]}
    listing = table("Event", "Began", "Stories", "Headline", wide=["Headline"], right=["Stories"])
    for step in steps:
        if step.event in largest:
            branch = f"[branch {step.branch}] " if step.branch else ""
            after = "".join(f"\nafter {lead.source}: {line(', '.join(lead.words))}" for lead in step.after[:1])
            about = Text.assemble((branch, "dim"), line(step.headline), (after, "dim"))
            listing.add_row(step.event, when(step.start), f"{step.size:,}", about)
    console().print(listing)
    if len(largest) < len(steps):
        say(f"These are the largest {len(largest)} of its {len(steps):,} events. --json has them all.")


def _listed(neighbours: list["Neighbour"]) -> str:
    return "; ".join(f"{n.id} {n.name} ({', '.join(n.lead.words[:3])})" for n in neighbours[:MOST_NEIGHBOURS])


def _bars(volume: dict[date, int]) -> str:
    """Stories over time, with a dot where there are none."""
    if len(volume) < 2:
        return ""
    first, last = min(volume), max(volume)
    width = (last - first).days // MOST_BARS + 1
    totals = [0] * ((last - first).days // width + 1)
    for day, stories in volume.items():
        totals[(day - first).days // width] += stories
    bars = "".join(BARS[(len(BARS) * total - 1) // max(totals)] if total else "·" for total in totals)
    return f"{bars} ({counted(width, 'day')} a bar, up to {counted(max(totals), 'story', 'stories')})"
