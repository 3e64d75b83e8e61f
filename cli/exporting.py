"""`export`."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

from storygraph.workspace.sharing import exporting

from .common import Db, Since, Until, asking, counted, line, say

PART = "Only some stories, with their events or their part of the graph"
NOUNS = {"stories": ("story", "stories"), "events": ("event",), "graph": ("node",)}


def export(
    what: Annotated[
        Literal["stories", "events", "graph"] | None, Argument(help="Default: the graph for GraphML, else stories.")
    ] = None,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="- is standard output.")] = "-",
    format: Annotated[
        Literal["csv", "jsonl", "graphml"] | None, Option(help="Default: by the file's ending, else jsonl or graphml.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="LIST", help="Only these kinds of node, such as Story,Event,Storyline.")
    ] = None,
    event: Annotated[str | None, Option(metavar="ID", help="One event's.", rich_help_panel=PART)] = None,
    chain: Annotated[str | None, Option(metavar="ID", help="A saved chain's.", rich_help_panel=PART)] = None,
    words: Annotated[str, Option(help="Those with all these words.", rich_help_panel=PART)] = "",
    since: Since = None,
    until: Until = None,
    db: Db = None,
) -> None:
    """Write stories or events as CSV or JSON Lines, or the graph as GraphML for Gephi and NetworkX.

    Examples:

    storygraph export events --output events.csv

    storygraph export stories --since 2024-03-01 > stories.jsonl

    storygraph export graph --words "sea wall" --labels Story,Event,Chain --output wall.graphml
    """
    target = sys.stdout.buffer if output == "-" else output
    what, format = exporting.settled(what, format, target)
    with asking(db) as snapshot:
        written = exporting.export(
            snapshot,
            target,
            what,
            format=format,
            event=event,
            chain=chain,
            words=words,
            since=since,
            until=until,
            labels=labels or None,
        )
    say(f"Exported {counted(written, *NOUNS[what])}" + ("." if output == "-" else f" to {line(output)}."))
