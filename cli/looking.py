"""`events`, `stories`, `show`, `search`, `topics` and `status`."""

from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from typer import Argument, Option

from storygraph import store

from .common import Db, Json, console, counted, line, print_json, say, table, workspace
from .listings import print_event, print_events, print_stories, print_story

SCREENFUL = 20
Limit = Annotated[
    int | None,
    Option("--limit", "-n", min=0, help=f"At most this many; 0 for all. Default: {SCREENFUL}, or all with --json."),
]
Since = Annotated[datetime | None, Option(formats=["%Y-%m-%d"], metavar="DAY", help="From this day (YYYY-MM-DD, UTC).")]
Until = Annotated[datetime | None, Option(formats=["%Y-%m-%d"], metavar="DAY", help="Up to and including this day.")]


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
    with workspace(db) as graph, graph.reading() as snapshot:
        numbers = graph.event_numbers(" ".join(words or []), since, until, min_size, sort)
        found = graph.describe_events(numbers[: _most(limit, as_json)])
        if pending := snapshot.header.totals.pending:
            say(f"{counted(pending, 'story is', 'stories are')} not analysed yet. Run `storygraph detect`.")
    if as_json:
        for event in found:
            print_json(asdict(event))
    elif found:
        print_events(found)
    _say_rest(len(found), len(numbers), "event", "events")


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
    with workspace(db) as graph, graph.reading():
        rows = graph.story_rows(event, first, since, until)
        shown = rows[: _most(limit, as_json)]
        print_stories(graph.views(shown), as_json)
    _say_rest(len(shown), len(rows), "story", "stories")


def search(
    words: Annotated[list[str], Argument(help="Words to look for; their other forms match too.")],
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Find stories by their words, best first.

    Examples:

    storygraph search sea wall inquiry
    """
    with workspace(db) as graph:
        found = graph.search(" ".join(words), since=since, until=until, limit=_most(limit, as_json))
    print_stories(found, as_json)
    _say_rest(len(found), len(found), "story", "stories")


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
    from storygraph.workspace.session import event_number

    from .connecting import print_chain

    wanted = " ".join(name)
    with workspace(db) as graph, graph.reading():
        is_story = bool(graph.store.stories([wanted]))
        if not is_story and event_number(wanted):
            event, members = graph.event(wanted), graph.stories(event=wanted)
            if as_json:
                print_json(asdict(event) | {"stories": [story.id for story in members]})
            else:
                print_event(event, members)
        elif not is_story and any(saved["id"] == wanted for saved in graph.store.chains()):
            chain = graph.chain(wanted)
            print_json(chain.as_json()) if as_json else print_chain(chain)
        else:
            why = graph.explain(wanted)
            if as_json:
                print_json(why.as_json())
            else:
                print_story(why, graph.event(why.story.event) if why.story.event else None)


def topics(limit: Limit = None, as_json: Json = False, db: Db = None) -> None:
    """List the topics, largest first.

    Examples:

    storygraph topics --limit 0
    """
    with workspace(db) as graph:
        found = graph.topics()
    shown = found[: _most(limit, as_json)]
    listing = table("Topic", "Share", "Words", wide=["Words"], right=["Share"])
    for topic in shown:
        print_json(asdict(topic)) if as_json else listing.add_row(
            topic.id, f"{topic.share:.1%}", line(", ".join(topic.words))
        )
    if listing.rows:
        console().print(listing)
    _say_rest(len(shown), len(found), "topic", "topics")


def status(as_json: Json = False, db: Db = None) -> None:
    """Say what the store holds, and what to do next.

    Examples:

    storygraph status --json
    """
    with closing(store.open_store(db)) as opened:
        held = store.status(opened)
    if as_json:
        print_json(held)
        return
    facts = {"store": f"{opened.address} (format {held['format']}, {held['language']})"}
    facts |= {
        name: f"{held[name]:,}" for name in ("stories", "copies", "pending", "words", "events", "concepts", "chains")
    }
    if settings := held["settings"]:
        facts["settings"] = ", ".join(
            f"{name} {value}" for name, value in settings.items() if value not in (None, False, "none")
        )
    for ingest in held["ingests"][-SCREENFUL:]:
        added = counted(ingest["added"], "story", "stories")
        facts[f"ingest {ingest['number']}"] = f"{added} from {', '.join(ingest['sources'])[:200]} at {ingest['time']}"
    for name, value in facts.items():
        print(f"{name:11}{line(value)}")
    if not held["stories"]:
        say("The store is empty. Load stories with `storygraph ingest FILE`.")
    elif held["pending"]:
        say("Run `storygraph detect` to analyse the pending stories.")


def _most(limit: int | None, as_json: bool) -> int | None:
    return (None if as_json else SCREENFUL) if limit is None else limit or None


def _say_rest(shown: int, total: int, one: str, many: str) -> None:
    if not total:
        say(f"No {one} matches.")
    elif shown < total:
        say(f"Showing {shown:,} of {counted(total, one, many)}. See more with --limit.")
