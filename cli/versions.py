"""`versions` and `prefer`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument

from storygraph.model.printable import printable

from .common import Db, Json, asking, line, opened, print_json, say, when

Story = Annotated[str, Argument(help="An id or a URL.")]


def versions(story: Story, as_json: Json = False, db: Db = None) -> None:
    """Print every wording that a story has had.

    Examples:

    storygraph versions s017

    storygraph versions https://lake.example/a/storm-1 --json
    """
    from storygraph.workspace.loading import versions

    with asking(db) as snapshot:
        found = versions.versions(snapshot, story)
    for version in found:
        if as_json:
            print_json(asdict(version))
            continue
        facts = [when(version.published, version.day_only), f"ingest {version.ingest}"]
        if version.updated:
            facts.append(f"updated {when(version.updated, False)}")
        if version.prevails:
            facts.append("prevails")
        print(f"Version {version.version} ({', '.join(facts)})\n{line(version.title)}\n\n{printable(version.text)}\n")


def prefer(
    story: Story,
    version: Annotated[int, Argument(help="Its number, as `show` and `versions` list it.")],
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Make another version of a story the one that is shown and analysed.

    Examples:

    storygraph prefer s017 1
    """
    from storygraph.workspace.loading import versions

    with opened(db) as session:
        chosen = versions.prefer(session, story, version)
    if as_json:
        print_json(asdict(chosen))
    say(f"Version {chosen.version} prevails. Next: `storygraph detect`.")
