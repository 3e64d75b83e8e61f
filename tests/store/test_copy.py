import pytest

import storygraph
from storygraph.errors import NotReady, StoreError


def contents(workspace):
    return workspace.status(), list(workspace.stories()), workspace.chains()


def test_a_store_survives_the_round_trip(analysed, chain, any_db, tmp_path):
    copied = analysed.copy(any_db)
    assert (copied.stories, copied.chains, copied.already_there) == (analysed.status()["stories"], 1, False)
    assert analysed.copy(any_db).already_there
    with storygraph.open(any_db) as middle:
        middle.copy(tmp_path / "back.db")
    with storygraph.open(tmp_path / "back.db") as back:
        assert contents(back) == contents(analysed)


def test_a_target_that_holds_something_else_is_refused(analysed, any_db):
    with storygraph.open(any_db) as target:
        target.ingest({"id": "mine", "title": "Keep me"})
        before = contents(target)
        with pytest.raises(StoreError, match="not empty"):
            analysed.copy(any_db)
        assert contents(target) == before


def test_a_mistyped_source_makes_no_target(graph, tmp_path):
    with pytest.raises(NotReady):
        graph.copy(tmp_path / "new.db")
    assert not list(tmp_path.iterdir())


def test_a_target_can_have_its_own_credentials(graph, neo4j_db, neo4j_server, monkeypatch):
    graph.ingest({"title": "Harbour reopens"})
    monkeypatch.setenv("NEO4J_PASSWORD", "for the source")
    monkeypatch.setenv("TARGET_NEO4J_PASSWORD", neo4j_server.password)
    assert graph.copy(neo4j_db).stories == 1


def test_the_command_takes_its_source_either_way(cli, sample_db):
    assert "Copied" in cli("copy", sample_db, "new.db").stdout
    assert "already holds" in cli("copy", "new.db", "--db", sample_db).stdout
    cli("copy", sample_db, "new.db", "--db", sample_db, status=2)
