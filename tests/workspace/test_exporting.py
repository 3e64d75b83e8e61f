import csv
import io
import json
import os
import random
from collections import Counter
from datetime import date
from xml.etree import ElementTree

import networkx as nx
import pytest

import storygraph
from storygraph import UsageError

AWKWARD = ["<b>bold</b> &amp;", "=1+1", "\x1b[2J", "\x0b\uffff", "a\r\nb", "\u2028", "Peña 🌊", '"', "  ", "]]>", "\\"]


def as_exported(**fields):
    """A row in the shape of our own export, whose text `ingest` takes as it stands."""
    return {"published": None, "precision": None, "copy_of": None} | fields


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def test_stories_ingest_again_without_loss(graph, sample, tmp_path, any_db):
    choose = random.Random(0)
    graph.ingest(sample[:40])
    graph.ingest(
        as_exported(
            id=f"x{number}",
            title=choose.choice(["", "Title " + "".join(choose.choices(AWKWARD, k=3))]),
            text="".join(choose.choices([*AWKWARD, "harbour "], k=20)),
            source=choose.choice([None, "Wire"]),
            url=choose.choice([None, f"https://news.example/{number}"]),
            meta=choose.choice([{}, {"event": "mine", "tags": ["a", {"b": 1.5}], "title": True}]),
            **choose.choice(
                [
                    {},
                    {"published": "2024-03-01T00:00:00+00:00", "precision": "day"},
                    {"published": "2024-03-01T00:00:00+00:00", "precision": "time"},
                    {"published": "1901-03-01T10:11:12.345000+00:00", "precision": "time"},
                ]
            ),
        )
        for number in range(40)
    )
    graph.detect()
    assert graph.export(tmp_path / "out.jsonl") == 80
    with storygraph.open(any_db) as other:
        assert not other.ingest(tmp_path / "out.jsonl").skipped
        other.detect()
        assert [story.as_json() for story in other.stories()] == [story.as_json() for story in graph.stories()]
        other.export(again := io.BytesIO())
    assert again.getvalue() == (tmp_path / "out.jsonl").read_bytes()
    assert graph.ingest(tmp_path / "out.jsonl").known == 80


def test_every_version_moves_with_an_export(graph, sample, tmp_path):
    story = sample[0] | {"url": "https://news.example/1"}
    for ending in ("", " Two were hurt.", " Three were hurt."):
        graph.ingest(story | {"text": story["text"] + ending})
    graph.prefer(story["id"], 2)
    graph.ingest(as_exported(id="mine", title="Harbour reopens", meta={"_versions": [{"title": 3}]}))
    graph.export(tmp_path / "out.jsonl")
    with storygraph.open(tmp_path / "other.db") as other:
        assert other.ingest(tmp_path / "out.jsonl").added == 2
        assert other.ingest(tmp_path / "out.jsonl").known == graph.ingest(tmp_path / "out.jsonl").known == 2
        moved, kept = ({(v.text, v.prevails, v.published) for v in g.versions(story["id"])} for g in (other, graph))
        assert moved == kept and len(other.versions(story["id"])) == 3
        assert [s.as_json() for s in other.stories()] == [s.as_json() for s in graph.stories()]


def test_stories_as_csv_keep_their_other_columns(analysed, sample, tmp_path):
    analysed.export(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = {row["id"]: row for row in rows_of(tmp_path / "out.csv")}
    assert len(rows) == len(sample)
    for story in sample:
        row = rows[story["id"]]
        assert (row["text"], row["meta.storyline"], row["meta.event"]) == (
            story["text"],
            story["storyline"],
            story["event"],
        )
        assert row["event"].startswith("E")


@pytest.mark.parametrize("what", ["stories", "events"])
def test_no_cell_is_a_formula(graph, tmp_path, what):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", "\r=1+1", " =1+1", "\x01=1+1"]
    graph.ingest(as_exported(id=f"={n}", title=f, text=f, source=f, meta={f: f}) for n, f in enumerate(formulas))
    graph.ingest({"title": "Below zero", "degrees": -3})
    graph.detect()
    graph.export(tmp_path / "out.csv", what)
    rows = rows_of(tmp_path / "out.csv")
    cells = {cell for row in rows for pair in row.items() for cell in pair}
    assert any(cell.startswith("'=1+1") for cell in cells)
    assert {cell for cell in cells if cell.strip().startswith(tuple("=+-@"))} <= {"-3"}
    assert what == "events" or "-3" in cells


def test_events(analysed, tmp_path):
    sizes = Counter(story.event for story in analysed.stories())
    assert analysed.export(tmp_path / "out.csv", "events") == len(sizes)
    assert {row["id"]: int(row["size"]) for row in rows_of(tmp_path / "out.csv")} == sizes
    analysed.export(tmp_path / "out.jsonl", "events")
    assert {
        row["id"]: row["size"] for row in map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    } == sizes


def test_filters_narrow_each_other(analysed, sample):
    def exported(**filters):
        analysed.export(stream := io.BytesIO(), **filters)
        return [json.loads(line)["id"] for line in stream.getvalue().splitlines()]

    late = [s["id"] for s in sample if "Voltmarra" in s["title"] + s["text"] and s["published"] >= "2024-04"]
    assert exported(words="voltmarra", since=date(2024, 4, 1)) == late
    chain = analysed.connect("s006", "s139")
    assert exported(chain=chain.id) == [step.id for step in chain.stories]
    assert exported(chain=chain.id, event=chain.stories[0].event)[0] == "s006"
    assert exported(words="zzzz") == exported(what="events", words="zzzz") == []


@pytest.mark.parametrize("part", [{}, {"event": "E3"}, {"labels": ["Story", "Event"]}])
def test_networkx_reads_the_same_graph(analysed, tmp_path, part):
    analysed.connect("s006", "s139")
    analysed.export(tmp_path / "out.graphml", **part)
    read, expected = nx.read_graphml(tmp_path / "out.graphml"), analysed.graph(**part)
    assert dict(read.nodes(data="kind")) == dict(expected.nodes(data="kind"))
    for name in ("kind", "weight", "count", "position", "weak"):
        assert Counter(read.edges(data=name)) == Counter(expected.edges(data=name))
    story, source = read.nodes["Story:s006"], expected.nodes["Story:s006"]
    assert [story[name] for name in ("text", "first", "novelty")] == [source[n] for n in ("text", "first", "novelty")]
    assert (json.loads(story["terms"]), story["published"]) == (source["terms"], source["published"].isoformat())
    assert all(label for _, label in read.nodes(data="label"))
    ids = [element.get("id") for element in ElementTree.parse(tmp_path / "out.graphml").iter() if element.get("id")]
    assert len(ids) == len(set(ids))


def test_graphml_survives_any_text(graph, tmp_path):
    ids = ["a\x01b", "a\x02b", "a b", "a\nb", '<"&>']
    graph.ingest(as_exported(id=name, title=f"Harbour {name}", text="".join(AWKWARD)) for name in ids)
    graph.detect()
    graph.export(tmp_path / "out.graphml", labels=["Story"])
    texts = [text for _, text in nx.read_graphml(tmp_path / "out.graphml").nodes(data="text")]
    assert len(texts) == len(ids) and all("<b>bold</b> &amp;" in text and "Peña 🌊" in text for text in texts)


def test_no_store_or_source_is_replaced(graph, sample_db, tmp_path):
    source = tmp_path / "mine.jsonl"
    source.write_text('{"title": "Harbour reopens"}\n')
    graph.ingest(source)
    (tmp_path / "link.jsonl").symlink_to(graph.session.store.address)
    for output in (
        graph.session.store.address,
        f"{graph.session.store.address}-wal",
        tmp_path / "link.jsonl",
        sample_db,
        source,
    ):
        with pytest.raises(UsageError, match="left as it is"):
            graph.export(output, format="jsonl")
    assert len(graph.stories()) == 1 and source.read_text() == '{"title": "Harbour reopens"}\n'


def test_a_failed_export_leaves_the_old_file(graph, sample, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "events.csv").write_text("old")
    (folder / "events.csv").chmod(0o600)
    graph.ingest(sample[:5])
    with pytest.raises(storygraph.NotReady):
        graph.export(folder / "events.csv", "events")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"events.csv": "old"}
    graph.detect()
    graph.export(folder / "events.csv", "events")
    assert rows_of(folder / "events.csv") and (folder / "events.csv").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(analysed, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as end:
        analysed.export(pipe, "events", format="jsonl", event="E3")
        assert json.loads(end.read())["id"] == "E3" and pipe.is_fifo()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-o", "out.xlsx"], "give --format"),
        (["events", "-o", "out.graphml"], "Cannot export events as graphml"),
        (["-o", "missing/out.csv"], "no folder missing"),
        (["stories", "--labels", "Story"], "only with the graph"),
    ],
)
def test_wrong_usage(cli, sample_db, arguments, said):
    assert said in cli("export", *arguments, "--db", sample_db, status=2).stderr


def test_the_command_writes_what_stories_prints(cli, sample_db):
    assert cli("export", "--db", sample_db).stdout == cli("stories", "--json", "--db", sample_db).stdout
