import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from reading_helpers import as_csv, as_lines, as_rss, serving

import storygraph
from storygraph.reading import following
from storygraph.workspace.loading import watching
from storygraph.workspace.session import Session

PATIENCE = 120  # seconds; only a failing test waits this long
GALE, STRIKE, TRAM = (
    {"title": title, "text": text, "date": f"2024-03-0{day}T09:00:00Z"}
    for day, (title, text) in enumerate(
        [
            ("Gale shuts lake port", "Gusts tore two ferries from their moorings, and the harbour master closed it."),
            ("Café strike ends", "Waiters went back to work after their union voted for the owners' pay offer."),
            ("Tram line opens", "Commuters rode the new railway from the university to the hospital at dawn."),
        ],
        1,
    )
)


def save(path, text):
    """As a file that was finished a while ago."""
    path.write_text(text, encoding="utf-8")
    os.utime(path, (time.time() - 60,) * 2)
    return path


def titles_once(db, *sources):
    told = []
    with storygraph.open(db) as graph:
        graph.watch(*sources, tell=told.extend, once=True)
    return [alert.story.title for alert in told]


@contextmanager
def watcher(db, *sources):
    """Gives a function that waits for the next alert's title. No alert may be left over."""
    told, stop = queue.Queue(), threading.Event()

    def run():
        with storygraph.open(db) as graph:
            graph.watch(*sources, tell=lambda alerts: [*map(told.put, alerts)], every=0.02, stop=stop)

    (thread := threading.Thread(target=run)).start()
    try:
        yield lambda: told.get(timeout=PATIENCE).story.title
    finally:
        stop.set()
        thread.join()
    assert told.empty()


@contextmanager
def watch_command(folder, *arguments):
    command = [sys.executable, "-m", "storygraph.cli", "watch", "--json", *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as process:
        (limit := threading.Timer(PATIENCE, process.kill)).start()
        try:
            yield process
        finally:
            limit.cancel()
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def test_a_restart_repeats_and_loses_nothing(any_db, inbox):
    save(inbox / "a.jsonl", as_lines([GALE]))
    assert titles_once(any_db, inbox) == [GALE["title"]]
    assert titles_once(any_db, inbox) == []
    save(inbox / "b.csv", as_csv([{**GALE, "date": "2024-03-01T10:00Z"}, STRIKE]))
    with storygraph.open(any_db) as graph:  # as if a watcher had died between analysing and telling
        graph.ingest(TRAM)
        graph.detect()
    assert sorted(titles_once(any_db, inbox)) == [STRIKE["title"], TRAM["title"]]


def test_events_from_before_the_first_watch_are_not_news(sample_db, inbox):
    assert titles_once(sample_db, inbox) == []


def test_alerts_that_could_not_be_told_are_told_next_time(graph, inbox):
    save(inbox / "a.jsonl", as_lines([GALE]))

    def fail(_):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        graph.watch(inbox, tell=fail, once=True)
    assert titles_once(graph.session.store.address, inbox) == [GALE["title"]]


def test_alerts_that_may_have_been_told_are_named_but_not_repeated(graph, inbox, caplog):
    save(inbox / "a.jsonl", as_lines([GALE, STRIKE]))
    with pytest.raises(SystemExit):
        graph.watch(inbox, tell=sys.exit, once=True)
    assert titles_once(graph.session.store.address, inbox) == []
    assert "E1 to E2" in caplog.text


def test_a_dead_feed_is_mentioned_once_and_stops_nothing(tmp_path, inbox, caplog):
    pages = {"/feed": (500, {}, b"")}
    with serving(pages) as site, watcher(tmp_path / "w.db", f"{site}/feed", inbox) as next_title:
        wait_for(lambda: "answered 500" in caplog.text)
        save(inbox / "a.jsonl", as_lines([GALE]))
        assert next_title() == GALE["title"]
        pages["/feed"] = as_rss([STRIKE])
        assert next_title() == STRIKE["title"]
        pages["/feed"] = as_rss([TRAM, STRIKE])
        assert next_title() == TRAM["title"]
    assert caplog.text.count("answered 500") == 1
    with storygraph.open(tmp_path / "w.db") as graph:
        assert graph.remove(ingest=1) == 3


@pytest.mark.parametrize(("name", "write"), [("a.jsonl", as_lines), ("a.csv", as_csv)])
def test_a_half_written_row_waits_for_its_end(tmp_path, inbox, caplog, monkeypatch, name, write):
    monkeypatch.setattr(following, "LAST_LINE_SECONDS", PATIENCE)
    content = write([GALE, STRIKE]).encode()
    with watcher(tmp_path / "w.db", inbox) as next_title, (inbox / name).open("wb", buffering=0) as file:
        file.write(content[:-13])
        assert next_title() == GALE["title"]
        file.write(content[-13:])
        assert next_title() == STRIKE["title"]
    with storygraph.open(tmp_path / "w.db") as graph:
        assert [story.published.hour for story in graph.stories()] == [9, 9]
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_a_busy_store_is_waited_for(graph, inbox, caplog, monkeypatch):
    writing = Session.writing
    monkeypatch.setattr(Session, "writing", lambda self: writing(self, wait=0.05))
    monkeypatch.setattr(watching, "RETRY_SECONDS", 0.02)
    with watcher(graph.session.store.address, inbox) as next_title:
        with graph.session.store.writing():
            save(inbox / "a.jsonl", as_lines([GALE]))
            wait_for(lambda: "Another process is writing" in caplog.text)
        assert next_title() == GALE["title"]


@pytest.mark.parametrize("write", [as_lines, as_csv])
def test_standard_input_is_answered_row_by_row(tmp_path, write):
    first = write([GALE])
    with watch_command(tmp_path, "-") as process:
        for sent, row in [(first, GALE), (write([GALE, STRIKE]).removeprefix(first), STRIKE)]:
            print(sent, end="", file=process.stdin, flush=True)
            alert = json.loads(process.stdout.readline())
            assert (alert["title"], alert["size"], alert["first"]) == (row["title"], 1, True)
        _, messages = process.communicate(write([GALE, {**TRAM, "date": "soon"}]).removeprefix(first))
    assert process.returncode == 1 and f"line {first.count(chr(10)) + 2}: unreadable date" in messages


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_command_carries_on(tmp_path, inbox, name):
    save(inbox / "a.jsonl", as_lines([GALE]))
    with watch_command(tmp_path, "inbox") as process:
        assert json.loads(process.stdout.readline())["title"] == GALE["title"]
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1]
    save(inbox / "b.jsonl", as_lines([STRIKE]))
    assert titles_once(tmp_path / "storygraph.db", inbox) == [STRIKE["title"]]


def test_a_later_single_look_asks_a_feed_only_for_changes_unless_a_story_was_removed(tmp_path):
    db, pages, requests = tmp_path / "w.db", {"/feed": (200, {"ETag": '"v1"'}, as_rss([GALE, STRIKE]).encode())}, []
    whole = pages["/feed"]
    with serving(pages, requests) as site:
        assert len(titles_once(db, f"{site}/feed?key=hush")) == 2
        pages["/feed"] = (304, {}, b"")
        assert titles_once(db, f"{site}/feed?key=hush") == titles_once(db, f"{site}/feed?key=hush") == []
        with storygraph.open(db) as graph:
            with graph.reading() as snapshot:
                assert "hush" not in json.dumps(snapshot.notes)
            graph.remove(graph.stories()[0].id)
        pages["/feed"] = whole
        assert titles_once(db, f"{site}/feed?key=hush") == [GALE["title"]]
    assert [request["If-None-Match"] for request in requests] == [None, '"v1"', '"v1"', None]
