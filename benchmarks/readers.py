"""How fast each format is read, and how fast stories are found to be in a store already.

Usage: python benchmarks/readers.py CORPUS.jsonl[.gz]

The corpus is written again in each format. Times are CPU seconds, the best of three, without imports.
"""

import csv
import gzip
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import openpyxl
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from common import rows

import storygraph
from storygraph.model.printable import printable
from storygraph.model.story import Story
from storygraph.reading import read

COLUMNS = ("id", "published", "title", "text")
FEED_ITEMS = 1000  # feeds are short


def exports(stories: list[dict[str, str]], folder: Path) -> Iterator[Path]:
    lines = "".join(json.dumps(story) + "\n" for story in stories).encode()
    items = "".join(
        f"<item><guid>{escape(story['id'])}</guid><pubDate>{story['published']}</pubDate>"
        f"<title>{escape(story['title'])}</title><description>{escape(story['text'])}</description></item>"
        for story in stories[:FEED_ITEMS]
    )
    (folder / "a.jsonl").write_bytes(lines)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines, 6))
    (folder / "a.json").write_text(json.dumps({"articles": stories}))
    (folder / "a.rss").write_text(f'<rss version="2.0"><channel>{items}</channel></rss>', encoding="utf-8")
    grid = [list(COLUMNS), *(list(story.values()) for story in stories)]
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(grid)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in grid:
        sheet.append(cells)
    book.save(folder / "a.xlsx")
    columns: dict[str, Any] = {name: Array([story[name] for story in stories], DataType.string()) for name in COLUMNS}
    write_parquet(Table.from_pydict(columns), folder / "a.parquet")
    yield from sorted(folder.iterdir())


def stories_in(path: Path) -> list[Story]:
    return [found for found in read(path) if isinstance(found, Story)]


def report(label: str, count: int, action: Callable[[], object]) -> None:
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    print(f"{label:<26}{count:>9,}{min(times):>9.3f}{min(times) / count * 1e6:>12.1f}")


def main(corpus: Path) -> None:
    stories = [{name: printable(row.get(name) or "") for name in COLUMNS} for row in rows(corpus)]
    print(f"{'':<26}{'stories':>9}{'seconds':>9}{'µs a story':>12}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path in exports(stories, folder):
            report(f"read {path.name[2:]}", len(stories_in(path)), partial(stories_in, path))
        with storygraph.open(folder / "store.db") as graph:
            graph.ingest(folder / "a.jsonl")
            report("ingest, all already there", len(stories), partial(graph.ingest, folder / "a.jsonl"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
