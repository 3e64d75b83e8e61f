"""`ingest` and `remove`."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from storygraph.workspace.loading import ingesting

from . import reading_options as reading
from .common import Db, Json, counted, line, opened, print_json, progress_bar, say

if TYPE_CHECKING:
    from storygraph.workspace.loading.ingesting import Ingested

MOST_ERRORS = 20


def ingest(
    sources: reading.Sources,
    language: reading.Language = None,
    date_order: reading.DateOrder = None,
    timezone: reading.Timezone = "UTC",
    encoding: reading.Encoding = None,
    format: reading.Format = None,
    id_column: reading.IdColumn = None,
    title: reading.TitleColumn = None,
    text: reading.TextColumn = None,
    date: reading.DateColumn = None,
    source: reading.SourceColumn = None,
    url: reading.UrlColumn = None,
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
    with opened(db) as session, progress_bar() as progress:
        result = ingesting.ingest(session, *sources, language=language, options=options, progress=progress)
    if as_json:
        print_json(asdict(result))
    say_ingested(result)
    if result.errors:
        raise Exit(1)


def say_ingested(result: "Ingested") -> None:
    for skipped in result.errors[:MOST_ERRORS]:
        say(line(skipped))
    if len(result.errors) > MOST_ERRORS:
        say(f"… and {len(result.errors) - MOST_ERRORS:,} more; --json lists them all.")
    say_counts(result, " Next: `storygraph detect`." if result.added or result.revised else "")


def say_counts(result: "Ingested", advice: str = "") -> None:
    reasons = Counter("unreadable" if skipped.error else skipped.cause for skipped in result.skipped)
    why = f" ({', '.join(f'{count:,} {reason}' for reason, count in reasons.most_common(5))})" if reasons else ""
    kept = f" ({counted(result.versions, 'other version')} kept)" if result.versions else ""
    say(
        f"Added {counted(result.added, 'story', 'stories')} ({counted(result.copies, 'copy', 'copies')}), "
        f"{result.revised:,} revised, {result.known:,} already there{kept}, {len(result.skipped):,} skipped{why}."
        f"{advice}"
    )


def remove(
    stories: Annotated[list[str] | None, Argument(help="Ids or URLs.")] = None,
    ingest: Annotated[
        int | None, Option(metavar="NUMBER", help="All that one ingest added; `status` lists them.")
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Take stories out of the store, with all their versions and any saved chain through them.

    Examples:

    storygraph remove s017 s018

    storygraph remove --ingest 2
    """
    with opened(db) as session:
        removed = ingesting.remove(session, *stories or [], ingest=ingest)
    if as_json:
        print_json({"removed": removed})
    say(f"Removed {counted(removed, 'story', 'stories')}.")
