"""`serve` and `report`."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .common import Db, line, say, workspace

if TYPE_CHECKING:
    from storygraph.workspace.facade import Workspace

Port = Annotated[int | None, Option(min=0, max=65535, help="Default: 8765, or a free one if that is taken.")]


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
