"""`serve` and `report`."""

import json
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from storygraph.errors import require

from .common import Db, Json, Since, Until, line, print_json, say, workspace

if TYPE_CHECKING:
    from storygraph.workspace.facade import Workspace

Port = Annotated[int | None, Option(min=0, max=65535, help="Default: 8765, or a free one if that is taken.")]


def serve(
    port: Port = None,
    open_browser: Annotated[bool, Option("--open", help="Open it in your browser too.")] = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Explore storylines, events and chains in your browser. Only this computer can reach it.

    Examples:

    storygraph serve --open
    """
    with workspace(db) as graph:
        explore(graph, port, open_browser, as_json)


def explore(graph: "Workspace", port: int | None, open_browser: bool = False, as_json: bool = False) -> None:
    """Serve until Ctrl+C, or until asked to stop."""
    import signal
    import webbrowser

    from storygraph import web

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with web.serve(graph, port) as explorer, suppress(KeyboardInterrupt):
        print(json.dumps({"url": explorer.url}) if as_json else explorer.url, flush=True)
        say("The explorer is at that address. Press Ctrl+C to stop it.")
        if open_browser:
            webbrowser.open(explorer.url)
        explorer.wait()


def report(
    subject: Annotated[
        list[str] | None,
        Argument(metavar="[STORYLINE|EVENT|CHAIN]", help="Its id, or with --timeline any words. Default: a briefing."),
    ] = None,
    as_timeline: Annotated[
        bool, Option("--timeline", help="The timeline of a storyline, a name, any words or the whole store.")
    ] = False,
    words: Annotated[str, Option(help="Brief only on what matches these words.", show_default=False)] = "",
    since: Since = None,
    until: Until = None,
    length: Annotated[int | None, Option(metavar="N", help="At most this many entries in the --timeline.")] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="- for standard output. Default: a new file in this folder."),
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Write one self-contained HTML file to send to a colleague.

    Examples:

    storygraph report --since 2024-03-01 --until 2024-03-31

    storygraph report S1 --output flood.html

    storygraph report --timeline sea wall
    """
    from storygraph import web

    rules = {"--length goes with --timeline": as_timeline or length is None}
    require(rules | {"--json does not go with --output -": not (as_json and output == "-")})
    named = " ".join(subject or [])
    scope: dict[str, Any] = {"since": since and since.date(), "until": until and until.date()}
    with workspace(db) as graph:
        about: web.Subject | None = named or None
        if as_timeline:
            about, scope = graph.timeline(f"{named} {words}", length=length, **scope), {}
        else:
            scope["words"] = words
        if output == "-":
            sys.stdout.buffer.write(web.report_html(graph, about, **scope).encode())
        elif as_json:
            print_json({"path": str(web.report(graph, about, output, **scope))})
        else:
            say(f"Wrote {line(web.report(graph, about, output, **scope))}. Open it in a browser, or send it as it is.")
