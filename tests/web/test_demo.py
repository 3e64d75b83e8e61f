import os

import storygraph


def test_the_demo_writes_one_report_and_leaves_the_users_things_alone(cli, tmp_path):
    mine = {"storygraph.db": b"my store", "other.db": b"my other store", "storygraph-demo.html": b"my page"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "tmp").mkdir()
    environment = os.environ | {"STORYGRAPH_DB": "other.db", "TMPDIR": str(tmp_path / "tmp")}
    said = cli("demo", env=environment).stdout
    assert cli("demo", env=environment).stdout == said
    parts = [
        "invented",
        "150 stories",
        "Storyline",
        "What happened in S1",
        "Chain K",
        "storygraph-demo-2.html",
        "ingest",
    ]
    assert sorted(parts, key=said.index) == parts
    assert {path.name for path in tmp_path.rglob("*")} == {*mine, "tmp", "storygraph-demo-2.html"}
    assert {name: (tmp_path / name).read_bytes() for name in mine} == mine
    report = (tmp_path / "storygraph-demo-2.html").read_text("utf-8")
    assert "invented and model-written" in report and "Words that carry the story" in report


def test_the_demo_store_can_be_kept_in_a_new_file(cli, tmp_path):
    cli("demo", "--keep", "demo.db", "--output", "page.html")
    with storygraph.open(tmp_path / "demo.db") as graph:
        (chain,) = graph.chains()
    assert (chain.stories[0].id, chain.stories[-1].id) == ("s024", "s111") and len(chain.stories) > 4
    assert "left as it is" in cli("demo", "--keep", "demo.db", status=2).stderr
