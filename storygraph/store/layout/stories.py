"""What `ingest` keeps of each story. A corrected story keeps its number, and a removed one leaves its rows empty."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from storygraph.model.arrays import hashes
from storygraph.model.days import DAY
from storygraph.model.story import Story
from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists, Records, Texts

RECORD = Records("story.record", rows=8)  # see `as_row`
SAID = 8  # so many fields of a record come from the export. Its ingest and its language follow
ID = Texts("story.id", rows=512)
KEY = Column("story.key", "<u8")  # `id_keys` of the id. It outlasts a removal, to find the story's node in Neo4j
TIME = Column("story.time", "<f8", np.nan)  # seconds since 1970; NaN if undated
DAY_ONLY = Column("story.day_only", "?")
INGEST = Column("story.ingest", "<i4")  # the ingest that added it; 0 once it is removed
OUTLET = Texts("story.outlet", rows=512)
URL = Texts("story.url", rows=256)
LANGUAGE = Texts("story.language", rows=512)
COPY_OF = Column("story.copy_of", "<i4", -1)
FINGERPRINT = Column("story.fingerprint", ("<u4", 8))
PENDING = Lists("queue.pending", "<i4", rows=1)  # row 0: the stories that `detect` has yet to analyse

BY_ID = Index("stories.by_id")
BY_DAY = Index("stories.by_day")  # see `day_keys`
BY_BAND = Index("stories.by_band")  # each value of the fingerprint, `paired` with its place
UNDATED = 2**40

CHAIN = Records("chain.record", rows=1)  # the JSON object that `connect --json` prints
CHAIN_ID = Texts("chain.id", rows=512)  # it outlasts the record, to find the chain's node in Neo4j


def id_keys(ids: Iterable[str], label: str = "Story") -> np.ndarray:
    """Also the `_key` of the node with that label and id in Neo4j."""
    return hashes(f"{label}:{name!a}" for name in ids)


def day_keys(times: np.ndarray) -> np.ndarray:
    """Days since 1970, or UNDATED."""
    return np.where(np.isnan(times), UNDATED, np.floor(times / DAY)).astype(np.int64)


def as_row(story: Story) -> list[Any]:
    """`meta` is JSON within JSON, since it may hold integers of any size."""
    published, meta = story.published and story.published.isoformat(), json.dumps(story.meta) if story.meta else None
    head = [story.id, story.title, story.text, published, story.day_only, story.source, story.url]
    return [*head, meta, story.ingest, story.language]


def from_row(row: Sequence[Any]) -> Story:
    """Format 1's rows end before the language."""
    story_id, title, text, published, day_only, source, url, meta, *rest = row
    published, meta = published and datetime.fromisoformat(published), json.loads(meta) if meta else {}
    return Story(story_id, title, text, published, bool(day_only), source, url, meta, *rest)
