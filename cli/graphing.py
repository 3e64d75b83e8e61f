"""`copy`, `browse` and `publish`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from storygraph.errors import UsageError
from storygraph.model.printable import printable
from storygraph.workspace.sharing import browsing, copying, graphing

from .common import Db, Json, asking, console, counted, opened, print_json, progress_bar, say, table


def copy(
    stores: Annotated[list[str], typer.Argument(metavar="[SOURCE] TARGET", help="Files or Neo4j addresses.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Copy a whole store into an empty one, such as from a file to Neo4j. The source defaults to --db.

    A Neo4j target with credentials of its own takes TARGET_NEO4J_USERNAME, TARGET_NEO4J_PASSWORD and
    TARGET_NEO4J_DATABASE.

    Examples:

    storygraph copy bolt://localhost:7687

    storygraph copy bolt://localhost:7687 backup.db
    """
    *sources, target = stores
    if len(sources) + bool(db) > 1:
        raise UsageError("Name one source and one target: `storygraph copy SOURCE TARGET`.")
    with asking(sources[0] if sources else db) as snapshot, progress_bar() as progress:
        copied = copying.copy(snapshot, target, progress=progress)
    held = f"{counted(copied.stories, 'story', 'stories')} and {counted(copied.chains, 'chain')}"
    if as_json:
        print_json(asdict(copied))
    elif copied.already_there:
        print(printable(f"{copied.target} already holds the same {held}."))
    else:
        print(printable(f"Copied {held} to {copied.target}."))


def browse(
    name: Annotated[
        str | None, typer.Argument(metavar="[STORYLINE|EVENT|CHAIN]", help="Or a concept, a topic or a story.")
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="NAME", help="Another query from --list, or `style`.")] = None,
    list_queries: Annotated[bool, typer.Option("--list", help="List the queries.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write the style sheet and queries, to drop on the Browser.")
    ] = None,
    browser: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="NEO4J_BROWSER", help="Where the Browser is, if not on Neo4j's usual port."),
    ] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open a web browser.")] = True,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Open the Neo4j Browser on a storyline, an event, a chain or the latest events, and print the query.

    Examples:

    storygraph browse --query style

    storygraph browse E12

    storygraph browse earthquake --query word
    """
    from storygraph.store.neo4j import browser as neo4j_browser

    if list_queries:
        listing = table("Query", "Needs", "Shows", wide=["Shows"])
        for known, shows in neo4j_browser.catalogue().items():
            listing.add_row(known, neo4j_browser.parameter(known), shows)
        console().print(listing)
        return
    if save:
        written = counted(len(neo4j_browser.save_assets(save)), "new file")
        say(f"Wrote {written} to {save}. Drop the .grass and .cypher files on the Neo4j Browser.")
        return
    with asking(db) as snapshot:
        view = browsing.browse(snapshot, name, query=query, browser=browser)
    if as_json:
        print_json(asdict(view))
        return
    print(printable(view.query))
    say(f"\nPaste that into the Neo4j Browser, or open {view.url}")
    if query != "style":
        say("For readable captions, run `storygraph browse --query style` once.")
    if launch:
        import webbrowser

        webbrowser.open(view.url)


def publish(
    lean: Annotated[
        bool | None, typer.Option("--lean/--full", help="Leave out words and concepts, or show them again.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Finish the graph in Neo4j, or make it lean for a server with a size limit. Commands work the same either way.

    Examples:

    storygraph publish --lean
    """
    with opened(db) as session:
        is_lean = graphing.publish(session, lean=lean)
    if as_json:
        print_json({"lean": is_lean})
    say(f"The graph is up to date{', without words and concepts' if is_lean else ''}.")
