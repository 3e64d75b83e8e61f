"""`search`."""

import re
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from storygraph.errors import UsageError
from storygraph.model.kind import KindName
from storygraph.workspace.finding.matching.filters import Filters
from storygraph.workspace.finding.searching import results
from storygraph.workspace.finding.views import views

from .common import Db, Json, Limit, Since, Until, asking, most, say, say_rest
from .listings import print_stories


def search(
    words: Annotated[
        list[str] | None, Argument(help='Words, in any of their forms; "exact phrases"; this OR that; -unwanted.')
    ] = None,
    outlet: Annotated[str | None, Option(metavar="WORDS", help="Only from outlets with this in their name.")] = None,
    kind: Annotated[KindName | None, Option(help="Only stories of this kind.")] = None,
    topic: Annotated[str | None, Option(metavar="ID", help="Only stories whose largest topic is this.")] = None,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Only stories that mention this name.")] = None,
    about: Annotated[str | None, Option(metavar="NAME", help="Only stories that are about this name.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="Only stories in this language.")] = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Find stories by their words, best first.

    Examples:

    storygraph search sea wall inquiry

    storygraph search '"sea wall"'

    storygraph search "sea wall" flood OR storm -insurance --kind report

    storygraph search --about "Port Authority" --outlet Herald
    """
    filters = Filters(since, until, outlet, kind, topic, name, about, language)
    if words is None and not filters:
        raise UsageError("Give some words to look for, or a filter such as --name.")
    with asking(db) as snapshot:
        found = results(snapshot, _query(words or []), filters)
        shown = found.numbers[: most(limit, as_json)]
        print_stories(views(snapshot, shown), as_json)
    for note in found.notes:
        say(note)
    say_rest(len(shown), len(found.numbers), "story", "stories")


def _query(arguments: list[str]) -> str:
    """The shell has taken the quotes off a phrase. An argument that stands alone is a whole query, though."""
    if len(arguments) == 1:
        return arguments[0]
    phrases = (re.fullmatch(r'(-?)([^"]+ [^"]+)', argument.strip()) for argument in arguments)
    return " ".join(
        found.expand(r'\1"\2"') if found and not re.search(r" OR | -\w", argument) else argument
        for found, argument in zip(phrases, arguments)
    )


class _WithUnwantedWords(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A space keeps -nuclear from being read as -n uclear."""
        return super().parse_args(ctx, [f" {arg}" if re.match(r'-(?:[^\W\d]{2}|")', arg) else arg for arg in args])


search.parsed_by = _WithUnwantedWords  # type: ignore[attr-defined]
