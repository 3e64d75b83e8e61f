"""`watch`."""

import json
import signal
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from storygraph.workspace.loading import watching

from . import reading_options as reading
from .common import Db, Json, counted, line, opened, say, when
from .ingesting import say_counts

if TYPE_CHECKING:
    from storygraph.workspace.loading.alerts import Alert


def watch(
    sources: reading.Sources,
    every: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Time between looks. Default: 1 for folders; 60 for feeds, or their ttl."),
    ] = None,
    once: Annotated[bool, Option("--once", help="Look once and stop, as from a scheduler.")] = False,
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
    """Keep ingesting and analysing, and print each new event and big development. Ctrl-C stops it.

    Examples:

    storygraph watch inbox/ https://example.org/feed.xml

    storygraph watch subscriptions.opml --once

    tail -f wire.jsonl | storygraph watch - --json
    """
    from storygraph.reading import ReadOptions

    def tell(alerts: list["Alert"]) -> None:
        sys.stdout.write("".join(f"{json.dumps(a.as_json()) if as_json else _described(a)}\n" for a in alerts))
        sys.stdout.flush()

    options = ReadOptions(id_column, title, text, date, source, url, date_order, timezone, encoding, format)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with opened(db) as session:
        try:
            total = watching.watch(
                session, *sources, tell=tell, every=every, once=once, language=language, options=options
            )
        except KeyboardInterrupt:
            return say("Stopped. The same command carries on from here.")
    say_counts(total)
    if total.errors:
        raise Exit(1)
    return None


def _described(alert: "Alert") -> str:
    story = alert.story
    notes = [story.source, counted(alert.size, "story", "stories") if alert.size > 1 else None]
    about = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
    storyline = f" [{story.storyline} {alert.storyline_name}]" if story.storyline else ""
    news = f"{'Development: ' * (alert.news == 'development')}{story.headline}{about}{storyline} {story.url or ''}"
    return f"{alert.event:<6} {when(story.published, story.day_only):<16}  {line(news)}"
