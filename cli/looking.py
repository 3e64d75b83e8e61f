"""`events`, `stories`, `show` and `topics`."""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option

from storygraph.model.kind import KindName
from storygraph.store import described
from storygraph.workspace.finding import looking
from storygraph.workspace.finding.views import views

from .choosing import chosen
from .common import (
    Db,
    Json,
    Limit,
    Since,
    Until,
    asking,
    console,
    line,
    most,
    print_json,
    say_pending,
    say_rest,
    table,
)
from .listings import print_events, print_stories


def events(
    words: Annotated[list[str] | None, Argument(help="Only events with a story that has all these words.")] = None,
    sort: Annotated[Literal["size", "newest", "oldest"], Option(help="The order.")] = "size",
    min_size: Annotated[int, Option(min=1, help="Only events with at least this many stories.")] = 1,
    kind: Annotated[
        KindName | None,
        Option(help="report: events that have a report. Others: events without one, headed by such a story."),
    ] = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List events, largest first, with who broke each.

    Examples:

    storygraph events earthquake

    storygraph events --sort newest --since 2024-03-01 --min-size 3
    """
    with asking(db) as snapshot:
        numbers = looking.event_numbers(snapshot, " ".join(words or []), since, until, min_size, sort, kind)
        found = described.events(snapshot, numbers[: most(limit, as_json)])
        say_pending(snapshot.header.totals.pending)
    if as_json:
        for event in found:
            print_json(vars(event))
    elif found:
        print_events(found)
    say_rest(len(found), len(numbers), "event")


def stories(
    event: Annotated[str | None, Option(metavar="ID", help="Only this event's stories.")] = None,
    storyline: Annotated[str | None, Option(metavar="ID", help="Only this storyline's stories.")] = None,
    broke: Annotated[bool, Option("--broke", help="Only the report that broke each event.")] = False,
    first: Annotated[bool, Option("--first", help="Only each event's earliest story, which may be a preview.")] = False,
    kind: Annotated[KindName | None, Option(help="Only stories of this kind.")] = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List stories in order of publication, copies included.

    Examples:

    storygraph stories --broke --since 2024-03-01

    storygraph stories --event E12 --kind opinion

    storygraph stories --json > stories.jsonl
    """
    with asking(db) as snapshot:
        rows = looking.story_numbers(snapshot, event, first, since, until, storyline=storyline, broke=broke, kind=kind)
        shown = snapshot.in_order(rows, most(limit, as_json))
        print_stories(views(snapshot, shown), as_json)
    say_rest(len(shown), len(rows), "story", "stories")


def show(
    name: Annotated[
        list[str], Argument(help="Words for a happening; a story's id or URL; a name; or an id such as E12, S3 or T7.")
    ],
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Show a story and why it is new or old, or an event, a storyline, a topic, a name or a saved chain.

    Words stand for the report that broke the happening. They may end in a date.

    Examples:

    storygraph show storm breaches sea wall

    storygraph show inquiry opens March 2024

    storygraph show E12
    """
    from storygraph.workspace.finding import showing

    from .details import print_detail

    wanted = " ".join(name)
    with asking(db) as snapshot:
        found = showing.other_than_story(snapshot, wanted)
    wanted = wanted if found or as_json else chosen(db, wanted)
    with asking(db) as snapshot:
        found = found or showing.explain(snapshot, wanted)
        if as_json:
            print_json(found.as_json())
        else:
            print_detail(snapshot, found)


def topics(limit: Limit = None, as_json: Json = False, db: Db = None) -> None:
    """List the topics, largest first.

    Examples:

    storygraph topics --limit 0
    """
    with asking(db) as snapshot:
        found = looking.topics(snapshot)
    shown = found[: most(limit, as_json)]
    listing = table("Topic", "Share", "Words", wide=["Words"], right=["Share"])
    for topic in shown:
        if as_json:
            print_json(asdict(topic))
        else:
            listing.add_row(topic.id, f"{topic.share:.1%}", line(", ".join(topic.words)))
    if listing.rows:
        console().print(listing)
    say_rest(len(shown), len(found), "topic")
