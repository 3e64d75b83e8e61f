import itertools
from collections import Counter
from contextlib import contextmanager, suppress

import pytest
from neo4j.time import DateTime

import storygraph
from storygraph.store.neo4j.lease import Lease


class Cut(BaseException):
    pass


@pytest.fixture
def cutting(monkeypatch):
    """A block in which the process as good as dies after so many transactions."""

    @contextmanager
    def block(transactions):
        write, count = Lease.write, itertools.count()

        def cut(self, *statements):
            if next(count) >= transactions:
                raise Cut
            return write(self, *statements)

        with monkeypatch.context() as patch, suppress(Cut):
            patch.setattr(Lease, "write", cut)
            yield

    return block


@pytest.fixture
def chain(analysed):
    """A chain saved in the analysed sample."""
    return analysed.connect("s004", "s143")


@pytest.fixture
def remote(neo4j_db):
    """An empty workspace on Neo4j."""
    with storygraph.open(neo4j_db) as opened:
        yield opened


@pytest.fixture
def assert_published(cypher):
    """Checks that Neo4j's nodes and relationships are exactly those of a workspace's NetworkX graph."""

    def public(properties):
        native = {
            name: value.to_native() if isinstance(value, DateTime) else value for name, value in properties.items()
        }
        return {name: value for name, value in native.items() if not name.startswith("_")}

    def edges(found):
        return Counter((source, target, repr(sorted(data.items()))) for source, target, data in found)

    def without_captions(nodes):
        """An event's label ranks its words by how rare they were when it last changed."""
        return {name: data | {"label": ""} if data["kind"] == "Event" else data for name, data in nodes.items()}

    def check(workspace, labels=None, captions=False):
        names, nodes = {}, {}
        for key, own, properties in cypher(
            "MATCH (n:_Storygraph&!_Removed) RETURN elementId(n), labels(n), properties(n)"
        ):
            (label,) = set(own) - {"_Storygraph"}
            names[key] = f"{label}:{properties.get('id') or properties['text']}"
            nodes[names[key]] = {"kind": label, **public(properties)}
        links = cypher(
            "MATCH (a)-[r {_storygraph: true}]->(b) RETURN elementId(a), elementId(b), type(r), properties(r)"
        )
        expected, shown = workspace.graph(labels=labels), dict if captions else without_captions
        assert len(names) == len(nodes)
        assert shown(nodes) == shown(dict(expected.nodes(data=True)))
        held = ((names[a], names[b], {"kind": kind, **public(properties)}) for a, b, kind, properties in links)
        assert edges(held) == edges(expected.edges(data=True))

    return check
