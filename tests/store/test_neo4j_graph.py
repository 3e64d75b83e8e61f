"""The graph that Neo4j shows: always the projection, written sparingly, beside other people's data."""

import pytest
from neo4j.exceptions import Neo4jError

import storygraph
from storygraph.errors import StoreError
from storygraph.store.graph.view import LABEL_NAMES
from storygraph.store.neo4j import store as neo4j

THEIRS = "MATCH (n) WHERE NOT n:_Storygraph AND NOT n:_StorygraphData RETURN labels(n), properties(n) ORDER BY n.mine"


def test_the_graph_follows_every_kind_of_change(remote, sample, assert_published, cypher):
    stories = [story | {"url": f"https://news.test/{story['id']}"} for story in sample[:60]]
    for change in (
        lambda: remote.ingest(stories[10:]),
        lambda: remote.detect(topics=8),
        lambda: remote.ingest(stories[:10], stories[20] | {"text": "Corrected: the oysters were mussels. " * 30}),
        lambda: remote.detect(),
        lambda: remote.connect("s006", "s049"),
        lambda: remote.detect(rebuild=True, topics=5),
        lambda: remote.remove("s004", "s030"),
    ):
        change()
        assert_published(remote)
    remote.remove(*(story.id for story in remote.stories()))
    assert not cypher("MATCH (n:_Storygraph) RETURN n")


def test_adding_a_story_leaves_the_others_words_alone(analysed, remote, cypher, assert_published):
    analysed.copy(remote.session.store.address)
    assert_published(remote, captions=True)
    cypher("MATCH ()-[r:CONTAINS]->() SET r._seen = true")
    remote.ingest({"id": "new", "title": "Lighthouse keeper retires", "published": "2025-01-01"})
    remote.detect()
    assert [name for (name,) in cypher("MATCH (s)-[r:CONTAINS]->() WHERE r._seen IS NULL RETURN DISTINCT s.id")] == [
        "new"
    ]
    assert_published(remote)


def test_whatever_quotes_a_word_follows_its_commonest_spelling(analysed, remote, cypher, assert_published):
    analysed.copy(remote.session.store.address)
    quoted = "MATCH (:Event)-[r:LEADS_TO]->() UNWIND r.words AS word MATCH (t:Topic) WHERE word IN t.words "
    quoted += "MATCH (c:Concept) WHERE word IN c.terms RETURN DISTINCT word ORDER BY word"
    words = [word for (word,) in cypher(quoted) if word.islower() and not word.endswith("s")]
    remote.ingest({"id": "plurals", "text": " ".join(f"{word}s" for word in words * 300)})
    assert set(words) - {word for (word,) in cypher(quoted)}
    assert_published(remote)
    remote.remove("plurals")
    assert_published(remote)


def test_other_peoples_nodes_are_left_alone(remote, sample, cypher, assert_published):
    cypher(
        """CREATE (story:Story {id: 's001', title: 'Mine', mine: 1})-[:REPORTS]->(:Event {id: 'E1', mine: 2}),
        (story)-[:CONTAINS]->(:Word {text: 'library', mine: 3}), (:Topic {id: 'T1', mine: 4}),
        (:Story {id: 's001', mine: 5}), (:Chain {mine: 6})-[:STEP]->(story), (:Concept {mine: 7})"""
    )
    before = cypher(THEIRS)
    assert remote.status()["stories"] == 0
    remote.ingest(sample[:8])
    remote.detect(topics=3)
    assert_published(remote)
    assert remote.stories()[0].title == sample[0]["title"]
    remote.remove(ingest=1)
    assert cypher(THEIRS) == before
    assert len(cypher("MATCH ()-[r]->() RETURN r")) == 3


def test_what_people_attach_to_our_nodes_survives(remote, sample, cypher, assert_published):
    remote.ingest(sample[:8])
    remote.detect(topics=3)
    cypher(
        """MATCH (a:Story {id: 's001'}), (b:Story {id: 's002'}), (topic:Topic {id: 'T3'}) SET b.starred = true
        CREATE (:Note)-[:ON {mine: 1}]->(a), (b)-[:COPY_OF {mine: 2}]->(a), (b)-[:ABOUT {mine: 3}]->(topic)"""
    )
    remote.detect(rebuild=True, topics=2)
    remote.remove("s001")
    assert len(cypher("MATCH ()-[r]->() WHERE r.mine > 0 RETURN r")) == 3
    ((emptied,),) = cypher("MATCH (:Note)-->(n) RETURN n")
    assert (emptied.labels, set(emptied)) == ({"_Storygraph", "_Removed"}, {"_key", "id"})
    assert remote.stories()[0].id == "s002"
    remote.ingest(sample[0])
    remote.detect()
    assert cypher("MATCH (:Note)-->(n:Story) RETURN n.title")[0][0] == sample[0]["title"]
    assert cypher("MATCH (n:Story {starred: true}) REMOVE n.starred RETURN n.id")[0][0] == "s002"
    assert_published(remote)


def test_a_constraint_of_theirs_is_named_and_loses_nothing(remote, sample, cypher, assert_published):
    cypher("CREATE CONSTRAINT theirs FOR (s:Story) REQUIRE s.id IS UNIQUE")
    try:
        cypher("CREATE (:Story {id: 's001'})")
        with pytest.raises(StoreError, match=r"Drop that constraint.*results are saved"):
            remote.ingest(sample[:3])
        assert len(list(remote.stories())) == 3
    finally:
        cypher("DROP CONSTRAINT theirs")
    remote.ingest(sample[:3])
    assert_published(remote)


def test_a_removal_drops_every_older_version_at_once(remote, sample, cypher, neo4j_db):
    remote.ingest(sample[:3], {"id": "secret", "title": "Informant Zarbatrix talks"})
    remote.detect(topics=2)
    with storygraph.open(neo4j_db) as reader, reader.reading():
        remote.remove("secret")
        with pytest.raises(StoreError, match="Run it again"):
            reader.stories()
    assert "arbatrix" not in repr([dict(node) for (node,) in cypher("MATCH (n) RETURN n")])
    keys = [key.partition("@")[0] for (key,) in cypher("MATCH (n:_StorygraphData) RETURN n.key")]
    assert len(keys) == len(set(keys))


def test_replaced_pages_are_dropped_after_their_grace(remote, sample, cypher, monkeypatch):
    headers = "MATCH (n:_StorygraphData) WHERE n.key STARTS WITH 'header@' RETURN n"
    remote.ingest(sample[0])
    remote.ingest(sample[1])
    assert len(cypher(headers)) == 2
    monkeypatch.setattr(neo4j, "GRACE_SECONDS", 0)
    remote.ingest(sample[2])
    assert len(cypher(headers)) == 1


def test_a_lean_graph_is_remembered_and_can_be_filled_again(remote, sample, assert_published):
    lean = set(LABEL_NAMES) - {"Word", "Concept"}
    remote.ingest(sample[:20])
    remote.detect(topics=3)
    assert remote.publish(lean=True)
    assert_published(remote, lean)
    remote.ingest(sample[20:25])
    remote.detect()
    assert_published(remote, lean)
    assert not remote.publish(lean=False)
    assert_published(remote, captions=True)


def test_a_size_limit_is_named_with_the_way_out(remote):
    refusal = Neo4jError._hydrate_neo4j(
        code="Neo.ClientError.Transaction.TransactionHookFailed",
        message="You have exceeded the logical size limit of 400000 relationships in your database",
    )
    with pytest.raises(StoreError, match="publish --lean"), remote.session.store._client.explained():
        raise refusal
