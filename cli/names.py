"""`names`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from storygraph.workspace.finding.names import describe_names, name_numbers

from .common import Db, Json, Limit, asking, console, line, most, print_json, say_rest, table, when


def names(
    words: Annotated[list[str] | None, Argument(help="Only names with a spelling that has all these words.")] = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List people, organisations and places, by how many stories are about them.

    Examples:

    storygraph names

    storygraph names harbour --json
    """
    with asking(db) as snapshot:
        numbers = name_numbers(snapshot, " ".join(words or []))
        found = describe_names(snapshot, numbers[: most(limit, as_json)])
    columns = "Name", "About", "Mentions", "First", "Last", "Also spelt"
    listing = table(*columns, wide=["Name", "Also spelt"], right=["About", "Mentions"])
    for name in found:
        if as_json:
            print_json(asdict(name))
            continue
        others = ", ".join([spelling for spelling in name.spellings if spelling != name.text][:3])
        counts = f"{name.about:,}", f"{name.mentions:,}"
        listing.add_row(line(name.text), *counts, when(name.start), when(name.end), line(others))
    if listing.rows:
        console().print(listing)
    say_rest(len(found), len(numbers), "name", "names")
