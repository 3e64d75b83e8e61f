"""CSV, JSON Lines and GraphML, in which users' text stays text."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from html import escape
from typing import TYPE_CHECKING, Any, BinaryIO
from urllib.parse import quote

from storygraph.model.printable import printable

if TYPE_CHECKING:
    from storygraph.store.view import View

Record = Mapping[str, Any]
FORMULA_STARTS = tuple("=+-@＝＋－＠")
GRAPHML_TYPES = {bool: "boolean", int: "long", float: "double"}


def write_jsonl(stream: BinaryIO, records: Iterable[Record]) -> None:
    """As `--json` prints: ASCII, so no character is lost or acts on a terminal."""
    for record in records:
        stream.write(json.dumps(record, default=datetime.isoformat).encode() + b"\n")


def write_csv(stream: BinaryIO, columns: Sequence[str], records: Iterable[Record], *, for_excel: bool) -> None:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    text = codecs.getwriter("utf-8-sig" if for_excel else "utf-8")(stream)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(record.get(column)) for column in columns] for record in records)


def write_graphml(stream: BinaryIO, graph: "View") -> None:
    """NetworkX's own writer needs the whole graph in memory, and repeats edge ids, which GraphML forbids."""
    types = {
        "node": _types(_captioned(values) for _, values in graph.nodes()),
        "edge": _types(values for _, _, values in graph.edges()),
    }
    names = {node: _node_id(node) for node, _ in graph.nodes()}

    def data(scope: str, values: Record) -> str:
        return "".join([f'<data key="{scope[0]}_{name}">{_xml(value)}</data>' for name, value in values.items()])

    def lines() -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        for scope, declared in types.items():
            for name, kind in declared.items():
                yield f'<key id="{scope[0]}_{name}" for="{scope}" attr.name="{name}" attr.type="{kind}"/>\n'
        yield '<graph edgedefault="directed">\n'
        for node, values in graph.nodes():
            yield f"<node id={names[node]}>{data('node', _captioned(values))}</node>\n"
        for number, (source, target, values) in enumerate(graph.edges()):
            yield f'<edge id="e{number}" source={names[source]} target={names[target]}>{data("edge", values)}</edge>\n'
        yield "</graph>\n</graphml>\n"

    stream.writelines(map(str.encode, lines()))


def _captioned(values: Record) -> Record:
    """Gephi shows a node's `label`, which only stories lack."""
    return {"label": values.get("headline", ""), **values}


def _types(records: Iterable[Record]) -> dict[str, str]:
    seen = {(name, type(value)) for record in records for name, value in record.items()}
    # Where a name has values of several types, the most general comes last and wins.
    order = [*GRAPHML_TYPES.values(), "string"]
    pairs = {(name, GRAPHML_TYPES.get(kind, "string")) for name, kind in seen}
    return dict(sorted(pairs, key=lambda pair: (pair[0], order.index(pair[1]))))


def _node_id(name: str) -> str:
    """Quoted. Names that differ only in control characters have to stay different."""
    return f'"{escape(name) if name.isprintable() else quote(name, safe="")}"'


def _xml(value: object) -> str:
    if isinstance(value, str) and value.isidentifier():  # most values are a kind or a word
        return value
    return str(value).lower() if type(value) in GRAPHML_TYPES else escape(str(_plain(value)), quote=False)


def _cell(value: object) -> object:
    value = _plain(value)
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS) else value


def _plain(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return printable(value.isoformat() if isinstance(value, datetime) else value)
