"""What the benchmarks share: reading a corpus, loading it, and timing."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import storygraph
from storygraph.model.settings import Settings
from storygraph.store.window import Window
from storygraph.workspace.detecting import analyse
from storygraph.workspace.facade import Workspace

VISIBLE = ("id", "published", "title", "text", "source")  # other fields may give labels away


def rows(path: Path) -> list[dict[str, Any]]:
    """A corpus in JSON Lines, gzipped or not."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def visible(stories: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{key: story[key] for key in VISIBLE if key in story} for story in stories]


@contextmanager
def ingested(stories: list[dict[str, Any]]) -> Iterator[Workspace]:
    """A temporary store that holds what a detector may see of these stories."""
    with tempfile.TemporaryDirectory() as folder, storygraph.open(Path(folder, "benchmark.db")) as graph:
        graph.ingest(visible(stories))
        yield graph


@contextmanager
def analysed(stories: list[dict[str, Any]], settings: Settings) -> Iterator[Window]:
    """All the stories as one window, after `detect` with these settings."""
    with ingested(stories) as graph, graph.session.writing() as snapshot:
        analyse(snapshot, settings, rebuild=False)
        yield snapshot.window(snapshot.all_stories())


def seconds(action: Callable[..., object], *arguments: object, repeats: int = 1) -> float:
    """The best wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def write(stories: Iterable[dict[str, Any]], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(story) + "\n" for story in stories)
    return path


def process(*arguments: object, program: Sequence[str] = ("-m", "storygraph.cli")) -> tuple[float, float]:
    """Run a whole command. Returns its wall seconds and its peak memory in GiB. Finding no chain is no failure."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        child = subprocess.Popen(
            [sys.executable, *program, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 3):
            messages.seek(0)
            sys.exit(f"{arguments} failed: {messages.read().decode()}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20
