"""`detect`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from storygraph.model.settings import Reduction, Scheme, Settings

from .common import Db, Json, counted, print_json, progress_bar, say, workspace

PAPER = "Settings (the store remembers them)"


def detect(
    rebuild: Annotated[
        bool, Option("--rebuild", help="Analyse every story afresh. Surviving events keep their ids.")
    ] = False,
    online: Annotated[
        bool | None,
        Option("--online/--no-online", help="Judge each story only by those before it.", rich_help_panel=PAPER),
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
        Option(help="The novelty above which a story is new; lower gives more events.", rich_help_panel=PAPER),
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Find events, their first stories, topics and concepts, for the stories not yet analysed.

    Examples:

    storygraph detect

    storygraph detect --rebuild --scheme lgt --topics 300
    """
    with workspace(db) as graph, progress_bar() as progress:
        found = graph.detect(
            rebuild=rebuild,
            scheme=scheme,
            reduce=reduce,
            proportion=proportion,
            topics=topics,
            sweeps=sweeps,
            threshold=threshold,
            online=online,
            progress=progress,
        )
    if as_json:
        return print_json(asdict(found))
    done = f"Analysed {counted(found.analysed, 'story', 'stories')} and found {counted(len(found.new_events), 'new event')}."
    say(
        f"{done if found.analysed else 'Every story is analysed already.'} The store has {counted(found.events, 'event')} "
        f"and {counted(found.concepts, 'concept')}. See them with `storygraph events`."
    )
    return None
