"""`search`."""

from typing import Annotated

from typer import Argument

from storygraph.workspace import searching

from .common import Db, Json, Limit, Since, Until, asking, most, say_rest
from .listings import print_stories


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
    with asking(db) as snapshot:
        found = searching.search(snapshot, " ".join(words), since=since, until=until, limit=most(limit, as_json))
    print_stories(found, as_json)
    say_rest(len(found), len(found), "story", "stories")
