"""`digest`."""

import sys
from datetime import datetime
from typing import Annotated

from typer import Argument, Option

from storygraph.errors import require
from storygraph.timelines.markdown import digest_markdown
from storygraph.workspace.telling import digests

from .common import Db, Json, Since, Until, asking, print_json, require_one_format, say, say_rest
from .timelines import Markdown, print_entries


def digest(
    day: Annotated[
        datetime | None, Argument(formats=["%Y-%m-%d"], metavar="[DAY]", help="Default: the store's last day.")
    ] = None,
    days: Annotated[int | None, Option(metavar="N", help="This many days, up to that one: 7 for a week.")] = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, Option("--limit", "-n", min=0, help="At most this many; 0 for all.")] = digests.ENTRIES,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Tell what is new in a day or a span: new events, and developments in running ones, the most covered first.

    Examples:

    storygraph digest

    storygraph digest 2024-03-10 --days 7 --markdown > week.md
    """
    require_one_format(as_json, markdown)
    require({"Give either a day or --until": not (day and until)})
    with asking(db) as snapshot:
        found = digests.digest(snapshot, days=days, since=since, until=day or until, limit=limit or None)
    if as_json:
        print_json(found.as_json())
    elif markdown:
        sys.stdout.write(digest_markdown(found))
    elif found.entries:
        print_entries(found.title, [(news.date, news, news.standing) for news in found.entries], found.overview)
    if found.entries:
        say_rest(len(found.entries), found.events, "event")
    else:
        say("No news came out then. `storygraph status` gives the days that the store covers.")
