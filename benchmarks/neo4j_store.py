"""Neo4j with a 1 GB heap: loading against plain UNWIND + MERGE, and `connect` against the embedded store.

    python benchmarks/neo4j_store.py CORPUS.jsonl[.gz] [A B]

A and B are the ends of the chain; the default suits reuters. It starts its own throw-away server.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from common import rows, seconds, visible
from explorer import DEFAULT_ENDS
from neo4j import Driver

import storygraph
from storygraph.model.arrays import pieces
from storygraph.workspace.facade import Workspace
from storygraph.workspace.sharing.graphing import view

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from neo4j_server import running_server

BATCH, ADDED, UPDATES, REPEATS, WARM_UP = 10_000, 100, 5, 9, 3000
OURS = """RETURN COUNT { (:_Storygraph) }, COUNT { (:_Storygraph)-->() }"""


def plain_load(graph: Workspace, driver: Driver) -> tuple[float, int, int]:
    """The usual recipe, with a uniqueness constraint on each label. Making the rows is not timed."""
    total, counts = 0.0, defaultdict[str, int](int)

    def write(query: str, batch: list[dict[str, Any]]) -> None:
        nonlocal total
        for start in range(0, len(batch), BATCH):
            total += seconds(driver.execute_query, query, {"rows": batch[start : start + BATCH]})
        counts["nodes" if "key" in batch[0] else "relationships"] += len(batch)

    with graph.reading() as snapshot:
        graph_view = view(snapshot, None, None)
        for kind, nodes, columns in graph_view.node_batches():
            names = graph_view.names[nodes]
            driver.execute_query(f"CREATE CONSTRAINT IF NOT EXISTS FOR (node:Plain{kind}) REQUIRE node.key IS UNIQUE")
            batch = [
                {"key": key, "properties": dict(zip(columns, rest))} for key, *rest in zip(names, *columns.values())
            ]
            write(f"UNWIND $rows AS row MERGE (node:Plain{kind} {{key: row.key}}) SET node += row.properties", batch)
        for kind, batches in groupby(graph_view.edge_batches(), attrgetter("kind")):
            batch = [
                {"a": a, "b": b, "properties": dict(zip(columns, rest))}
                for _, sources, targets, columns in batches
                for a, b, *rest in zip(graph_view.names[sources], graph_view.names[targets], *columns.values())
            ]
            source, target = (batch[0][end].partition(":")[0] for end in "ab")
            query = f"""UNWIND $rows AS row
                MATCH (a:Plain{source} {{key: row.a}}) MATCH (b:Plain{target} {{key: row.b}})
                MERGE (a)-[link:{kind}]->(b) SET link += row.properties"""
            write(query, batch)
    return total, counts["nodes"], counts["relationships"]


def warm_up(stories: list[dict[str, Any]], path: str, address: str, driver: Driver) -> None:
    """Load a few stories both ways and delete them, so that neither way pays for Java's compiler."""
    with storygraph.open(path) as graph, driver.session() as session:
        graph.ingest(stories[:-ADDED])
        graph.detect()
        graph.copy(address)
        with storygraph.open(address) as remote:
            remote.ingest(stories[-ADDED:])
            remote.detect()
        plain_load(graph, driver)
        session.run("MATCH ()-[link]->() CALL (link) { DELETE link } IN TRANSACTIONS OF 10000 ROWS").consume()
        session.run("MATCH (node) CALL (node) { DELETE node } IN TRANSACTIONS").consume()


def output(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout


def compare_connect(embedded: str, address: str, ends: list[str]) -> None:
    """Whole processes, in turns. The driver's import is what it adds to the libraries that `connect` loads anyway."""
    runs = {
        db: partial(output, "-m", "storygraph.cli", "connect", *ends, "--json", "--db", db)
        for db in (embedded, address)
    }
    print("same chain on both stores:", json.loads(runs[embedded]()) == json.loads(runs[address]()))
    timed_import = "import scipy.sparse, time; t = time.perf_counter(); import neo4j; print(time.perf_counter() - t)"
    times = [(*map(seconds, runs.values()), float(output("-c", timed_import))) for _ in range(REPEATS)]
    here, there, importing = map(statistics.median, zip(*times))
    print(f"connect: embedded {here:.2f} s, Neo4j {there:.2f} s, of which importing the driver {importing:.2f} s")
    print(f"connect ratio: {(there - importing) / here:.2f} (target: at most 2)")


def main(corpus: str, *ends: str) -> None:
    stories = sorted(visible(rows(Path(corpus))), key=lambda story: story.get("published") or "")
    with tempfile.TemporaryDirectory() as folder, running_server() as server, server.driver() as driver:
        os.environ.pop("NEO4J_DATABASE", None)
        os.environ.update(server.environment)
        warm_up(stories[:WARM_UP], f"{folder}/small.db", server.address, driver)
        path = f"{folder}/embedded.db"
        with storygraph.open(path) as embedded, storygraph.open(server.address) as remote:
            embedded.ingest(stories[: -ADDED * UPDATES])
            embedded.detect()
            ours = seconds(embedded.copy, server.address)
            held = tuple(driver.execute_query(OURS).records[0])
            plain, *written = plain_load(embedded, driver)
            assert held == tuple(written), "both loads must write the same graph"
            print(f"{held[0]:,} nodes and {held[1]:,} relationships: copy {ours:.1f} s, plain MERGE {plain:.1f} s")
            print(f"loading ratio: {plain / ours:.2f} (target: at least 4)")
            for name, graph in (("embedded", embedded), ("Neo4j", remote)):
                batches = pieces(stories[-ADDED * UPDATES :], ADDED)
                times = [seconds(graph.ingest, batch) + seconds(graph.detect) for batch in batches]
                each = ", ".join(f"{time:.2f}" for time in times)
                print(
                    f"ingest and detect {ADDED} more stories, {name}: median {statistics.median(times):.2f} s ({each})"
                )
        events = [output("-m", "storygraph.cli", "stories", "--json", "--db", db) for db in (path, server.address)]
        print("same stories and events on both stores:", events[0] == events[1])
        compare_connect(path, server.address, list(ends or DEFAULT_ENDS))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
