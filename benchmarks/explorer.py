"""Every page of the explorer against one `storygraph connect` process.

    python benchmarks/explorer.py CORPUS.jsonl[.gz] [A B]
    python benchmarks/explorer.py STORE.db [A B]

A and B are the ends of the chain; the default suits reuters. "First" is the page's first request to a server that was
started for it, so nothing is loaded yet. "Later" is the median of further requests. A given store is copied first.
"""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from common import rows, seconds, visible

import storygraph
from storygraph.web.controls import Controls
from storygraph.web.wording import href
from storygraph.workspace.facade import Workspace

DEFAULT_ENDS = "Ecuador suspends oil exports earthquake", "Ecuador will resume limited oil production"
COMMAND = [sys.executable, "-m", "storygraph.cli"]
REPEATS = 5


def pages(graph: Workspace, start: str, goal: str) -> dict[str, str]:
    """Where a page has a subject, it is the store's largest. One that the store lacks is left out."""
    try:
        chain = graph.connect(start, goal)
    except storygraph.NoChain:
        chain = graph.save_chain(graph.score([start, goal]))
    (event,) = graph.events(limit=1)
    storyline = max(graph.storylines(), key=lambda each: each.size, default=None)
    name, concepts = next((each.text for each in graph.names(limit=1)), None), graph.concepts(limit=1)
    first, middle, last = (chain.stories[at].id for at in (0, len(chain.stories) // 2, -1))
    controls, word = Controls(first, last).showing(chain), event.words[0]
    addresses = {
        "home": "/",
        "search": href("/", q=word),
        "search for a name": name and href("/", q=name),
        "storylines": "/storylines",
        "storyline": storyline and f"/storylines/{storyline.id}",
        "events": "/events",
        "events, last page": href("/events", sort="oldest", page=10**8),
        "event": f"/events/{event.id}",
        "stories": "/stories",
        "stories, searched": href("/stories", q=word),
        "story": href("/story", id=middle),
        "names": "/names",
        "name": name and href("/name", text=name),
        "timeline of the store": "/timeline",
        "what came next": href("/after", id=first),
        "digest": "/digest",
        "concept": concepts and f"/concepts/{concepts[0].id}",
        "picking two stories": href("/connect", from_words=start, to_words=goal),
        "chain": controls.reset(),
        "chain, a step pinned": controls.pinning(middle),
        "chain, a step dropped": controls.dropping(middle),
        "chain with alternatives": controls.with_alternatives(),
        "saved chain": f"/chains/{chain.id}",
        "briefing": "/report",
        "storyline's report": storyline and f"/report/{storyline.id}",
    }
    return {page: address for page, address in addresses.items() if address}


@contextmanager
def server(db: str) -> Iterator[str]:
    command = [*COMMAND, "serve", "--port", "0", "--db", db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip().rstrip("/")
        finally:
            process.terminate()


def main(source: str, start: str = DEFAULT_ENDS[0], goal: str = DEFAULT_ENDS[1]) -> None:
    opener = build_opener(ProxyHandler({}))

    def fetch(url: str) -> None:
        opener.open(url).read()

    def connect() -> None:
        subprocess.run([*COMMAND, "connect", start, goal, "--db", db], check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as folder:
        db = str(Path(folder, "store.db"))
        if source.endswith(".db"):
            with storygraph.open(source) as given:
                given.copy(db)
        with storygraph.open(db) as graph:
            if not source.endswith(".db"):
                graph.ingest(visible(rows(Path(source))))
                graph.detect()
            addresses, stories = pages(graph, start, goal), graph.status()["stories"]
        process = statistics.median(seconds(connect) for _ in range(REPEATS))
        print(f"{stories:,} stories. One `storygraph connect` process: {1000 * process:.0f} ms\n")
        print(f"{'Page':26}{'First, ms':>10}{'Later, ms':>11}")
        slowest = 0.0
        for name, address in addresses.items():
            with server(db) as url:
                first, *later = (seconds(fetch, url + address) for _ in range(1 + REPEATS))
            print(f"{name:26}{1000 * first:10.0f}{1000 * statistics.median(later):11.0f}", flush=True)
            slowest = max(slowest, first, *later)
        print(f"\nThe slowest request took {slowest / process:.2f} of the process's time.")


if __name__ == "__main__":
    main(*sys.argv[1:])
