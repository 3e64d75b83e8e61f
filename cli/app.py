"""The list of commands, and the one place where errors become messages and exit codes."""

import logging
import os
import sys

import typer

from storygraph.errors import StorygraphError, UsageError

from . import connecting, demo, detecting, evaluating, graphing, ingesting, looking, sharing, watching
from .common import Notices, say

COMMANDS = {
    "The main job": [demo.demo, ingesting.ingest, detecting.detect, connecting.connect, connecting.score, watching.watch],
    "Look": [looking.events, looking.stories, looking.show, looking.search, looking.topics, looking.status, graphing.browse],
    "Chains and concepts": [connecting.chains, connecting.concepts],
    "See and share": [sharing.serve, sharing.report, sharing.export],
    "Check": [evaluating.evaluate],
    "Keep": [ingesting.remove, graphing.copy],
}

app = typer.Typer(
    help="What is new in a pile of news stories, and how did we get from A to B? Try `storygraph demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
    # BLAS threads spin while they wait, which slows start-up and takes cores from our own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    log = logging.getLogger("storygraph")
    log.setLevel(logging.INFO)
    log.addHandler(Notices())
    try:
        app()
    except (StorygraphError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        say("Error: Out of memory. The store is as it was. Try fewer stories or topics, or a larger machine.")
        sys.exit(1)
