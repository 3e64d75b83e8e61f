"""Whether stories that come a day at a time get the names that they get in a store built at once.

Usage: python benchmarks/names.py CORPUS

The corpus's last STORIES are taken, and the last DAILY of them are added by day and compared.
"""

import sys
from itertools import groupby
from pathlib import Path

from common import ingested, rows, visible

from storygraph.store.layout.names import MENTIONS, NAME_KEY
from storygraph.workspace.facade import Workspace

STORIES, DAILY = 1700, 500  # too little growth for the store to find its names afresh


def mentions(graph: Workspace, ids: list[str], only_about: bool) -> set[tuple[str, int]]:
    with graph.reading() as snapshot:
        lengths, entries = snapshot[MENTIONS].get(snapshot.numbers_of(ids))
        stories = [story for story, length in zip(ids, lengths) for _ in range(length)]
        pairs = zip(stories, snapshot[NAME_KEY][entries["name"]].tolist())
        return {pair for pair, about in zip(pairs, entries["about"]) if about or not only_about}


def main() -> None:
    stories = rows(Path(sys.argv[1]))[-STORIES:]
    with ingested(stories) as built, ingested(stories[:-DAILY]) as grown:
        built.detect()
        grown.detect()
        for _, day in groupby(stories[-DAILY:], lambda story: story["published"][:10]):
            grown.ingest(visible(list(day)))
            grown.detect()
        ids = [story["id"] for story in stories[-DAILY:]]
        for label, only_about in (("mentions", False), ("about", True)):
            one, other = (mentions(graph, ids, only_about) for graph in (built, grown))
            print(f"{label}: {2 * len(one & other) / (len(one) + len(other)):.3f} agreement (Dice)")


if __name__ == "__main__":
    main()
