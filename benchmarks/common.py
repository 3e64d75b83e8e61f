"""What the benchmarks share: reading a corpus, building its columns, and timing."""

import gzip
import json
import time
from collections.abc import Callable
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
