"""Killed writers, a stopped server, and connections that fail."""

import itertools
import socket
import subprocess
import sys
from contextlib import closing

import neo4j
import pytest
from neo4j_server import free_port

import storygraph
from storygraph.errors import StoreBusy, StoreError
from storygraph.store import open_store
from storygraph.store.chains import put_chain
from storygraph.store.neo4j import client as neo4j_client
from storygraph.store.neo4j import lease, publish
from storygraph.store.neo4j.lease import Lease

# A writer that stops for good just before it commits one of the graph's transactions.
STUCK_DETECT = """
import sys, threading, time, storygraph
from storygraph import cypher
from storygraph.store.neo4j import lease
lease.LEASE_SECONDS, query, asked = 2, cypher.query, []
def stuck(name):
    asked.append(name)
    if name == "store/extend_lease" and asked.count("graph/link") > 1 and not threading.current_thread().daemon:
        print("stuck", flush=True)
        time.sleep(600)
    return query(name)
cypher.query = stuck
storygraph.open(sys.argv[1]).detect(topics=3)
"""


def results(workspace):
    return list(workspace.stories()), workspace.events(), workspace.chains()


def test_a_write_cut_at_any_transaction_shows_old_or_new_and_the_next_write_mends_it(
    graph, remote, sample, cypher, assert_published, cutting
):
    graph.ingest([story | {"text": story["text"][:150]} for story in sample if story["storyline"] == "seawall"][:6])
    graph.detect(topics=3)
    first, second, *_, last = (story.id for story in graph.stories())
    chain = graph.score([first, second, last])
    with graph.session.writing() as snapshot:
        put_chain(snapshot, chain.as_json())
    old, seen = results(graph), set()
    graph.copy(graph.session.store.path.with_name("old.db"))
    graph.remove(first)
    new = results(graph)
    for transactions in itertools.count(0, 3):
        cypher("MATCH (n) DETACH DELETE n")
        with storygraph.open(graph.session.store.path.with_name("old.db")) as source:
            source.copy(remote.session.store.address)
        with cutting(transactions):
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


def test_a_server_that_stops_halfway_loses_nothing(
    graph, neo4j_db, neo4j_server, sample, assert_published, monkeypatch
):
    monkeypatch.setattr(neo4j_client, "RETRY_SECONDS", 1)
    remote = storygraph.open(neo4j_db)
    for workspace in (graph, remote):
        workspace.ingest(sample[:12])
    graph.detect(topics=3)
    write = Lease.write

    def write_then_kill(self, *statements):
        records = write(self, *statements)
        if (statements[-1].placeholders or {}).get("label") == "Event":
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
    remote.close()
    assert_published(graph)


def test_a_commit_with_an_unknown_outcome_is_made_once(remote, sample, assert_published, monkeypatch):
    commit, calls = neo4j.Session.execute_write, itertools.count()

    def lose_the_answer(self, work, attempt):
        records = commit(self, work, attempt)
        if next(calls) % 2 == 0:
            raise neo4j.exceptions.IncompleteCommit("the connection broke")
        return records

    monkeypatch.setattr(neo4j.Session, "execute_write", lose_the_answer)
    monkeypatch.setattr(publish, "THREADS", 1)
    assert remote.ingest(sample[:8]).added == remote.detect(topics=3).analysed == 8
    assert_published(remote)


def test_an_interrupt_while_the_driver_packs_stays_an_interrupt(remote):
    with pytest.raises(KeyboardInterrupt), remote.session.store._client.explained():
        try:
            raise KeyboardInterrupt
        finally:
            raise BufferError("Existing exports of data: object cannot be re-sized")


def test_a_writer_that_lost_its_lease_cannot_commit(neo4j_db, monkeypatch):
    with storygraph.open(neo4j_db) as stalled, storygraph.open(neo4j_db) as other:
        with pytest.raises(StoreBusy, match="stalled"), monkeypatch.context() as patch:
            patch.setattr(lease, "LEASE_SECONDS", 0.2)
            patch.setattr(Lease, "_renew", lambda self: None)
            with stalled.session.writing() as snapshot:
                snapshot.tally(stories=5)
                patch.undo()
                other.ingest({"title": "On time"})
        assert other.status()["stories"] == 1


def test_a_slow_writer_keeps_its_lease(neo4j_db, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 1.5)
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
