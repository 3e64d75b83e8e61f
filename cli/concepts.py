"""`concepts`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated

from typer import Argument

from storygraph.model.chain import Concept, ConceptView

from .chain_output import listed
from .common import Db, Json, Limit, asking, console, counted, line, most, print_json, say, table


def concepts(
    words: Annotated[list[str] | None, Argument(help="Words that the concepts must have; or one concept's id.")] = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List concepts (key terms that developments share), largest first; or walk from one to its neighbours and stories.

    Examples:

    storygraph concepts sea wall

    storygraph concepts C5be1d40c9a27f3
    """
    from storygraph.workspace.chaining import concepts as lattice

    name, limit = " ".join(words or []), most(limit, as_json)
    with asking(db) as snapshot:
        if lattice.is_concept_id(name):
            view = lattice.concept(snapshot, name, limit=limit)
            if as_json:
                print_json(asdict(view))
            else:
                _print_concept(view)
            return
        found = lattice.concepts(snapshot, name, limit=limit)
    if not found:
        say("No concept matches. Only a story's most telling words are in the lattice, so try fewer.")
    elif as_json:
        for concept in found:
            print_json(asdict(concept))
    else:
        _print_concepts("Concept", found)
        say("See a concept's stories and neighbours with `storygraph concepts ID`.")


def _print_concepts(heading: str, found: Iterable[Concept]) -> None:
    listing = table(heading, "Developments", "Terms", wide=["Terms"], right=["Developments"])
    for concept in found:
        listing.add_row(concept.id, f"{concept.support:,}", line(", ".join(concept.terms)))
    if listing.rows:
        console().print(listing)


def _print_concept(view: ConceptView) -> None:
    size = counted(view.support, "development")
    console().print(f"{view.id}  {line(', '.join(view.terms))} ({size})", style="bold")
    for heading, neighbours in ("Broader", view.broader), ("Narrower", view.narrower):
        if neighbours:
            console().print()
            _print_concepts(heading, neighbours)
    console().print("\n".join(["", *map(listed, view.stories)]))
    if len(view.stories) < view.support:
        say(f"Showing {len(view.stories):,} of {size}. See more with --limit.")
