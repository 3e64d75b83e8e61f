"""Whole commands beside the best assembled pipeline, and on a corpus multiplied many times.

Usage: python benchmarks/pipeline.py CORPUS [TIMES...]

Each multiple is shifted in time and has its own spelling of all but the commonest words, so the vocabulary grows too.
"""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Any

from common import process, rows, visible, write

import storygraph

NEW = 100
WORD = re.compile(r"[A-Za-z]{2,}")


def multiplied(stories: list[dict[str, Any]], times: int) -> Iterator[dict[str, Any]]:
    common = dict(Counter(WORD.findall(" ".join(story["text"] for story in stories).lower())).most_common(300))
    marked = [
        {
            key: WORD.sub(lambda word: word[0] + "\0" * (word[0].lower() not in common), story[key])
            for key in ("title", "text")
        }
        for story in stories
    ]
    span = datetime.fromisoformat(stories[-1]["published"]) - datetime.fromisoformat(stories[0]["published"])
    for copy in range(times - 1, 0, -1):
        ending = "".join("bcfghjkpvz"[int(digit)] for digit in f"{copy:02}")
        for story, texts in zip(stories, marked):
            published = datetime.fromisoformat(story["published"]) - (span + timedelta(days=30)) * copy
            respelt = {key: text.replace("\0", ending) for key, text in texts.items()}
            yield story | respelt | {"id": f"{story['id']}{ending}", "published": published.isoformat()}
    yield from stories


def distant_ends(db: Path, count: int = 9) -> list[tuple[str, str]]:
    """The first stories of large events, each with the last story that has its first two key words."""
    with storygraph.open(db) as graph:
        found = [
            (event, graph.search(" ".join(event.words[:2]), limit=None)) for event in graph.events(limit=4 * count)
        ]
    ends = [(event, max(stories, key=lambda story: story.published)) for event, stories in found]
    return [(event.first_story, last.id) for event, last in ends if last.published > event.end + timedelta(days=7)][
        :count
    ]


def main() -> None:
    stories, ends = visible(rows(Path(sys.argv[1]))), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        process("demo", "--output", folder / "demo.html")  # compiles the kernels
        peer, _ = process(
            write(stories[:-NEW], folder / "old.jsonl"), program=[str(Path(__file__).with_name("assembled_lgt.py"))]
        )
        imports = median(process(program=["-c", "import numpy, scipy.sparse"])[0] for _ in range(5))
        print(f"Assembled pipeline {peer:.1f} s; importing NumPy and SciPy {imports:.2f} s")
        print("  stories   ingest   detect  100 more  connect  peak GiB  disk GiB  peer/ours")
        for times in [1, *map(int, sys.argv[2:])]:
            db = folder / f"{times}.db"
            old = write(multiplied(stories[:-NEW], times), folder / "old.jsonl")
            runs = [process("ingest", old, "--db", db), process("detect", "--db", db)]
            runs += [
                process("ingest", write(stories[-NEW:], folder / "new.jsonl"), "--db", db),
                process("detect", "--db", db),
            ]
            (ingest, detect, *more), memory = zip(*runs)
            ends = ends or distant_ends(db)
            connect = median(process("connect", *pair, "--db", db)[0] for pair in ends)
            ratio = f"{peer / (ingest + detect):10.1f}" if times == 1 else ""
            print(
                f"{times * (len(stories) - NEW):9,}{ingest:9.2f}{detect:9.2f}{sum(more):10.2f}{connect:9.2f}"
                f"{max(memory):10.2f}{db.stat().st_size / 2**30:10.2f} {ratio}",
                flush=True,
            )
            db.unlink()


if __name__ == "__main__":
    main()
