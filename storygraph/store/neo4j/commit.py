"""How Neo4j, which has no snapshots and only small transactions, still shows one whole state at a time.

A write saves each page as a new version, marked with the number of a commit that does not exist yet, and then makes
that commit's node. A reader takes the newest versions that are no newer than the commit that it began with.
"""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from storygraph.model.header import FORMAT, require_known_format

Touched = dict[str, np.ndarray]  # by table: distinct numbers


@dataclass(frozen=True)
class Commit:
    number: int = 0
    published: bool = True  # the nodes and relationships show it
    whole: bool = False  # publishing it takes more than the rows that were touched
    lean: bool = False
    format_1: dict[str, Any] = field(default_factory=dict)  # the whole state of a commit of that format

    @property
    def version(self) -> str:
        return f"{self.number:012}"

    @property
    def key(self) -> str:
        return f"commit:{self.version}"

    def to_json(self) -> str:
        """The first release looks for the format in `header`, and so refuses this store by name."""
        state = {"number": self.number, "header": json.dumps({"format": FORMAT})}
        return json.dumps(state | {"whole": self.whole, "lean": self.lean})

    @classmethod
    def from_json(cls, state: str, published: bool) -> "Commit":
        found = json.loads(state)
        require_known_format(version := json.loads(found["header"])["format"])
        if version == 1:
            return cls(found["number"], published, format_1=found)
        return cls(found["number"], published, found["whole"], found["lean"])


def encode_touched(touched: Touched) -> bytes:
    """A line of JSON with each table's count, and then the numbers."""
    counts = json.dumps({name: len(numbers) for name, numbers in touched.items()})
    return b"".join([counts.encode(), b"\n", *(numbers.astype("<i4").tobytes() for numbers in touched.values())])


def decode_touched(content: bytes) -> Touched:
    line, _, numbers = content.partition(b"\n")
    counts = json.loads(line)
    return dict(zip(counts, np.split(np.frombuffer(numbers, "<i4"), np.cumsum(list(counts.values()), dtype=int))))
