import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from storygraph.errors import NotFound, StoreError, UsageError
from storygraph.store.neo4j import browser as neo4j_browser


def test_every_shipped_query_finds_something(analysed, chain, remote, cypher):
    analysed.copy(remote.session.store.address)
    event = max(analysed.events(), key=lambda event: event.size)
    ((topic,),) = cypher("MATCH (:Story {id: 's004'})-[:ABOUT]->(topic) RETURN topic.id LIMIT 1")
    names = {"event": event.id, "chain": chain.id, "concept": analysed.concepts()[0].id, "topic": topic}
    names |= {
        "story": "s004",
        "word": "OYSTERS",
        "name": "Voltmarra",
        "storyline": analysed.storylines()[0].id,
        None: None,
    }
    found = {}
    for query in neo4j_browser.catalogue():
        found[query] = cypher(remote.browse(names[neo4j_browser.parameter(query)], query=query).query)
    assert len(found) >= 12
    assert not [query for query, records in found.items() if not records]
    assert len(found["event"]) == found["biggest-events"][0]["stories"] == event.size
    assert [row["headline"] for row in found["chain-steps"]] == [step.title for step in chain.stories]
    linking = [row["link"].nodes[1]["text"].lower() for row in found["chain"]]
    assert sorted(linking) == sorted(word.lower() for link in chain.links for word in link.words[:2])
    for kind in ("storyline", "event", "chain", "concept", "topic", "story"):
        assert remote.browse(names[kind].lower()).query == neo4j_browser.filled(kind, names[kind])
    for unknown in ("S999", "E9999", "T0", "K0123456789", "C0123456789abcd"):
        with pytest.raises(NotFound):
            remote.browse(unknown)
    with pytest.raises(UsageError, match="Name the event"):
        remote.browse(query="event")


def test_an_id_stays_text_in_its_query(remote, cypher):
    ids = ["it's", "back\\", "\\u0027}) RETURN 1 //", "\\\\u005c'", "$story é😀 #&%+", "a\x1b[0m\u202eb"]
    remote.ingest([{"id": name, "title": f"Story {number}"} for number, name in enumerate(ids)])
    for story in remote.stories():
        query = remote.browse(story.id).query
        assert [row["story"]["id"] for row in cypher(query)] == [story.id]
        assert query.replace("\n", "").isprintable()


def test_the_command_prints_the_query_and_opens_a_link_to_it(
    cli, remote, neo4j_db, neo4j_server, tmp_path, monkeypatch
):
    remote.ingest({"title": "Harbour reopens"})
    remote.detect()
    monkeypatch.setenv("BROWSER", "echo opened %s")
    done = cli("browse", "E1", "--db", neo4j_db)
    opened = urlsplit(re.search("opened (.*)", done.stdout)[1])
    fields = parse_qs(opened.query)
    assert (opened.netloc, fields["cmd"]) == ("127.0.0.1:7474", ["edit"])
    assert "'E1'" in fields["arg"][0] and fields["arg"][0] in done.stdout
    assert neo4j_server.password not in done.stdout + done.stderr
    style = json.loads(cli("browse", "--query", "style", "--json", "--db", neo4j_db).stdout)
    assert style["query"].startswith(":style node {")


@pytest.mark.parametrize(
    ("address", "browser"),
    [
        ("bolt://[::1]:7687", "http://[::1]:7474/browser/"),
        ("neo4j+s://db.example", "https://db.example:7473/browser/"),
        ("neo4j+s://abc.databases.neo4j.io", neo4j_browser.AURA_BROWSER),
    ],
)
def test_where_the_browser_is(address, browser):
    assert neo4j_browser.link(address, "RETURN 1").partition("?")[0] == browser


def test_the_style_captions_every_label_with_a_property_that_it_has(analysed, chain):
    captions = dict(re.findall(r'node\.(\w+) \{\s+caption: "\{(\w+)\}"', neo4j_browser.STYLE.read_text()))
    assert all(node[captions[node["kind"]]] for _, node in analysed.graph(chain=chain.id).nodes(data=True))


def test_saved_assets_never_replace_a_users_own(cli, tmp_path):
    (tmp_path / "style.grass").write_text("mine")
    cli("browse", "--save", ".")
    assert (tmp_path / "style.grass").read_text() == "mine"
    listed = cli("browse", "--list").stdout
    assert [path.stem in listed for path in tmp_path.glob("*.cypher")] == [True] * len(neo4j_browser.catalogue())


def test_an_embedded_store_points_to_the_explorer(analysed):
    with pytest.raises(StoreError, match="storygraph serve"):
        analysed.browse()
