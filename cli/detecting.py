"""`detect`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from storygraph.model.settings import Reduction, Scheme, Settings
from storygraph.workspace import detecting

from .common import Db, Json, counted, opened, print_json, progress_bar, say

PAPER = "Settings (the store remembers them)"


def detect(
    rebuild: Annotated[
        bool, Option("--rebuild", help="Analyse every story afresh. Surviving events keep their ids.")
    ] = False,
    online: Annotated[
        bool | None,
        Option("--online/--no-online", help="Judge each story only by those before it.", rich_help_panel=PAPER),
    ] = None,
    multilingual: Annotated[
        bool | None,
        Option(
            "--multilingual/--no-multilingual",
            help="Also join reports of one event across languages, by a sentence model that is downloaded once.",
            rich_help_panel=PAPER,
        ),
    ] = None,
    model: Annotated[
        str | None,
        Option(help="The sentence model: a folder, or a name on the Hugging Face hub.", rich_help_panel=PAPER),
    ] = None,
    scheme: Annotated[
        Scheme | None, Option(help="How stories are compared. Default: blend.", rich_help_panel=PAPER)
    ] = None,
    reduce: Annotated[Reduction | None, Option(help="Drop words by document frequency.", rich_help_panel=PAPER)] = None,
    proportion: Annotated[
        float | None, Option("--proportion", "-p", help="The share of stories for dfr and dfc.", rich_help_panel=PAPER)
    ] = None,
    topics: Annotated[
        int | None, Option(help=f"LDA topics. Default: {Settings.topics}.", rich_help_panel=PAPER)
    ] = None,
    sweeps: Annotated[
        int | None, Option(help=f"Gibbs sweeps. Default: {Settings.sweeps}.", rich_help_panel=PAPER)
    ] = None,
    threshold: Annotated[
        float | None,
        Option(help="How unlike earlier stories a new one must be; lower gives more events.", rich_help_panel=PAPER),
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Find events, storylines, names, topics and concepts, for the stories not yet analysed.

    Examples:

    storygraph detect

    storygraph detect --rebuild --multilingual

    storygraph detect --rebuild --scheme lgt --topics 300
    """
    with opened(db) as session, progress_bar() as progress:
        found = detecting.detect(
            session,
            rebuild=rebuild,
            scheme=scheme,
            reduce=reduce,
            proportion=proportion,
            topics=topics,
            sweeps=sweeps,
            threshold=threshold,
            online=online,
            multilingual=multilingual,
            model=model,
            progress=progress,
        )
    if as_json:
        print_json(asdict(found))
    stories, events = counted(found.analysed, "story", "stories"), counted(len(found.new_events), "new event")
    done = f"Analysed {stories} and found {events}." if found.analysed else "Every story is analysed already."
    held = f"{counted(found.storylines, 'storyline')} and {counted(found.events, 'event')}"
    say(f"{done} The store has {held}. Next: `storygraph {'storylines' if found.storylines else 'events'}`.")
