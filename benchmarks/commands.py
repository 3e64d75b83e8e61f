"""Every command on a small and a large part of a corpus: as a whole process, as a Python call, and in the explorer.

Usage: python benchmarks/commands.py CORPUS [--neo4j] [--stories N]

With --neo4j, all of it also runs on a throw-away server. A call or a page is timed in a workspace that has just been
opened, so it reads all that it needs from the store, but imports nothing.
"""

import logging
import os
import sys
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from common import process, rows, seconds, visible, write
from explorer import pages

import storygraph
from storygraph import web
from storygraph.web.app import create_app
from storygraph.workspace.facade import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from neo4j_server import running_server

SMALL, LARGE, ADDED = 300, 20_000, 20
Stories = list[dict[str, Any]]
Call = Callable[[Workspace], object]
Timing = tuple[str, str, float]  # how it was asked, what was asked, and its seconds


class Job(NamedTuple):
    name: str
    call: Call | None = None
    arguments: list[object] | None = None  # of the command, if they are not its name. Empty if there is no command


def questions(graph: Workspace, start: str, goal: str) -> Iterator[Job]:
    words, lines = graph.event(graph.explain(start).story.event).words[:2], [s.id for s in graph.storylines(limit=1)]
    for name in ("storylines", "names", "events", "stories", "concepts"):
        yield Job(name, partial(getattr(Workspace, name), limit=20))
    for name in ("status", "timeline", "digest", "topics", "chains"):
        yield Job(name, getattr(Workspace, name))
    yield Job("stories --json", Workspace.stories)
    yield Job("events --json", Workspace.events)
    yield Job("timeline of a storyline", lambda g: g.timeline(*lines), ["timeline", *lines])
    yield Job("before", lambda g: g.before(goal), ["before", goal])
    yield Job("after", lambda g: g.after(start), ["after", start])
    yield Job("search", lambda g: g.search(" ".join(words)), ["search", *words])
    yield Job("show", lambda g: g.show(goal), ["show", goal])
    yield Job("versions", lambda g: g.versions(goal), ["versions", goal])
    yield Job("connect", lambda g: g.connect(start, goal), ["connect", start, goal])
    shortest, walk = ["connect", start, goal, "--method", "shortest"], ["score", start, goal, "--influence", "walk"]
    yield Job("connect --method shortest", lambda g: g.connect(start, goal, method="shortest"), shortest)
    yield Job("score --influence walk", lambda g: g.score([start, goal], influence="walk"), walk)
    yield Job("evaluate", lambda g: g.evaluate("week"), ["evaluate", "--labels", "week"])
    yield Job("report", web.report_html, ["report", "--output", "-"])
    yield Job("export CSV", lambda g: g.export(os.devnull, format="csv"), ["export", "--format", "csv"])
    yield Job("export GraphML", lambda g: g.export(os.devnull, format="graphml"), ["export", "graph"])
    yield Job("NetworkX graph", Workspace.graph, [])
    if graph.session.store.shows_graph:
        yield Job("browse", Workspace.browse, ["browse", "--no-open"])
        yield Job("publish", Workspace.publish)


def changes(stories: Stories, folder: Path, start: str, goal: str) -> Iterator[Job]:
    """The command and the call each get stories of their own, so that both have something to do."""
    new = [write(stories[-ADDED * (1 + n) :][:ADDED], folder / f"new{n}.jsonl") for n in (1, 0)]
    for path in new:
        os.utime(path, (0, 0))  # `watch` waits for a fresh file to settle
    yield Job("ingest again", lambda g: g.ingest(folder / "old.jsonl"), ["ingest", folder / "old.jsonl"])
    yield Job(f"watch, {ADDED} stories", lambda g: g.watch(new[1], tell=len, once=True), ["watch", new[0], "--once"])
    yield Job("copy to a file", lambda g: g.copy(folder / "called.db"), ["copy", folder / "copy.db"])
    yield Job("prefer", lambda g: g.prefer(goal, 1), ["prefer", start, 1])
    yield Job("remove a story", lambda g: g.remove(goal), ["remove", start])


def timings(stories: Stories, db: str, repeats: int) -> Iterator[Timing]:
    """The best of several `repeats` of a question leaves out what it has to import."""

    def called(call: Call, repeats: int) -> float:
        times = []
        for _ in range(repeats):
            with storygraph.open(db) as graph:
                times.append(seconds(_answer, call, graph))
        return min(times)

    def timed(job: Job, repeats: int = 1) -> Iterator[Timing]:
        if arguments := job.name.split() if job.arguments is None else job.arguments:
            yield "command", job.name, process(*arguments, "--db", db)[0]
        if job.call:
            yield "call", job.name, called(job.call, repeats)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from timed(Job("ingest", arguments=["ingest", write(stories[: -2 * ADDED], folder / "old.jsonl")]))
        yield from timed(Job("detect"))
        with storygraph.open(db) as graph:
            event = graph.events(limit=1)[0]
            start, goal = event.first_story, graph.stories(event=event)[-1].id
            jobs, addresses = list(questions(graph, start, goal)), pages(graph, start, goal)
        for job in jobs:
            yield from timed(job, repeats)
        for page, address in addresses.items():
            yield "page", page, called(partial(_visit, address), repeats)
        for job in changes(stories, folder, start, goal):
            yield from timed(job)
        if "://" not in db:  # on Neo4j these would only time writing the graph again
            for options in ("--scheme lgt", "--scheme pz", "--scheme blend --online"):
                yield from timed(Job(f"detect --rebuild {options}"))


def _answer(call: Call, graph: Workspace) -> None:
    with suppress(storygraph.NoChain):
        call(graph)


def _visit(address: str, graph: Workspace) -> None:
    reply = create_app(graph).test_client().get(address, follow_redirects=True)
    assert reply.status_code == 200, (address, reply.status)


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--neo4j", action="store_true")
    parser.add_argument("--stories", type=int, default=LARGE)
    asked = parser.parse_args()
    logging.getLogger("storygraph").setLevel(logging.ERROR)
    stories = [story | {"week": n // 50} for n, story in enumerate(visible(rows(asked.corpus)))]  # labels to `evaluate`
    parts = {len(part): part for part in (stories[:SMALL], stories[: asked.stories])}
    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))

    def measure(store: str, part: Stories, db: str) -> None:
        for how, what, time in timings(part, db, repeats=1 + (len(part) <= SMALL)):
            tables[how][what][f"{store} {len(part):,}"] = time

    with tempfile.TemporaryDirectory() as folder, storygraph.open(f"{folder}/first.db") as graph:
        graph.ingest(stories[:SMALL])
        graph.detect()  # loads the kernels
    for part in parts.values():
        with tempfile.TemporaryDirectory() as folder:
            measure("file", part, f"{folder}/news.db")
    if asked.neo4j:
        with running_server() as server, server.driver() as driver:
            os.environ.pop("NEO4J_DATABASE", None)
            os.environ.update(server.environment)
            for part in parts.values():
                driver.execute_query("MATCH (node) DETACH DELETE node")
                measure("Neo4j", part, server.address)
    for how, table in tables.items():
        columns = list(dict.fromkeys(column for row in table.values() for column in row))
        print(f"\n{'Seconds for a ' + how:42}", *(f"{column:>13}" for column in columns))
        for what, row in table.items():
            print(f"{what:42}", *(f"{row[column]:13.3f}" if column in row else " " * 13 for column in columns))


if __name__ == "__main__":
    main()
