"""`status`."""

from dataclasses import asdict
from typing import Any

from storygraph.model.header import FORMAT
from storygraph.store.chains import saved_chains
from storygraph.store.snapshot import Snapshot


def status(snapshot: Snapshot) -> dict[str, Any]:
    """What `status --json` prints."""
    header = snapshot.header
    return asdict(header.totals) | {
        "chains": len(saved_chains(snapshot)),
        "format": FORMAT,
        "language": header.language,
        "lean": header.lean,
        "settings": header.settings and asdict(header.settings),
        "ingests": [asdict(ingest) for ingest in header.ingests if ingest.added],
    }
