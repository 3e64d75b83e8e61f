"""Whatever stops a write, the store opens afterwards and holds all earlier work."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from reading_helpers import ROWS, as_csv, as_lines

import storygraph

posix = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals and limits")
MORE = 3000


@pytest.fixture(scope="module")
def export(tmp_path_factory, sample_path):
    chance, words = random.Random(4), Path(sample_path).read_text(encoding="utf-8").split()
    words = [word for word in words if word.isalpha()]
    rows = [{"id": f"m{n}", "date": "2025-01-01", "text": " ".join(chance.choices(words, k=150))} for n in range(MORE)]
    (path := tmp_path_factory.mktemp("export") / "more.jsonl").write_text(as_lines(rows))
    return path


def start(*arguments, **options):
    command = [sys.executable, "-m", "storygraph.cli", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def state(db):
    with storygraph.open(db) as graph:
        found = [(story.id, story.text, story.event) for story in graph.stories()]
        assert graph.status()["stories"] == len(found)
    with closing(sqlite3.connect(db)) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return found


def run_from_opening(arguments, db):
    """The process, from the moment that it has the store open."""
    process = start(*arguments, "--db", db)
    while process.poll() is None and not Path(f"{db}-wal").exists():
        time.sleep(0.001)
    return process


@posix
@pytest.mark.parametrize("command", ["ingest", "detect", "remove"])
def test_kills_at_random_moments(sample_db, export, tmp_path, command):
    arguments = {"ingest": ["ingest", export], "detect": ["detect"], "remove": ["remove", "--ingest", 2]}[command]
    if command != "ingest":
        with storygraph.open(sample_db) as graph:
            graph.ingest([json.loads(line) for line in export.read_text().splitlines()[:300]])
    before = state(sample_db)
    with run_from_opening(arguments, whole := shutil.copy(sample_db, tmp_path / "whole.db")) as process:
        started = time.monotonic()
        assert process.wait() == 0
        duration = time.monotonic() - started
    after, chance, outcomes = state(whole), random.Random(5), []
    for attempt, kind in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGKILL, signal.SIGINT]):
        with run_from_opening(arguments, db := shutil.copy(sample_db, tmp_path / f"{attempt}.db")) as process:
            time.sleep(chance.random() * duration * attempt / 4)
            process.send_signal(kind)
        outcomes.append(state(db))
        assert outcomes[-1] in (before, after)
    assert before != after and before in outcomes


@posix
@pytest.mark.parametrize("room", [50_000, 2_000_000])
def test_a_full_disk(sample_db, export, cli, room):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    before = state(sample_db)
    assert "disk has room" in cli("ingest", export, "--db", sample_db, status=1, preexec_fn=fill_the_disk).stderr
    assert state(sample_db) == before
    cli("ingest", export, "--db", sample_db)
    assert len(state(sample_db)) == len(before) + MORE


def test_readers_work_during_a_write(analysed, sample_db, cli):
    before, seen = analysed.status()["stories"], []
    analysed.ingest(
        ROWS, progress=lambda *_: seen.append(json.loads(cli("status", "--json", "--db", sample_db).stdout))
    )
    assert [status["stories"] for status in seen] == [before] * 2  # while reading, and while storing


@pytest.mark.parametrize("kind", ["text", "other database", "newer format"])
def test_a_file_that_is_not_a_store_of_ours_is_refused_untouched(sample_db, sample_path, cli, kind):
    path = Path(sample_db) if kind == "newer format" else Path(sample_db).with_name("other")
    if kind == "text":
        path.write_text("Notes that matter. " * 50)
    else:
        with closing(sqlite3.connect(path)) as file:
            file.execute("PRAGMA user_version = 999" if kind == "newer format" else "CREATE TABLE notes (text)")
    content = path.read_bytes()
    cli("ingest", sample_path, "--db", path, status=1)
    assert path.read_bytes() == content


def test_a_run_ends_with_counts_and_fails_only_if_a_story_was_unreadable(cli):
    rows = [*ROWS, {**ROWS[0], "date": "2024-03-05"}, dict.fromkeys(ROWS[0], "")]
    counts = "Added 3 stories (1 copy), 0 revised, 0 already there, 1 skipped (1 blank row)."
    assert counts in cli("ingest", "-", input=as_csv(rows)).stderr
    again = cli("ingest", "-", input=as_csv([*rows, {**ROWS[0], "date": "9999-01-01"}]), status=1).stderr
    assert "standard input, line 6: unreadable date '9999-01-01'" in again and "3 already there" in again


def test_a_store_in_the_folder_that_is_read_is_left_alone(tmp_path):
    (tmp_path / "a.csv").write_text(as_csv(ROWS), encoding="utf-8")
    for added in (2, 0):
        with storygraph.open(tmp_path / "news.store") as graph:
            result = graph.ingest(tmp_path)
        assert (result.added, result.skipped) == (added, [])
