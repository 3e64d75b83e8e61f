from collections import Counter

import pytest
from neo4j.time import DateTime

import storygraph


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

    def check(workspace):
        names, nodes = {}, {}
        for key, labels, properties in cypher(
            "MATCH (n:_Storygraph&!_Removed) RETURN elementId(n), labels(n), properties(n)"
        ):
            (label,) = set(labels) - {"_Storygraph"}
            names[key] = f"{label}:{properties.get('id') or properties['text']}"
            nodes[names[key]] = {"kind": label, **public(properties)}
        links = cypher(
            "MATCH (a)-[r {_storygraph: true}]->(b) RETURN elementId(a), elementId(b), type(r), properties(r)"
        )
        expected = workspace.graph()
        assert len(names) == len(nodes)
        assert nodes == dict(expected.nodes(data=True))
        held = ((names[a], names[b], {"kind": kind, **public(properties)}) for a, b, kind, properties in links)
        assert edges(held) == edges(expected.edges(data=True))

    return check
