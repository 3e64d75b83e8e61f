"""How Neo4j, which has no snapshots and only small transactions, still shows one whole state at a time.

A write saves its chunks and two journals, which nobody looks at yet, and then creates one Commit node.
Only after that does it change Story nodes. Readers correct what they find on those nodes with the journals:
`redo` holds the new stories until they are all on their nodes, and `undo` the old ones, for readers who began earlier.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, TypeVar

from storygraph.model.header import Header
from storygraph.model.story import Story

Item = TypeVar("Item")
Changes = dict[str, Story | None]  # by id; None where there is no such story

PAGE_BYTES = 1 << 21
_STORY_BYTES = 1000  # a generous allowance for everything but the text


@dataclass
class Commit:
    number: int = 0
    header: str = field(default_factory=lambda: Header().to_json())
    chains: dict[str, str] = field(default_factory=dict)  # each chain's chunk, by id, oldest first
    # The rest is what the graph lacks until the commit is published.
    published: bool = True
    redo: list[str] = field(default_factory=list)
    stale_chains: list[str] = field(default_factory=list)
    stale_columns: bool = False

    @property
    def key(self) -> str:
        return commit_key(self.number)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, state: str, published: bool) -> "Commit":
        found = json.loads(state)
        Header.from_json(found["header"])  # refuses a newer format, whose commits may hold more
        return cls(found["number"], found["header"], found["chains"]) if published else cls(**found)


def commit_key(number: int) -> str:
    return f"commit:{number:012}"


def packed(kind: str, value: object) -> tuple[str, bytes]:
    """A JSON value as a chunk, with its key."""
    content = zlib.compress(json.dumps(value).encode(), 1)
    return f"{kind}:{sha256(content).hexdigest()[:32]}", content


def unpacked(content: bytes) -> Any:
    return json.loads(zlib.decompress(content))


def journal(kind: str, changes: Changes) -> dict[str, bytes]:
    return dict(packed(kind, {name: story and _row(story) for name, story in page}) for page in story_pages(changes))


def replayed(pages: Iterable[bytes]) -> Changes:
    return {name: row and story_from(row) for page in pages for name, row in unpacked(page).items()}


def story_pages(changes: Mapping[str, Story | None]) -> Iterator[list[tuple[str, Story | None]]]:
    sizes = (_STORY_BYTES + (len(story.text) + len(str(story.meta)) if story else 0) for story in changes.values())
    return pages(changes.items(), sizes, PAGE_BYTES)


def pages(items: Iterable[Item], sizes: Iterable[int], limit: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to about `limit`, so that no transaction outgrows the server's heap."""
    page, total = [], 0
    for item, size in zip(items, sizes):
        page.append(item)
        total += size
        if total >= limit:
            yield page
            page, total = [], 0
    if page:
        yield page


def story_from(row: Sequence[Any]) -> Story:
    """From a journal's row, or a row of store/stories.cypher."""
    story_id, title, text, published, day_only, source, url, meta, ingest = row
    published, meta = published and datetime.fromisoformat(published), json.loads(meta) if meta else {}
    return Story(story_id, title, text, published, day_only, source, url, meta, ingest)


def _row(story: Story) -> tuple[object, ...]:
    published, meta = story.published and story.published.isoformat(), json.dumps(story.meta) if story.meta else None
    return story.id, story.title, story.text, published, story.day_only, story.source, story.url, meta, story.ingest
