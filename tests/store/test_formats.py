"""Stores as each release wrote them: the sample's first 50 stories, analysed, with a chain, and two more pending."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import storygraph
from storygraph.errors import StoreReadOnly

HERE = Path(__file__).parent
KILLED = """
import os, sys, storygraph
from storygraph.store.sqlite import SqliteStore
run = SqliteStore._run
SqliteStore._run = lambda self, sql, *values: os._exit(9) if sql == "COMMIT" else run(self, sql, *values)
storygraph.open(sys.argv[1]).status()
"""
NODES = """UNWIND $nodes AS row
CREATE (n:$(row.labels)) SET n = row.properties, n._row = row.id
FOREACH (name IN row.times | SET n[name] = datetime(n[name]))"""
LINKS = """MATCH (n) WITH n ORDER BY n._row WITH collect(n) AS nodes UNWIND $links AS row
WITH row, nodes[row[0]] AS a, nodes[row[1]] AS b CREATE (a)-[r:$(row[2])]->(b) SET r = row[3]"""


def thawed(format, folder):
    path = folder / "old.db"
    path.write_bytes(gzip.decompress((HERE / f"format-{format}.db.gz").read_bytes()))
    return path


@pytest.fixture
def old_file(tmp_path):
    return thawed(1, tmp_path)


@pytest.fixture
def old_neo4j(neo4j_db, cypher):
    """The same store, as that release copied it to Neo4j."""
    dump = json.loads(gzip.decompress((HERE / "format-1.neo4j.json.gz").read_bytes()))
    for properties in (node["properties"] for node in dump["nodes"] if "bytes" in node["properties"]):
        properties["bytes"] = bytes.fromhex(properties["bytes"])
    cypher(NODES, nodes=dump["nodes"])
    cypher(LINKS, links=dump["links"])
    return neo4j_db


def assert_whole(graph, sample):
    assert graph.status().items() >= {"stories": 52, "pending": 2, "events": 15, "format": 2}.items()
    assert graph.status()["settings"]["topics"] == 10
    assert [(story.id, story.text) for story in graph.stories()] == [(s["id"], s["text"]) for s in sample[:52]]
    assert [(e.id, e.size, e.first_story) for e in graph.events(limit=2)] == [("E3", 8, "s004"), ("E13", 6, "s040")]
    assert graph.explain("s008").story.novelty == 0.193403
    assert [step.id for step in graph.chain("K3549913c7a").stories] == ["s006", "s021", "s049"]


def assert_carries_on(graph, sample):
    before = {story.id: story.event for story in graph.stories() if story.event}
    assert graph.ingest(sample[:60]).known == 52
    assert graph.detect().analysed == 10
    assert before.items() <= {story.id: story.event for story in graph.stories()}.items()


def test_a_file_opens_whole_and_carries_on(old_file, sample):
    with storygraph.open(old_file) as graph:
        assert_whole(graph, sample)
        assert_carries_on(graph, sample)


def test_a_format_2_file_opens_whole_and_carries_on(tmp_path, sample):
    with storygraph.open(thawed(2, tmp_path)) as graph:
        assert graph.status().items() >= {"stories": 52, "pending": 2, "events": 15, "concepts": 59}.items()
        assert [(story.id, story.text) for story in graph.stories()][:51] == [(s["id"], s["text"]) for s in sample[:51]]
        texts = [sample[51]["text"], sample[51]["text"] + " A correction followed."]
        assert [version.text for version in graph.versions(sample[51]["id"])] == texts
        assert [(e.id, e.size, e.first_story) for e in graph.events(limit=2)] == [("E3", 8, "s004"), ("E13", 6, "s040")]
        assert [(s.id, s.name, s.size) for s in graph.storylines(limit=1)] == [("S1", "Port Kessary sea wall", 22)]
        assert graph.explain("s008").story.novelty == 0.081696
        assert (graph.name("Voltmarra").mentions, len(graph.search("Ysolde"))) == (10, 10)
        assert " ".join(step.id for step in graph.chain("K0bb4c479ee").stories) == "s006 s012 s016 s021 s023 s049"
        assert_carries_on(graph, sample)


def test_addresses_and_the_watch_position_are_carried_over(old_file, tmp_path):
    with closing(sqlite3.connect(old_file)) as database, database:
        database.execute("UPDATE story SET url = 'https://wire.test/a/1' WHERE id = 's001'")
        database.execute("UPDATE header SET json = json_set(json, '$.alerts', json_object('told', 14, 'claimed', 14))")
    (inbox := tmp_path / "inbox").mkdir()
    alerts = []
    with storygraph.open(old_file) as graph:
        assert graph.explain("http://www.wire.test/a/1/").story.id == "s001"
        graph.watch(inbox, tell=alerts.extend, once=True)
    assert {"E14", "E15"} & {alert.event for alert in alerts} == {"E15"}


def test_a_killed_migration_is_done_again(old_file, sample):
    assert subprocess.run([sys.executable, "-c", KILLED, old_file]).returncode == 9
    with storygraph.open(old_file) as graph:
        assert_whole(graph, sample)


def test_a_read_only_file_is_read_and_left_as_it_is(old_file, sample, monkeypatch):
    before, access = old_file.read_bytes(), os.access
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path) != old_file and access(path, mode))
    with storygraph.open(old_file) as graph:
        assert_whole(graph, sample)
        with pytest.raises(StoreReadOnly):
            graph.detect()
    assert (old_file.read_bytes(), list(old_file.parent.iterdir())) == (before, [old_file])


@pytest.mark.parametrize("transactions", [1, 3, 6, None])
def test_neo4j_opens_whole_wherever_its_migration_was_cut(
    old_neo4j, sample, cypher, assert_published, cutting, transactions
):
    cypher("MATCH (s:Story {id: 's004'}) SET s._starred = true CREATE (:Note)-[:ON]->(s)")
    with storygraph.open(old_neo4j) as graph:
        if transactions:
            with cutting(transactions):
                graph.status()
        assert_whole(graph, sample)
        graph.publish()
        assert_published(graph)
        assert_carries_on(graph, sample)
    assert cypher("MATCH (:Note)-->(s:Story {_starred: true}) RETURN s.id")[0][0] == "s004"
    assert not cypher("MATCH (n:_StorygraphData) WHERE NOT n.key =~ '.*@.*|(commit|writer):.*' RETURN n")
