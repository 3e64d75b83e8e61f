"""`status`."""

from storygraph.workspace.finding.status import status as status_of

from .common import SCREENFUL, Db, Json, asking, counted, line, print_json, say


def status(as_json: Json = False, db: Db = None) -> None:
    """Say what the store holds, and what to do next.

    Examples:

    storygraph status --json
    """
    with asking(db) as snapshot:
        held = status_of(snapshot)
    if as_json:
        print_json(held)
        return
    facts = {"store": f"{snapshot.store.address} (format {held['format']}, {held['language']})"}
    facts |= {
        name: f"{held[name]:,}"
        for name in ("stories", "copies", "pending", "words", "events", "storylines", "concepts", "chains")
    }
    if settings := held["settings"]:
        facts["settings"] = ", ".join(
            f"{name} {value}" for name, value in settings.items() if value not in (None, False, "none")
        )
    for ingest in held["ingests"][-SCREENFUL:]:
        added = counted(ingest["added"], "story", "stories")
        facts[f"ingest {ingest['number']}"] = f"{added} from {', '.join(ingest['sources'])[:200]} at {ingest['time']}"
    for name, value in facts.items():
        print(f"{name:11}{line(value)}")
    if not held["stories"]:
        say("The store is empty. Load stories with `storygraph ingest FILE`.")
    elif held["pending"]:
        say("Run `storygraph detect` to analyse the pending stories.")
