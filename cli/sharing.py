"""`serve`, `report` and `export`."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from .common import Db, counted, line, say, workspace
from .looking import Since, Until

if TYPE_CHECKING:
    from storygraph.workspace import Workspace

Port = Annotated[int | None, Option(min=0, max=65535, help="Default: 8765, or a free one if that is taken.")]
PART = "Only some stories, with their events or their part of the graph"
NOUNS = {"stories": ("story", "stories"), "events": ("event",), "graph": ("node",)}


def serve(
    port: Port = None,
    open_browser: Annotated[bool, Option("--open", help="Open it in your browser too.")] = False,
    db: Db = None,
) -> None:
    """Explore events, stories and chains in your browser. Only this computer can reach it.

    Examples:

    storygraph serve --open
    """
    with workspace(db) as graph:
        explore(graph, port, open_browser)


def explore(graph: "Workspace", port: int | None, open_browser: bool = False) -> None:
    """Serve until Ctrl+C, or until asked to stop."""
    import signal
    import webbrowser

    from storygraph import web

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with web.serve(graph, port) as explorer, suppress(KeyboardInterrupt):
        print(explorer.url, flush=True)
        say("The explorer is at that address. Press Ctrl+C to stop it.")
        if open_browser:
            webbrowser.open(explorer.url)
        explorer.wait()


def report(
    subject: Annotated[
        str | None, Argument(metavar="[CHAIN|EVENT]", help="Its id. Default: a briefing of the main events.")
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="- for standard output. Default: a new file in this folder."),
    ] = None,
    db: Db = None,
) -> None:
    """Write one self-contained HTML file to send to a colleague.

    Examples:

    storygraph report

    storygraph report E12 --output flood.html
    """
    from storygraph import web

    with workspace(db) as graph:
        if output == "-":
            sys.stdout.buffer.write(web.report_html(graph, subject).encode())
        else:
            say(f"Wrote {line(web.report(graph, subject, output))}. Open it in a browser, or send it as it is.")


def export(
    what: Annotated[
        Literal["stories", "events", "graph"] | None, Argument(help="Default: the graph for GraphML, else stories.")
    ] = None,
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="- is standard output.")] = "-",
    format: Annotated[
        Literal["csv", "jsonl", "graphml"] | None, Option(help="Default: by the file's ending, else jsonl or graphml.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="LIST", help="Only these kinds of node, from Story,Word,Event,Topic,Concept,Chain.")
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
    from storygraph.workspace.exporting import settled

    target = sys.stdout.buffer if output == "-" else output
    what, format = settled(what, format, target)
    kinds = labels.replace(",", " ").split() if labels else None
    with workspace(db) as graph:
        written = graph.export(
            target, what, format=format, event=event, chain=chain, words=words, since=since, until=until, labels=kinds
        )
    say(f"Exported {counted(written, *NOUNS[what])}" + ("." if output == "-" else f" to {line(output)}."))
