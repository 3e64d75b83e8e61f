"""The page "header", a JSON object. Its keys are spelt out here so that renaming a field never changes the format."""

from typing import Any

from storygraph.model.header import FORMAT, Alerts, Header, Ingest, Totals, require_known_format
from storygraph.model.settings import Settings

KEY = "header"
SETTINGS = ("scheme", "reduce", "proportion", "topics", "sweeps", "threshold", "online", "multilingual", "model")
TOTALS = ("stories", "copies", "words", "events", "storylines", "concepts", "pending")
INGEST = ("number", "sources", "time", "added")
ALERTS = ("told", "claimed")


def encode(header: Header) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "language": header.language,
        "settings": _named(header.settings, SETTINGS),
        "totals": _named(header.totals, TOTALS),
        "ingests": [_named(ingest, INGEST) for ingest in header.ingests],
        "alerts": _named(header.alerts, ALERTS),
        "lean": header.lean,
    }


def decode(found: dict[str, Any]) -> Header:
    """Format 1 has the same keys, less some."""
    require_known_format(found["format"])
    return Header(
        language=found["language"],
        settings=found["settings"] and Settings(**found["settings"]),
        totals=Totals(**found["totals"]),
        ingests=[Ingest(**ingest) for ingest in found["ingests"]],
        alerts=Alerts(**found["alerts"]) if found.get("alerts") else None,
        lean=found.get("lean", False),
    )


def _named(value: object, names: tuple[str, ...]) -> dict[str, Any] | None:
    return None if value is None else {name: getattr(value, name) for name in names}
