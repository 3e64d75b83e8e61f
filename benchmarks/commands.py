"""Every command, as a whole process, on a small and a large part of a corpus.

Usage: python benchmarks/commands.py CORPUS [--neo4j]

With --neo4j, the same commands also run on a throw-away server.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import process, rows, visible, write

import storygraph

SIZES = (300, 20_000)


def timings(stories: list[dict[str, Any]], db: str, folder: Path) -> Iterator[tuple[str, float]]:
    def timed(name: str, *arguments: object) -> tuple[str, float]:
        return name, process(*(arguments or name.split()), "--db", db)[0]

    stories = [story | {"week": number // 50} for number, story in enumerate(stories)]  # labels for `evaluate`
    yield timed("ingest", "ingest", write(stories[:-20], folder / "old.jsonl"))
    yield timed("ingest again", "ingest", folder / "old.jsonl")
    yield timed("detect")
    new = write(stories[-20:], folder / "new.jsonl")
    os.utime(new, (0, 0))  # `watch` waits for a fresh file to settle
    yield timed("watch, 20 stories", "watch", new, "--once")
    with storygraph.open(db) as graph:
        event = graph.events(limit=1)[0]
        ends = event.first_story, graph.stories(event=event.id)[-1].id
        storyline = graph.storylines(limit=1)
    for name in (
        "status",
        "storylines",
        "timeline",
        "digest",
        "names",
        "events",
        "stories",
        "topics",
        "concepts",
        "stories --json",
        "events --json",
    ):
        yield timed(name)
    yield timed("timeline of a storyline", "timeline", *(each.id for each in storyline))
    yield timed("before", "before", ends[1])
    yield timed("after", "after", ends[0])
    yield timed("search", "search", *event.words[:2])
    yield timed("show", "show", ends[1])
    yield timed("connect", "connect", *ends)
    yield timed("connect --method shortest", "connect", *ends, "--method", "shortest")
    yield timed("score --influence walk", "score", *ends, "--influence", "walk")
    yield timed("evaluate", "evaluate", "--labels", "week")
    yield timed("report", "report", "--output", "-")
    yield timed("export CSV", "export", "--format", "csv")
    yield timed("export GraphML", "export", "graph")
    yield timed("copy to a file", "copy", folder / "copy.db")
    yield timed("remove a story", "remove", ends[0])
    if "://" not in db:  # on Neo4j these would only time writing the graph again
        for options in ("--scheme lgt", "--scheme pz", "--scheme blend --online"):
            yield timed(f"detect --rebuild {options}")


def main() -> None:
    stories, columns = visible(rows(Path(sys.argv[1]))), {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            columns[f"{min(size, len(stories)):,}"] = dict(timings(stories[:size], f"{folder}/news.db", Path(folder)))
    if "--neo4j" in sys.argv:
        sys.path.append(str(Path(__file__).parents[1] / "tests"))
        from neo4j_server import running_server

        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder, running_server() as server:
                os.environ.update(server.environment)
                columns[f"Neo4j {min(size, len(stories)):,}"] = dict(
                    timings(stories[:size], server.address, Path(folder))
                )
    print(f"{'seconds':42}", *(f"{name:>13}" for name in columns))
    for name in next(iter(columns.values())):
        print(f"{name:42}", *(f"{column[name]:13.2f}" if name in column else " " * 13 for column in columns.values()))


if __name__ == "__main__":
    main()
