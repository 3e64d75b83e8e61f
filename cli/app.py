"""The list of commands, and the one place where errors become messages and exit codes."""

import ast
import logging
import sys
from importlib import import_module
from pathlib import Path

import typer

from storygraph.errors import StorygraphError, UsageError

from .common import Notices, say
from .driver import load_driver_if_needed
from .tuning import tune_process

# Each command is the function of that name in a module of this package.
COMMANDS = {
    "The main job": "demo.demo ingesting.ingest detecting.detect storylines.storylines watching.watch",
    "Follow a story": "timelines.timeline timelines.before timelines.after digest.digest connecting.connect",
    "Look": "looking.events looking.stories looking.show searching.search names.names looking.topics status.status",
    "Chains and concepts": "connecting.score connecting.chains concepts.concepts",
    "See and share": "sharing.serve sharing.report exporting.export graphing.browse graphing.publish",
    "Check and keep": "evaluating.evaluate versions.versions versions.prefer ingesting.remove graphing.copy",
}


def build_app(wanted: str | None = None) -> typer.Typer:
    """With every command; or, given a name, with only that one working. Importing the others would slow every start."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_storygraph)
    commands = [(panel, *path.split(".")) for panel, paths in COMMANDS.items() for path in paths.split()]
    chosen = [command for command in commands if wanted in (None, command[2])]
    for panel, module, name in chosen:
        function = getattr(import_module(f".{module}", __package__), name)
        app.command(rich_help_panel=panel, cls=getattr(function, "parsed_by", None))(function)
    for panel, module, name in () if chosen else commands:  # only to be listed, or suggested for a mistyped one
        app.command(name, help=_docstring(module, name), rich_help_panel=panel)(_storygraph)
    return app


def _docstring(module: str, name: str) -> str | None:
    source = ast.parse(Path(__file__).with_name(f"{module}.py").read_bytes())
    return next(ast.get_docstring(f) for f in source.body if isinstance(f, ast.FunctionDef) and f.name == name)


def _storygraph() -> None:
    """What are the stories in a pile of news, what is new, and how did we get from A to B? Try `storygraph demo`."""


def main() -> None:
    command = next((word for word in sys.argv[1:] if word != "--"), "")
    tune_process(command)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    log = logging.getLogger("storygraph")
    log.setLevel(logging.INFO)
    log.addHandler(Notices())
    load_driver_if_needed()
    try:
        build_app(command)(prog_name="storygraph")
    except (StorygraphError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        say("Error: Out of memory. The store is as it was. Try fewer stories or topics, or a larger machine.")
        sys.exit(1)
