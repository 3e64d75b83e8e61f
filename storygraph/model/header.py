"""A store's table of contents. It is plain JSON, so `status` needs no numerical library."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from storygraph.errors import StoreError
from storygraph.model.settings import Settings

FORMAT = 1


@dataclass(frozen=True)
class Ingest:
    """One run of `ingest` that added stories."""

    number: int
    sources: list[str]
    time: str
    added: int


@dataclass(frozen=True)
class Totals:
    stories: int = 0
    copies: int = 0
    words: int = 0
    events: int = 0
    concepts: int = 0
    pending: int = 0


@dataclass(frozen=True)
class Alerts:
    """How far `watch` has got, in event numbers."""

    told: int = 0
    claimed: int = 0  # above `told` only while the events between are being printed


@dataclass(frozen=True)
class Header:
    format: int = FORMAT
    language: str = "english"
    settings: Settings | None = None  # None until the first `detect`
    totals: Totals = field(default_factory=Totals)
    ingests: list[Ingest] = field(default_factory=list)
    alerts: Alerts | None = None  # None until the first `watch`
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)  # by name: its type, shape and chunk keys

    def chunk_keys(self) -> set[str]:
        return {key for column in self.columns.values() for key in column["chunks"]}

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Header":
        found = json.loads(text)
        require_known_format(found["format"])
        found["settings"] = found["settings"] and Settings(**found["settings"])
        found["totals"] = Totals(**found["totals"])
        found["ingests"] = [Ingest(**ingest) for ingest in found["ingests"]]
        found["alerts"] = Alerts(**found["alerts"]) if found.get("alerts") else None
        return cls(**found)


def require_known_format(version: int) -> None:
    if version > FORMAT:
        raise StoreError(
            f"This store has format {version}, and this storygraph reads up to format {FORMAT}. Upgrade storygraph."
        )
