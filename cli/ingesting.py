"""`ingest` and `remove`."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from .common import Db, Json, counted, line, print_json, progress_bar, say, workspace

if TYPE_CHECKING:
    from storygraph.workspace.ingesting import Ingested

COLUMNS = "Columns, if they are not recognised"
MOST_ERRORS = 20


def _column(role: str) -> object:
    return Option(f"--{role}-column", metavar="NAME", help=f"The column with the {role}.", rich_help_panel=COLUMNS)


def ingest(
    sources: Annotated[list[str], Argument(help="Files, folders, feed addresses, or - for standard input.")],
    language: Annotated[str | None, Option(help="Picks the stemmer and stop words. Default: english.")] = None,
    date_order: Annotated[str | None, Option(metavar="dmy|mdy|ymd", help="For dates such as 04/03/2024.")] = None,
    timezone: Annotated[str, Option(metavar="ZONE", help="For times that name no zone.")] = "UTC",
    encoding: Annotated[str | None, Option(help="Such as cp1252.")] = None,
    format: Annotated[str | None, Option(help="Such as csv or jsonl.")] = None,
    id_column: Annotated[str | None, _column("id")] = None,
    title: Annotated[str | None, _column("title")] = None,
    text: Annotated[str | None, _column("text")] = None,
    date: Annotated[str | None, _column("date")] = None,
    source: Annotated[str | None, _column("source")] = None,
    url: Annotated[str | None, _column("url")] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Load stories from exports, folders or feeds.

    Examples:

    storygraph ingest export.csv

    storygraph ingest articles.xlsx --text-column Inhalt --language german
    """
    from storygraph.reading import ReadOptions

    options = ReadOptions(id_column, title, text, date, source, url, date_order, timezone, encoding, format)
    with workspace(db) as graph, progress_bar() as progress:
        result = graph.ingest(*sources, language=language, options=options, progress=progress)
    if as_json:
        print_json(asdict(result))
    say_ingested(result)
    if result.errors:
        raise Exit(1)


def say_ingested(result: "Ingested") -> None:
    for skipped in result.errors[:MOST_ERRORS]:
        say(line(f"{skipped.where}: {skipped.cause}"))
    if len(result.errors) > MOST_ERRORS:
        say(f"… and {len(result.errors) - MOST_ERRORS:,} more; --json lists them all.")
    reasons = Counter("unreadable" if skipped.error else skipped.cause for skipped in result.skipped)
    why = f" ({', '.join(f'{count:,} {reason}' for reason, count in reasons.most_common(5))})" if reasons else ""
    say(
        f"Added {counted(result.added, 'story', 'stories')} ({counted(result.copies, 'copy', 'copies')}), "
        f"{result.revised:,} revised, {result.known:,} already there, {len(result.skipped):,} skipped{why}."
        + (" Next: `storygraph detect`." if result.added else "")
    )


def remove(
    stories: Annotated[list[str] | None, Argument(help="Ids or URLs.")] = None,
    ingest: Annotated[
        int | None, Option(metavar="NUMBER", help="All that one ingest added; `status` lists them.")
    ] = None,
    db: Db = None,
) -> None:
    """Take stories out of the store, with any saved chain through them.

    Examples:

    storygraph remove s017 s018

    storygraph remove --ingest 2
    """
    with workspace(db) as graph:
        removed = graph.remove(*stories or [], ingest=ingest)
    say(f"Removed {counted(removed, 'story', 'stories')}.")
