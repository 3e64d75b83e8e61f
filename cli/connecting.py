"""`connect`, `score` and `chains`."""

from typing import Annotated

from typer import Argument, Exit, Option

from storygraph.chains.markdown import as_markdown
from storygraph.errors import require
from storygraph.model.chain import Chain, Influence, Method, NoChain, Scoring

from .chain_output import print_chain, say_refusal
from .common import Db, Json, asking, console, line, opened, print_json, require_one_format, say, table

NO_CHAIN = 3
END = "An id, a URL, an event's id, or words to search for."
Markdown = Annotated[bool, Option("--markdown", help="Print a Markdown brief with citations.")]
Brief = Annotated[bool, Option("--brief", help="Print the stories without the reasons for each link.")]
Scores = Annotated[
    bool, Option("--scores", help="Also print the figures, shared words and quotations behind each link.")
]


def connect(
    a: Annotated[str, Argument(help=f"The first story. {END}")],
    b: Annotated[str, Argument(help=f"The last story. {END}")],
    length: Annotated[
        int | None, Option(help="How many stories, the ends included. Default: as the story needs.")
    ] = None,
    via: Annotated[list[str] | None, Option(metavar="STORY", help="Go through this story. May be repeated.")] = None,
    avoid: Annotated[
        list[str] | None,
        Option(
            metavar="WHAT", help="Leave out a development, an event, or all stories with these words. May be repeated."
        ),
    ] = None,
    alternatives: Annotated[int, Option(metavar="N", help="Also find up to N chains through other events.")] = 0,
    method: Annotated[
        Method, Option(help="storyline seeks turning points; shortest seeks the least total distance.")
    ] = "storyline",
    max_distance: Annotated[float | None, Option(help="The longest Soergel distance of a link, up to 1.")] = None,
    clique: Annotated[int | None, Option(help="With --method shortest: the neighbours tried at each step.")] = None,
    name: Annotated[str | None, Option(help="Save the chain under this name.")] = None,
    brief: Brief = False,
    scores: Scores = False,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Find how one story led to another, and save the chain. Exits with 3 if no chain is credible.

    Examples:

    storygraph connect "storm breaches sea wall" "election result"

    storygraph connect E3 E41 --via "inquiry opens" --length 6 --markdown > brief.md
    """
    from storygraph.workspace.chaining import connecting

    require_one_format(as_json, markdown)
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
                name=name,
            )
        except NoChain as refusal:
            say_refusal(refusal)
            if as_json:
                print_json(refusal.as_json())
            raise Exit(NO_CHAIN) from None
    _print(chain, as_json, markdown, brief, scores)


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
    """Judge any chain: a verdict, minedge and its rank among rivals, dispersion and redundancy.

    Examples:

    storygraph score s001 s014 s052 s140

    storygraph score K3f9a1c07be --influence walk --k-trans 2
    """
    from storygraph.workspace.chaining import connecting

    require_one_format(as_json, markdown)
    with asking(db) as snapshot:
        chain = connecting.score(snapshot, stories, influence=influence, k_total=k_total, k_trans=k_trans, theta=theta)
    _print(chain, as_json, markdown, brief, scores=True)


def chains(
    chain_id: Annotated[str | None, Argument(metavar="[ID]", help="Print this chain in full.")] = None,
    name: Annotated[str | None, Option(help='Give the chain this name; "" takes its name away.')] = None,
    delete: Annotated[bool, Option("--delete", help="Delete the chain. Its stories stay.")] = False,
    scores: Scores = False,
    markdown: Markdown = False,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """List the saved chains, oldest first; or print, name or delete one.

    Examples:

    storygraph chains

    storygraph chains K3f9a1c07be --markdown > brief.md

    storygraph chains K3f9a1c07be --name "From the storm to the election"
    """
    from storygraph.workspace.chaining import keeping

    require_one_format(as_json, markdown)
    require(
        {
            "Choose one of --name and --delete": name is None or not delete,
            "--name and --delete need a chain's id": bool(chain_id) or (name is None and not delete),
        }
    )
    with opened(db) as session:
        with session.reading() as snapshot:
            saved = [keeping.chain(snapshot, chain_id)] if chain_id else keeping.chains(snapshot)
        if delete:
            say(f"Deleted chain {keeping.delete_chain(session, saved[0].id).id}.")
            if not as_json:
                return
        if name is not None:
            saved = [keeping.save_chain(session, saved[0], name)]
    if not saved:
        say("No chain is saved yet. Find one with `storygraph connect A B`.")
    elif chain_id or as_json or markdown:
        for chain in saved:
            _print(chain, as_json, markdown, False, scores)
    else:
        listing = table(
            "Chain", "Name", "Stories", "Verdict", "From", "To", wide=["Name", "From", "To"], right=["Stories"]
        )
        for chain in saved:
            ends = (f"{step.day} {line(step.title)}" for step in (chain.stories[0], chain.stories[-1]))
            listing.add_row(chain.id, line(chain.name or ""), str(len(chain.stories)), chain.verdict or "", *ends)
        console().print(listing)


def _print(chain: Chain, as_json: bool, markdown: bool, brief: bool, scores: bool) -> None:
    if as_json:
        print_json(chain.as_json())
    elif markdown:
        print(as_markdown(chain, scores), end="")
    else:
        print_chain(chain, brief, scores)
