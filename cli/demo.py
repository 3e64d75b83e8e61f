"""`demo`."""

from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Option

from storygraph.errors import UsageError

from .chain_output import print_chain
from .common import console, counted, line, progress_bar, workspace
from .sharing import Port, explore
from .storylines import print_storylines
from .timelines import print_entries

if TYPE_CHECKING:
    from storygraph.workspace.facade import Workspace

ENDS = {"s024": "Voltmarra halts battery lines", "s111": "Norhaldt buys Voltmarra"}
NOTE = "This is a demo. Its stories are invented and model-written, as is every person, place and outlet in them."


def demo(
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="The report. Default: a new file in this folder.")
    ] = None,
    keep: Annotated[Path | None, Option(metavar="FILE", help="Keep the demo's store, in this new file.")] = None,
    serve: Annotated[bool, Option("--serve", help="Then explore the demo in your browser.")] = False,
    port: Port = None,
) -> None:
    """See the whole job on 150 invented stories. Your own store is never touched.

    Examples:

    storygraph demo

    storygraph demo --serve

    storygraph demo --keep demo.db
    """
    keep = keep and keep.expanduser()
    if keep and keep.exists():
        raise UsageError(f"{keep} exists, and was left as it is. Give --keep the name of a new file.")
    with TemporaryDirectory(prefix="storygraph-") as folder, workspace(str(keep or Path(folder, "demo.db"))) as graph:
        _run(graph, output)
        _say_next(keep, serve)
        if serve:
            explore(graph, port)


def _run(graph: "Workspace", output: str | None) -> None:
    from storygraph.web import reports

    console().print(NOTE, style="dim")
    with as_file(files("storygraph.sample") / "stories.jsonl") as sample, progress_bar() as progress:
        added = graph.ingest(sample, progress=progress).added
        found = graph.detect(progress=progress)
        progress("Connecting two stories", 0, None)
        chain = graph.connect(*ENDS)
    storylines = graph.storylines()
    totals = counted(added, "story", "stories"), counted(found.events, "event"), counted(len(storylines), "storyline")
    _heading("What are the stories here? {} report {}, in {}:".format(*totals))
    print_storylines(storylines)
    print()
    entries = graph.timeline(storylines[0].id).entries
    print_entries(f"What happened in {storylines[0].id}?", [(str(entry.date), entry, "") for entry in entries])
    _heading("How did we get from “{}” to “{}”?".format(*ENDS.values()))
    print_chain(replace(chain, links=[replace(link, sentences=[]) for link in chain.links]))  # the report has them
    html = reports.briefing_html(graph, chain, note=NOTE)
    try:
        path = reports.save(graph, html, "storygraph-demo.html", output)
    except OSError as error:
        if output:
            raise
        _heading(f"No report was written in this folder ({error.strerror}). Name another place with --output.")
    else:
        _heading(f"The same as a page for your browser: {line(path)}")


def _say_next(keep: Path | None, serving: bool) -> None:
    steps = {
        f"serve --db {quote(str(keep))}" if keep else "demo --serve": "" if serving else "explore these stories",
        "ingest FILE": "load your own: CSV, JSON, Excel, feeds and more",
        "detect": "find their events and storylines",
        "storylines": "list those, the most important first",
        "timeline S1": "tell one, or any name or words, by its turning points",
        'connect "A" "B"': "get from one story to another, each named by a few words",
    }
    print("Next:")
    for command, purpose in steps.items():
        if purpose:
            print(f"  storygraph {line(command):20}  {purpose}")


def _heading(text: str) -> None:
    console().print(f"\n{text}\n", style="bold", soft_wrap=True)
