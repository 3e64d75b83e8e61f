"""What the benchmarks share: reading a corpus, building its columns, and timing."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from storygraph.model.corpus import Corpus
from storygraph.model.story import Story
from storygraph.text.indexing import Indexer, empty_corpus
from storygraph.text.languages import language

VISIBLE = ("id", "published", "title", "text", "source")  # other fields may give labels away


def rows(path: Path) -> list[dict[str, Any]]:
    """A corpus in JSON Lines, gzipped or not."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def visible(stories: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{key: story[key] for key in VISIBLE if key in story} for story in stories]


def corpus_of(stories: list[dict[str, Any]]) -> Corpus:
    """The columns that `ingest` would make, without a store."""

    def story(row: dict[str, Any]) -> Story:
        date = row.get("published") or ""
        published = datetime.fromisoformat(date).replace(tzinfo=UTC) if date else None
        return Story(row["id"], row["title"], row["text"], published, len(date) == 10, row.get("source"))

    indexer = Indexer(empty_corpus(), language("english"))
    indexer.put([story(row) for row in stories])
    return indexer.finish()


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
