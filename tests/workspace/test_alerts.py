from contextlib import contextmanager, suppress
from itertools import count

import pytest
from harbour import harbour_archive
from reading_helpers import as_lines

import storygraph
from storygraph.errors import GraphUnfinished, StoreError
from storygraph.workspace.session import Session

ROWS = {row["id"]: row for row in harbour_archive()}
WRITES = 5  # of one look: starting, ingesting, analysing, claiming and confirming


def looked(graph, path, rows):
    path.write_text(as_lines(rows), encoding="utf-8")
    told = []
    with suppress(StoreError):
        graph.watch(path, tell=told.extend, once=True)
    return told


def fail_writes(monkeypatch, failing, fault, commits):
    """Those writes raise the fault when they end, having committed or not."""
    writing, counter = Session.writing, count()

    @contextmanager
    def faulty(session, *arguments):
        fails = next(counter) in failing
        with writing(session, *arguments) as snapshot:
            yield snapshot
            if fails and not commits:
                raise fault("The connection was lost.")
        if fails:
            raise fault("The connection was lost.")

    monkeypatch.setattr(Session, "writing", faulty)


@pytest.mark.parametrize("first", range(WRITES))
@pytest.mark.parametrize(
    ("fault", "commits", "lasts"), [(StoreError, True, 1), (StoreError, False, 99), (GraphUnfinished, True, 99)]
)
def test_no_failed_write_loses_an_alert(graph, tmp_path, monkeypatch, first, lasts, fault, commits):
    rows = [ROWS["turn0-0"], ROWS["other1"]]
    with monkeypatch.context() as patch:
        fail_writes(patch, range(first, first + lasts), fault, commits)
        during = [alert.story.id for alert in looked(graph, tmp_path / "a.jsonl", rows)]
    later = [alert.story.id for alert in looked(graph, tmp_path / "a.jsonl", rows)]
    assert set(during + later) == {"turn0-0", "other1"}
    if commits:  # only a store that stays away can cause a repeat
        assert len(during + later) == 2
    if fault is GraphUnfinished:
        assert not later


def test_a_big_development_in_a_known_event_is_told_once(graph, tmp_path):
    path, others = tmp_path / "a.jsonl", [row for name, row in ROWS.items() if name.startswith("other")]
    wall = "The Port Vell harbour wall collapsed in a gale, sinking nine trawlers and flooding the fish market."
    divers = [
        ROWS[f"turn0-{paper}"]
        | {
            "id": f"divers-{paper}",
            "published": f"2024-03-05T1{paper}:00:00Z",
            "title": "Divers raise sunken trawler Marigold",
            "text": f"Navy divers raised the trawler Marigold with floating cranes on Tuesday, {who} said. "
            + ROWS[f"turn0-{paper}"]["text"].partition(". The Port")[2]
            + f" {wall}",
        }
        for paper, who in enumerate(["its skipper", "salvors", "coastguards", "insurers"])
    ]
    collapse = looked(graph, path, [*others, ROWS["turn0-0"]])
    (event,) = [alert.event for alert in collapse if alert.story.id == "turn0-0"]
    assert looked(graph, path, [ROWS[f"turn0-{paper}"] for paper in (1, 2, 3)]) == []  # more of what was told
    told = [looked(graph, path, [row]) for row in divers]
    assert [len(alerts) for alerts in told] == [0, 0, 1, 0]
    alert = told[2][0].as_json()
    assert (alert["news"], alert["event"], alert["size"], alert["id"][:6]) == ("development", event, 3, "divers")


def test_an_alert_names_its_storyline(tmp_path, sample):
    with storygraph.open(tmp_path / "w.db") as graph:
        told = looked(graph, tmp_path / "a.jsonl", sample)
        names = {each.id: each.name for each in graph.storylines()}
    assert {(alert.story.storyline, alert.storyline_name) for alert in told} - {(None, None)} == set(names.items())
    assert names
