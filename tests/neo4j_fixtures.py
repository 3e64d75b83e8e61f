"""Fixtures that give tests an empty store on a real Neo4j."""

import os

import pytest
from neo4j_server import Unavailable, running_server

# Tests are over before Java's optimising compiler would pay for itself.
SHORT_RUN = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


@pytest.fixture(scope="session")
def neo4j_server():
    try:
        with running_server(SHORT_RUN) as server:
            yield server
    except Unavailable as reason:
        in_ci = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if in_ci else pytest.skip)(str(reason))


@pytest.fixture
def cypher(neo4j_server):
    """Runs a query on the test server, as a user of the Browser would, and returns its records."""
    with neo4j_server.driver() as driver:
        yield lambda query, **parameters: driver.execute_query(query, parameters).records


@pytest.fixture
def neo4j_db(neo4j_server, cypher, monkeypatch):
    """The address of an empty Neo4j store, whose credentials are in the environment."""
    cypher("MATCH (node) DETACH DELETE node")
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    for name, value in neo4j_server.environment.items():
        monkeypatch.setenv(name, value)
    return neo4j_server.address


@pytest.fixture(params=["embedded", "neo4j"])
def any_db(request, tmp_path):
    """The address of an empty store of each kind in turn."""
    return request.getfixturevalue("neo4j_db") if request.param == "neo4j" else str(tmp_path / "any.db")
