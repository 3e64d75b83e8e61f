"""`events`, `stories`, `show` and `topics`."""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option

from storygraph.model.chain import Chain
from storygraph.store import described
from storygraph.store.chains import find_chain
from storygraph.workspace import looking
from storygraph.workspace.naming import event_number
from storygraph.workspace.views import views

from .common import (
    Db,
    Json,
    Limit,
    Since,
    Until,
    asking,
    console,
    counted,
    line,
    most,
    print_json,
    say,
    say_rest,
    table,
)
from .listings import print_event, print_events, print_stories, print_story


def events(
    words: Annotated[list[str] | None, Argument(help="Only events with a story that has all these words.")] = None,
    sort: Annotated[Literal["size", "newest", "oldest"], Option(help="The order.")] = "size",
    min_size: Annotated[int, Option(min=1, help="Only events with at least this many stories.")] = 1,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List events, largest first.

    Examples:

    storygraph events earthquake

    storygraph events --sort newest --since 2024-03-01 --min-size 3
    """
    with asking(db) as snapshot:
        numbers = looking.event_numbers(snapshot, " ".join(words or []), since, until, min_size, sort)
        found = described.events(snapshot, numbers[: most(limit, as_json)])
        if pending := snapshot.header.totals.pending:
            say(f"{counted(pending, 'story is', 'stories are')} not analysed yet. Run `storygraph detect`.")
    if as_json:
        for event in found:
            print_json(asdict(event))
    elif found:
        print_events(found)
    say_rest(len(found), len(numbers), "event", "events")


def stories(
    event: Annotated[str | None, Option(metavar="ID", help="Only this event's stories.")] = None,
    first: Annotated[bool, Option("--first", help="Only each event's first story.")] = False,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List stories in order of publication, copies included.

    Examples:

    storygraph stories --first --since 2024-03-01

    storygraph stories --json > stories.jsonl
    """
    with asking(db) as snapshot:
        rows = looking.story_numbers(snapshot, event, first, since, until)
        shown = snapshot.in_order(rows, most(limit, as_json))
        print_stories(views(snapshot, shown), as_json)
    say_rest(len(shown), len(rows), "story", "stories")


def show(
    name: Annotated[list[str], Argument(help="A story's id, URL or words; or the id of an event or a chain.")],
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Show a story and why it is new or old, an event and its stories, or a saved chain.

    Examples:

    storygraph show storm breaches sea wall

    storygraph show E12
    """
    from .connecting import print_chain

    wanted = " ".join(name)
    with asking(db) as snapshot:
        is_story = bool(snapshot.stories_by_id([wanted]))
        if not is_story and event_number(wanted):
            event, members = looking.event(snapshot, wanted), looking.stories(snapshot, event=wanted)
            if as_json:
                print_json(asdict(event) | {"stories": [story.id for story in members]})
            else:
                print_event(event, members)
        elif not is_story and (saved := find_chain(snapshot, wanted)):
            chain = Chain.from_json(saved)
            print_json(chain.as_json()) if as_json else print_chain(chain)
        else:
            why = looking.explain(snapshot, wanted)
            if as_json:
                print_json(why.as_json())
            else:
                print_story(why, looking.event(snapshot, why.story.event) if why.story.event else None)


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
        print_json(asdict(topic)) if as_json else listing.add_row(
            topic.id, f"{topic.share:.1%}", line(", ".join(topic.words))
        )
    if listing.rows:
        console().print(listing)
    say_rest(len(shown), len(found), "topic", "topics")
