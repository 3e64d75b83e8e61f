"""`connect`, `score`, `chains` and `concepts`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Exit, Option

from storygraph.chains.markdown import as_markdown, coverage, grounds, verdict
from storygraph.errors import require
from storygraph.model.chain import Chain, Concept, ConceptView, Influence, Link, Method, NoChain, Scoring, Step
from storygraph.model.printable import printable
from storygraph.workspace import connecting

from .common import Db, Json, asking, console, counted, line, opened, print_json, say, table

NO_CHAIN = 3
END = "An id, a URL, an event's id, or words to search for."
Markdown = Annotated[bool, Option("--markdown", help="Print a Markdown brief with citations.")]
Brief = Annotated[bool, Option("--brief", help="Print the stories without the reasons for each link.")]


def connect(
    a: Annotated[str, Argument(help=f"The first story. {END}")],
    b: Annotated[str, Argument(help=f"The last story. {END}")],
    length: Annotated[int | None, Option(help="How many stories, the ends included. Default: up to 8.")] = None,
    via: Annotated[list[str] | None, Option(metavar="STORY", help="Go through this story. May be repeated.")] = None,
    avoid: Annotated[
        list[str] | None,
        Option(metavar="WHAT", help="Leave out a story, an event, or all stories with these words. May be repeated."),
    ] = None,
    alternatives: Annotated[int, Option(metavar="N", help="Also find up to N chains through other events.")] = 0,
    method: Annotated[
        Method, Option(help="storyline seeks turning points; shortest seeks the least total distance.")
    ] = "storyline",
    max_distance: Annotated[float | None, Option(help="The longest Soergel distance of a link, up to 1.")] = None,
    clique: Annotated[int | None, Option(help="With --method shortest: the neighbours tried at each step.")] = None,
    brief: Brief = False,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Find how one story led to another, and save the chain. Exits with 3 if no chain is credible.

    Examples:

    storygraph connect "storm breaches sea wall" "election result"

    storygraph connect E3 E41 --via "inquiry opens" --length 6 --markdown > brief.md
    """
    require({"Choose one of --json and --markdown": not (as_json and markdown)})
    with opened(db) as session:
        try:
            chain = connecting.connect(
                session,
                a,
                b,
                length=length,
                via=via or (),
                avoid=avoid or (),
                alternatives=alternatives,
                method=method,
                max_distance=max_distance,
                clique=clique,
            )
        except NoChain as refusal:
            _say_refusal(refusal)
            if as_json:
                print_json(refusal.as_json())
            raise Exit(NO_CHAIN) from None
    _print(chain, as_json, markdown, brief=brief)


def score(
    stories: Annotated[list[str], Argument(help="The stories in order, which may repeat; or a saved chain's id.")],
    influence: Annotated[
        Influence, Option(help="A word's influence: direct is one step through it; walk is a random walk.")
    ] = "direct",
    k_total: Annotated[float | None, Option(help="Words active over the whole chain. Default: one a link.")] = None,
    k_trans: Annotated[float, Option(help="Words active on any one link.")] = Scoring.k_trans,
    theta: Annotated[float, Option(help="Dispersion penalises stories within this distance.")] = Scoring.theta,
    brief: Brief = False,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Score any chain: minedge and its rank among random chains, dispersion and redundancy.

    Examples:

    storygraph score s001 s014 s052 s140

    storygraph score K3f9a1c07be --influence walk --k-trans 2
    """
    require({"Choose one of --json and --markdown": not (as_json and markdown)})
    with asking(db) as snapshot:
        chain = connecting.score(snapshot, stories, influence=influence, k_total=k_total, k_trans=k_trans, theta=theta)
    _print(chain, as_json, markdown, brief=brief)


def chains(
    chain_id: Annotated[str | None, Argument(metavar="[ID]", help="Print this chain in full.")] = None,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List the saved chains, oldest first, or print one.

    Examples:

    storygraph chains

    storygraph chains K3f9a1c07be --markdown > brief.md
    """
    require({"Choose one of --json and --markdown": not (as_json and markdown)})
    with asking(db) as snapshot:
        saved = [connecting.chain(snapshot, chain_id)] if chain_id else connecting.chains(snapshot)
    if not saved:
        say("No chain is saved yet. Find one with `storygraph connect A B`.")
    elif chain_id or as_json or markdown:
        for chain in saved:
            _print(chain, as_json, markdown)
    else:
        listing = table("Chain", "Stories", "Minedge", "From", "To", wide=["From", "To"], right=["Stories", "Minedge"])
        for chain in saved:
            ends = (f"{step.day} {line(step.title)}" for step in (chain.stories[0], chain.stories[-1]))
            listing.add_row(chain.id, str(len(chain.stories)), f"{chain.minedge:.3g}", *ends)
        console().print(listing)


def concepts(
    words: Annotated[list[str] | None, Argument(help="Words that the concepts must have; or one concept's id.")] = None,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", min=0, help="At most this many; 0 for all. Default: 20, or all with --json."),
    ] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List concepts (key terms that stories share), largest first; or walk from one to its neighbours and stories.

    Examples:

    storygraph concepts sea wall

    storygraph concepts C5be1d40c9a27f3
    """
    from storygraph.workspace.connecting import is_concept_id

    name, most = " ".join(words or []), (None if as_json else 20) if limit is None else limit or None
    with asking(db) as snapshot:
        if is_concept_id(name):
            view = connecting.concept(snapshot, name, limit=most)
            print_json(asdict(view)) if as_json else _print_concept(view)
            return
        found = connecting.concepts(snapshot, name, limit=most)
    if not found:
        say("No concept matches. Only a story's most telling words are in the lattice, so try fewer.")
    elif as_json:
        for concept in found:
            print_json(asdict(concept))
    else:
        _print_concepts("Concept", found)
        say("See a concept's stories and neighbours with `storygraph concepts ID`.")


def print_chain(chain: Chain, brief: bool = False) -> None:
    """A timeline for the terminal, followed by the chain's alternatives."""
    from rich.table import Column, Table
    from rich.text import Text

    for number, each in enumerate([chain, *chain.alternatives]):
        timeline = Table.grid(Column(style="cyan", no_wrap=True), Column(), Column(overflow="fold"), padding=(0, 1))
        for place, step in enumerate(each.stories):
            timeline.add_row(step.day, "●", Text(line(step.title), "bold"))
            timeline.add_row(
                "", "", Text(line(" · ".join(filter(None, [step.id, step.source, coverage(step)]))), "dim")
            )
            for link in each.links[place : place + 1]:
                for mark, text, style in _link_lines(link, brief, active=each.method == "given"):
                    timeline.add_row("", mark, Text(line(text), style))
        if number:
            console().print(f"\nAlternative {number}", style="bold underline")
        console().print(timeline)
        console().print(f"\n{'Score' if each.method == 'given' else 'Chain ' + each.id}: {verdict(each)}")


def _link_lines(link: Link, brief: bool, active: bool) -> list[tuple[str, str, str]]:
    """Each line's mark, text and style."""
    lines = [("↓", "WEAK LINK: these two stories have little in common", "yellow")] * link.weak
    if brief:
        return lines
    lines.append(("" if link.weak else "↓", grounds(link), "green"))
    if active:
        words = ", ".join(f"{word} {level:.2f}" for word, level in link.active.items()) or "none"
        lines.append(("", f"strength: {link.strength:.3g}; active: {words}", "green"))
    quotes = [("", f"{side} “{sentence}”", "italic") for side, sentence in zip("↑↓", link.sentences) if sentence]
    return [*lines, *quotes, ("", "", "")]


def _print(chain: Chain, as_json: bool, markdown: bool, brief: bool = False) -> None:
    if as_json:
        print_json(chain.as_json())
    elif markdown:
        print(printable(as_markdown(chain)), end="")
    else:
        print_chain(chain, brief)


def _say_refusal(refusal: NoChain) -> None:
    say(str(refusal))
    for heading, steps in ("From the first story:", refusal.forward), ("Towards the last:", refusal.backward):
        say("\n".join([heading, *(f"  {_listed(step)}" for step in steps)]))


def _listed(step: Step) -> str:
    return line(f"{step.day}  {step.title} ({step.id})")


def _print_concepts(heading: str, found: Iterable[Concept]) -> None:
    listing = table(heading, "Stories", "Terms", wide=["Terms"], right=["Stories"])
    for concept in found:
        listing.add_row(concept.id, f"{concept.support:,}", line(", ".join(concept.terms)))
    if listing.rows:
        console().print(listing)


def _print_concept(view: ConceptView) -> None:
    size = counted(view.support, "story", "stories")
    console().print(f"{view.id}  {line(', '.join(view.terms))} ({size})", style="bold")
    for heading, neighbours in ("Broader", view.broader), ("Narrower", view.narrower):
        if neighbours:
            console().print()
            _print_concepts(heading, neighbours)
    console().print("\n".join(["", *map(_listed, view.stories)]))
    if len(view.stories) < view.support:
        say(f"Showing {len(view.stories):,} of {size}. See more with --limit.")
