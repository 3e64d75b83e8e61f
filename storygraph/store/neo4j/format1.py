"""Format 1 on Neo4j: chunks on nodes of their own, and stories on their Story nodes or else in a journal."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from storygraph.store.format1 import Format1
from storygraph.store.layout.stories import id_keys
from storygraph.store.neo4j.client import Client
from storygraph.store.neo4j.commit import Commit


def read_format_1(client: Client, commit: Commit) -> Format1:
    def chunks(keys: Sequence[str]) -> dict[str, bytes]:
        return dict(map(tuple, client.run("format1/chunks", keys=list(keys))))

    def unpacked(keys: list[str]) -> list[Any]:
        found = chunks(keys)
        return [json.loads(zlib.decompress(found[key])) for key in keys if key in found]

    # Stories that an interrupted write had not yet put on their nodes. The journal went only once they all were.
    redo = [] if commit.published else commit.format_1["redo"]
    unpublished = {name: row for page in unpacked(redo) for name, row in page.items()}

    def stories(ids: Sequence[str]) -> list[Any]:
        keys = id_keys(name for name in ids if name not in unpublished).view("i8").tolist()
        on_nodes = [row for (row,) in client.run("format1/stories", keys=keys)]
        return on_nodes + [unpublished[name] for name in ids if unpublished.get(name)]

    header, chains = json.loads(commit.format_1["header"]), unpacked(list(commit.format_1["chains"].values()))
    return Format1(client.address, header, chains, chunks, stories)
