"""Killed writers, a stopped server, and connections that fail."""

import itertools
import socket
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from neo4j_server import free_port

import storygraph
from storygraph.errors import StoreBusy, StoreError
from storygraph.model.story import Story
from storygraph.store import open_store
from storygraph.store.neo4j import client as neo4j_client
from storygraph.store.neo4j.client import Lease

# A writer that stops for good just before it commits one of the graph's transactions.
STUCK_DETECT = """
import sys, threading, time, storygraph
from storygraph import cypher
from storygraph.store.neo4j import client as neo4j_client
neo4j_client.LEASE_SECONDS, query, asked = 2, cypher.query, []
def stuck(name):
    asked.append(name)
    if name == "store/extend_lease" and asked.count("graph/put_nodes") > 3 and not threading.current_thread().daemon:
        print("stuck", flush=True)
        time.sleep(600)
    return query(name)
cypher.query = stuck
storygraph.open(sys.argv[1]).detect(topics=3)
"""


class Cut(BaseException):
    pass


def cut_after(monkeypatch, transactions):
    write, count = Lease.write, itertools.count()

    def cut(self, *statements):
        if next(count) >= transactions:
            raise Cut
        return write(self, *statements)

    monkeypatch.setattr(Lease, "write", cut)


def results(workspace):
    return list(workspace.stories()), workspace.events(), workspace.chains()


def test_a_write_cut_at_any_transaction_shows_old_or_new_and_the_next_write_mends_it(
    graph, remote, sample, cypher, assert_published, monkeypatch
):
    graph.ingest([story | {"text": story["text"][:150]} for story in sample if story["storyline"] == "seawall"][:6])
    graph.detect(topics=3)
    first, second, *_, last = (story.id for story in graph.stories())
    with graph.writing():
        graph.store.put_chain(graph.score([first, second, last]).as_json())
    old, seen = results(graph), set()
    graph.copy(graph.store.path.with_name("old.db"))
    graph.remove(first)
    new = results(graph)
    for transactions in itertools.count():
        cypher("MATCH (n) DETACH DELETE n")
        with storygraph.open(graph.store.path.with_name("old.db")) as source:
            source.copy(remote.store.address)
        with monkeypatch.context() as patch, suppress(Cut):
            cut_after(patch, transactions)
            remote.remove(first)
            break
        state = results(remote)
        seen.add([old, new].index(state))
        if transactions % 2:
            remote.detect()
        else:
            remote.ingest({"id": first, "title": "Back again"})
        assert_published(remote)
    assert seen == {0, 1}


def test_a_killed_writer_loses_nothing_and_frees_the_store(graph, remote, neo4j_db, sample, assert_published):
    for workspace in (graph, remote):
        workspace.ingest(sample[:12])
    graph.detect(topics=3)
    with subprocess.Popen([sys.executable, "-c", STUCK_DETECT, neo4j_db], stdout=subprocess.PIPE, text=True) as writer:
        try:
            assert writer.stdout.readline() == "stuck\n"
            assert results(remote) == results(graph)
        finally:
            writer.kill()
    assert remote.detect().analysed == 0
    assert_published(graph)


def test_a_server_that_stops_halfway_loses_nothing(graph, remote, neo4j_server, sample, assert_published, monkeypatch):
    for workspace in (graph, remote):
        workspace.ingest(sample[:12])
    graph.detect(topics=3)
    write = Lease.write

    def write_then_kill(self, *statements):
        records = write(self, *statements)
        if statements[-1][1].get("label") == "Event":
            neo4j_server.kill()
        return records

    with monkeypatch.context() as patch:
        patch.setattr(Lease, "write", write_then_kill)
        try:
            with pytest.raises(StoreError, match=r"Cannot reach Neo4j.*results are saved"):
                remote.detect(topics=3)
        finally:
            neo4j_server.restart()
    assert results(remote) == results(graph)
    remote.detect()
    assert_published(graph)


def test_a_writer_that_lost_its_lease_cannot_commit(neo4j_db, monkeypatch):
    with closing(open_store(neo4j_db)) as stalled, closing(open_store(neo4j_db)) as other:
        monkeypatch.setattr(neo4j_client, "LEASE_SECONDS", 0.2)
        monkeypatch.setattr(Lease, "_renew", lambda self: None)
        with pytest.raises(StoreBusy, match="stalled"), stalled.writing():
            stalled.put_stories([Story("late")])
            with other.writing():
                other.put_stories([Story("on time")])
        assert list(other.stories(["late", "on time"])) == ["on time"]


def test_a_slow_writer_keeps_its_lease(neo4j_db, monkeypatch):
    monkeypatch.setattr(neo4j_client, "LEASE_SECONDS", 1.5)
    with (
        closing(open_store(neo4j_db)) as slow,
        closing(open_store(neo4j_db)) as other,
        slow.writing(),
        pytest.raises(StoreBusy),
        other.writing(wait=2.5),
    ):
        pass


def test_routing_addresses_work(neo4j_db):
    with storygraph.open(neo4j_db.replace("bolt", "neo4j")) as routed:
        routed.ingest({"title": "Harbour reopens"})
        assert routed.status()["stories"] == 1


@pytest.mark.parametrize(
    ("address", "environment", "cause"),
    [
        ("bolt://HOST", {"NEO4J_PASSWORD": "hunter22"}, "refused the password"),
        ("neo4j://HOST", {"NEO4J_PASSWORD": ""}, "Set NEO4J_PASSWORD"),
        ("bolt://HOST", {"NEO4J_DATABASE": "missing"}, "no database 'missing'"),
        ("bolt://neo4j:hunter22@HOST", {}, "credentials in NEO4J_USERNAME"),
        ("bolt://neo4j:hun/ter#hunter22@HOST", {}, "credentials in NEO4J_USERNAME"),
        ("bolt://HOST?password=hunter22", {}, "not a Neo4j address"),
        ("neo4j+s://HOST", {}, "Cannot reach"),
        ("http://neo4j:hunter22@HOST", {}, "not a store"),
        ("bolt://127.0.0.1:port", {}, "not a Neo4j address"),
        ("bolt://HOST/news", {}, "NEO4J_DATABASE"),
        ("neo4j://CLOSED", {}, "Connection refused"),
    ],
)
def test_a_failed_connection_gets_one_line_without_the_password(
    cli, neo4j_db, neo4j_server, monkeypatch, address, environment, cause
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    address = address.replace("HOST", neo4j_db.removeprefix("bolt://")).replace("CLOSED", f"127.0.0.1:{free_port()}")
    (message,) = cli("status", "--db", address, status=1).stderr.splitlines()
    assert cause in message
    assert "hunter22" not in message and neo4j_server.password not in message


def test_a_port_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(neo4j_client, "PATIENCE", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="Cannot reach"):
        open_store(f"bolt://127.0.0.1:{silent.getsockname()[1]}")
