"""What every command shares: options, the store, and printing that keeps users' text as text."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer

from storygraph.errors import require
from storygraph.model.plurals import counted as counted
from storygraph.model.printable import printable
from storygraph.model.progress import Progress, silent

from .bidi import Terminal

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from storygraph.store.snapshot import Snapshot
    from storygraph.workspace.facade import Workspace
    from storygraph.workspace.session import Session

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="STORE",
        help="A file, or a bolt:// or neo4j:// address. Default: $STORYGRAPH_DB, else storygraph.db.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON for programs; a list is JSON Lines.")]
SCREENFUL = 20
Limit = Annotated[
    int | None,
    typer.Option(
        "--limit", "-n", min=0, help=f"At most this many; 0 for all. Default: {SCREENFUL}, or all with --json."
    ),
]
Since = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DAY", help="From this day (YYYY-MM-DD, UTC).")
]
Until = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DAY", help="Up to and including this day.")
]


def workspace(db: str | None) -> "Workspace":
    """The whole Python API, for a command that needs much of it. Importing it all takes time."""
    import storygraph

    return storygraph.open(db)


def opened(db: str | None) -> "Session":
    """Use as `with opened(db) as session:`, for a job that writes."""
    from storygraph.workspace.session import Session

    return Session(db)


@contextmanager
def asking(db: str | None) -> Iterator["Snapshot"]:
    """Use as `with asking(db) as snapshot:`, for a question."""
    with opened(db) as session, session.reading() as snapshot:
        yield snapshot


def most(limit: int | None, as_json: bool) -> int | None:
    """How many rows a `Limit` asks for; None for all."""
    return (None if as_json else SCREENFUL) if limit is None else limit or None


def say_rest(shown: int, total: int, one: str, many: str | None = None) -> None:
    if not total:
        say(f"No {one} matches.")
    elif shown < total:
        say(f"Showing {shown:,} of {counted(total, one, many)}. See more with --limit.")


def line(text: object) -> str:
    """Users' text on one line."""
    return " ".join(printable(text).split())


@cache
def console(stderr: bool = False) -> "Console":
    """Markup is off, so style with `rich.text.Text` or `style=`. Pass users' text through `printable` or `line`."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    place: dict[str, Any] = {"file": Terminal(stream)} if stream.isatty() else {"stderr": stderr, "width": 140}
    return Console(markup=False, emoji=False, highlight=False, **place)


def table(*columns: str, wide: Iterable[str] = (), right: Iterable[str] = ()) -> "Table":
    """The house style. The `wide` columns wrap, and the others never do."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=False)
    for name in columns:
        made.add_column(name, justify="right" if name in right else "left", no_wrap=name not in wide, overflow="fold")
    return made


def when(moment: datetime | None, day_only: bool = True) -> str:
    if not moment:
        return "undated"
    return moment.isoformat(" ", "minutes")[: 10 if day_only else 16]


def span(start: datetime | None, end: datetime | None) -> str:
    return " to ".join(dict.fromkeys([when(start), when(end)]))


def require_one_format(as_json: bool, markdown: bool) -> None:
    require({"Choose one of --json and --markdown": not (as_json and markdown)})


def say_pending(count: int) -> None:
    if count:
        say(f"{counted(count, 'story is', 'stories are')} not analysed yet. Run `storygraph detect`.")


_as_json = json.JSONEncoder(default=lambda moment: moment.isoformat(), check_circular=False).encode


def print_json(value: Any) -> None:
    """One line. Escaping all but ASCII keeps it safe for terminals and for any locale."""
    sys.stdout.write(_as_json(value) + "\n")


def say(message: str) -> None:
    """A message for the person, on standard error."""
    print(printable(message), file=sys.stderr)


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Progress on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress

    columns = progress.SpinnerColumn(), progress.TextColumn("{task.description}"), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)

        def show(stage: str, done: int, total: int | None) -> None:
            bar.update(
                task, description=stage + (f" ({done:,}/{total:,})" if total else f" ({done:,})" if done else "")
            )

        yield show
