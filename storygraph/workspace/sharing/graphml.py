"""GraphML, in which users' text stays text.

NetworkX's own writer needs the whole graph in memory, and repeats edge ids, which GraphML forbids. A graph has millions
of values, so they are turned into text a column at a time.
"""

import shutil
from collections.abc import Iterator
from datetime import datetime
from html import escape
from tempfile import TemporaryFile
from types import NoneType
from typing import Any, BinaryIO
from urllib.parse import quote

import numpy as np
import orjson

from storygraph.model.printable import printable
from storygraph.store.graph.nodes import Columns
from storygraph.store.graph.view import View

TYPES = {bool: "boolean", int: "long", float: "double"}
MOST_GENERAL_LAST = (*TYPES.values(), "string")
Keys = dict[tuple[str, str], str]  # the type of each property, by "node" or "edge" and its name
Part = str | list[str]  # of some elements: the same text for all of them, or one for each


def write_graphml(stream: BinaryIO, graph: View) -> None:
    """The keys have to come first, so the nodes wait in a temporary file until all their properties are known."""
    keys: Keys = {}
    ids = np.array(_node_ids(graph.names.tolist()), object)
    with TemporaryFile() as nodes:
        nodes.writelines(map(str.encode, _nodes(graph, ids, keys)))
        for link, _, _, columns in graph.edge_samples():
            _data("edge", link, columns, keys)
        stream.write(_head(keys).encode())
        nodes.seek(0)
        shutil.copyfileobj(nodes, stream)
    stream.writelines(map(str.encode, _edges(graph, ids, keys)))
    stream.write(b"</graph>\n</graphml>\n")


def _head(keys: Keys) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    for (scope, name), declared in keys.items():
        lines.append(f'<key id="{scope[0]}_{name}" for="{scope}" attr.name="{name}" attr.type="{declared}"/>')
    return "\n".join([*lines, '<graph edgedefault="directed">\n'])


def _nodes(graph: View, ids: np.ndarray, keys: Keys) -> Iterator[str]:
    for label, nodes, columns in graph.node_batches():
        captioned = {"label": columns.get("headline", []), **columns}  # Gephi shows `label`, which stories lack
        yield _joined('<node id="', ids[nodes].tolist(), '">', *_data("node", label, captioned, keys), "</node>\n")


def _edges(graph: View, ids: np.ndarray, keys: Keys) -> Iterator[str]:
    written = 0
    for link, sources, targets, columns in graph.edge_batches():
        numbers = _numbers(np.arange(written, written + len(sources)))
        ends = '" source="', ids[sources].tolist(), '" target="', ids[targets].tolist()
        yield _joined('<edge id="e', numbers, *ends, '">', *_data("edge", link, columns, keys), "</edge>\n")
        written += len(sources)


def _data(scope: str, kind: str, columns: Columns, keys: Keys) -> list[Part]:
    """The `data` elements of a batch. Their types are noted in `keys`."""
    keys[scope, "kind"] = "string"
    parts: list[Part] = [f'<data key="{scope[0]}_kind">{kind}</data>']
    for name, values in columns.items():
        found, opening = set(map(type, values)), f'<data key="{scope[0]}_{name}">'
        if not (types := {TYPES.get(each, "string") for each in found - {NoneType}}):
            continue
        keys[scope, name] = max({*types, keys.get((scope, name), "boolean")}, key=MOST_GENERAL_LAST.index)
        texts = _numbers(values) if "string" not in types else _escaped(list(map(_plain, values)))
        if NoneType in found:
            parts.append(["" if value is None else f"{opening}{text}</data>" for value, text in zip(values, texts)])
        else:
            parts += opening, texts, "</data>"
    return parts


def _joined(*parts: Part) -> str:
    """Each element's parts in turn, and one element after another."""
    fixed, varying = [""], []  # the fixed texts stand before, between and after the varying ones
    for part in parts:
        if isinstance(part, str):
            fixed[-1] += part
        else:
            varying.append(part)
            fixed.append("")
    element = [""] * (len(fixed) + len(varying))
    element[::2] = fixed
    texts = element * len(varying[0])
    for place, part in enumerate(varying):
        texts[2 * place + 1 :: len(element)] = part
    return "".join(texts)


def _numbers(values: list[Any] | np.ndarray) -> list[str]:
    """GraphML spells numbers and truth values as JSON does."""
    return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode().split(",")


def _plain(value: object) -> str:
    if isinstance(value, str):
        return value
    return value.isoformat() if isinstance(value, datetime) else orjson.dumps(value).decode()


def _escaped(texts: list[str]) -> list[str]:
    """Most columns have nothing to escape, which is quicker to see of the whole than of each."""
    whole = "".join(texts)
    if not any(mark in whole for mark in "&<>") and whole.isprintable():
        return texts
    return [escape(printable(text), quote=False) for text in texts]


def _node_ids(names: list[str]) -> list[str]:
    """Names that differ only in control characters have to stay different."""
    return escape("\n".join(name if name.isprintable() else quote(name, safe="") for name in names)).split("\n")
