"""The list of commands, and the one place where errors become messages and exit codes."""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from storygraph.errors import StorygraphError, UsageError

from .common import Notices, say

# Each command is the function of that name in a module of this package.
COMMANDS = {
    "The main job": ["demo.demo", "ingesting.ingest", "detecting.detect", "storylines.storylines", "watching.watch"],
    "Follow a story": [
        "timelines.timeline",
        "timelines.before",
        "timelines.after",
        "digest.digest",
        "connecting.connect",
    ],
    "Look": [
        *("looking.events", "looking.stories", "looking.show", "searching.search"),
        *("names.names", "looking.topics", "status.status"),
    ],
    "Chains and concepts": ["connecting.score", "connecting.chains", "connecting.concepts"],
    "See and share": ["sharing.serve", "sharing.report", "exporting.export", "graphing.browse"],
    "Check and keep": [
        "evaluating.evaluate",
        "versions.prefer",
        "ingesting.remove",
        "graphing.copy",
        "graphing.publish",
    ],
}


def build_app(wanted: str = "") -> typer.Typer:
    """With only the wanted command if there is such a one: setting up all the others would slow every start."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_storygraph)
    commands = [(panel, *path.split(".")) for panel, paths in COMMANDS.items() for path in paths]
    commands = [command for command in commands if find_spec(f".{command[1]}", __package__)]
    for panel, module, name in [command for command in commands if command[2] == wanted] or commands:
        function = getattr(import_module(f".{module}", __package__), name)
        app.command(rich_help_panel=panel, cls=getattr(function, "parsed_by", None))(function)
    return app


def _storygraph() -> None:
    """What is new in a pile of news stories, and how did we get from A to B? Try `storygraph demo`."""


def main() -> None:
    # BLAS threads spin while they wait, which slows start-up and takes cores from our own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a million objects that live to the end, and looking for garbage among them is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    log = logging.getLogger("storygraph")
    log.setLevel(logging.INFO)
    log.addHandler(Notices())
    try:
        build_app("".join(sys.argv[1:2]))(prog_name="storygraph")
    except (StorygraphError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        say("Error: Out of memory. The store is as it was. Try fewer stories or topics, or a larger machine.")
        sys.exit(1)
