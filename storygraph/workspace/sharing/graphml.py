"""GraphML, in which users' text stays text.

NetworkX's own writer needs the whole graph in memory, and repeats edge ids, which GraphML forbids.
"""

import json
import shutil
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from html import escape
from itertools import count, repeat
from tempfile import TemporaryFile
from typing import Any, BinaryIO
from urllib.parse import quote

from storygraph.model.printable import printable
from storygraph.store.graph.view import View

TYPES = {bool: "boolean", int: "long", float: "double"}
MOST_GENERAL_LAST = (*TYPES.values(), "string")


def write_graphml(stream: BinaryIO, graph: View) -> None:
    """The keys have to come first and are known last, so the nodes and edges wait in a temporary file."""
    keys: dict[tuple[str, str], str] = {}
    node_id, edge_ids = cache(_node_id), count()

    def data(scope: str, columns: dict[str, Any]) -> Iterable[Iterable[str]]:
        for name, values in columns.items():
            kinds = {TYPES.get(kind, "string") for kind in set(map(type, values)) - {type(None)}}
            if kinds:
                keys[scope, name] = max({*kinds, keys.get((scope, name), "boolean")}, key=MOST_GENERAL_LAST.index)
                yield _elements(f'<data key="{scope[0]}_{name}">', values, kinds)

    def kind(scope: str, name: str) -> Iterable[str]:
        keys[scope, "kind"] = "string"
        return repeat(f'<data key="{scope[0]}_kind">{name}</data>')

    with TemporaryFile() as body:
        for label, names, columns in graph.node_batches():
            captioned = {"label": columns.get("headline", ()), **columns}  # Gephi shows `label`, which stories lack
            heads = (f"<node id={node_id(name)}>" for name in names)
            _write(body, heads, kind("node", label), *data("node", captioned), repeat("</node>\n"))
        for link, sources, targets, columns in graph.edge_batches():
            ends = zip(map(node_id, sources), map(node_id, targets), edge_ids)
            heads = (f'<edge id="e{number}" source={source} target={target}>' for source, target, number in ends)
            _write(body, heads, kind("edge", link), *data("edge", columns), repeat("</edge>\n"))

        stream.write(
            b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        )
        for (scope, name), declared in keys.items():
            stream.write(
                f'<key id="{scope[0]}_{name}" for="{scope}" attr.name="{name}" attr.type="{declared}"/>\n'.encode()
            )
        stream.write(b'<graph edgedefault="directed">\n')
        body.seek(0)
        shutil.copyfileobj(body, stream, 1 << 20)
        stream.write(b"</graph>\n</graphml>\n")


def _write(stream: BinaryIO, *columns: Iterable[str]) -> None:
    stream.write("".join(map("".join, zip(*columns))).encode())


def _elements(opening: str, values: Sequence[Any], kinds: set[str]) -> list[str]:
    if kinds <= {"long", "double"}:  # millions of counts and weights, with nothing to escape
        return ["" if value is None else f"{opening}{value}</data>" for value in values]
    return ["" if value is None else f"{opening}{_xml(value)}</data>" for value in values]


def _node_id(name: str) -> str:
    """Quoted. Names that differ only in control characters have to stay different."""
    return f'"{escape(name) if name.isprintable() else quote(name, safe="")}"'


def _xml(value: object) -> str:
    if type(value) in TYPES:
        return str(value).lower()
    if isinstance(value, list):
        value = json.dumps(value, ensure_ascii=False)
    return escape(printable(value.isoformat() if isinstance(value, datetime) else value), quote=False)
