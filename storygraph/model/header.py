"""What a store says about itself."""

from dataclasses import dataclass, field

from storygraph.errors import StoreError
from storygraph.model.settings import Settings

FORMAT = 2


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
    storylines: int = 0
    concepts: int = 0
    pending: int = 0


@dataclass(frozen=True)
class Alerts:
    """How far `watch` has got, in event numbers."""

    told: int = 0
    claimed: int = 0  # above `told` only while the events between are being printed


@dataclass(frozen=True)
class Header:
    language: str = "english"
    settings: Settings | None = None  # None until the first `detect`
    totals: Totals = field(default_factory=Totals)
    ingests: list[Ingest] = field(default_factory=list)
    alerts: Alerts | None = None  # None until the first `watch`
    lean: bool = False  # Neo4j's graph leaves out words and concepts


def require_known_format(version: int) -> None:
    if version > FORMAT:
        raise StoreError(
            f"This store has format {version}, and this storygraph reads up to format {FORMAT}. Upgrade storygraph."
        )
