import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import storygraph
from storygraph import StoreError, threads
from storygraph.events import weighting
from storygraph.store import pages
from storygraph.store.layout.stories import TIME
from storygraph.text import tokens
from storygraph.workspace import stages
from storygraph.workspace.indexing import stories
from storygraph.workspace.stages import events, names


@pytest.fixture
def threaded(monkeypatch):
    """As if every batch were large."""
    monkeypatch.setattr(threads, "THREADS", 2)
    for module in (stages, stories, weighting):
        monkeypatch.setattr(module, "LARGE_BATCH", 1)


def pages_of(path):
    with closing(sqlite3.connect(path)) as database:
        return dict(database.execute("SELECT key, bytes FROM page WHERE key != 'header'"))


def built(path, sample, **settings):
    with storygraph.open(path) as graph:
        for batch in (sample[:120], sample[120:]):
            graph.ingest(batch)
            graph.detect(**settings)
        return pages_of(path), graph.status() | {"store": None, "ingests": None}


@pytest.mark.parametrize(("room", "online"), [(pages.ROOM, False), (0, False), (pages.ROOM, True)])
def test_a_second_thread_changes_no_byte(tmp_path, sample, monkeypatch, threaded, room, online):
    monkeypatch.setattr(pages, "ROOM", room)
    monkeypatch.setattr(tokens, "BYTES_AT_ONCE", 5000)
    together = built(tmp_path / "two.db", sample, online=online)
    monkeypatch.setattr(threads, "THREADS", 1)
    assert built(tmp_path / "one.db", sample, online=online) == together


def test_each_stage_names_what_it_needs_of_those_that_run_aside(tmp_path, sample, monkeypatch):
    @contextmanager
    def as_late_as_can_be(_):
        waiting = []

        def catch_up(last):
            while any(job is last for job in waiting):
                waiting.pop(0)()

        def aside(work, *arguments):
            waiting.append(job := partial(work, *arguments))
            return SimpleNamespace(result=partial(catch_up, job))

        yield aside
        catch_up(waiting[-1])

    in_turn = built(tmp_path / "early.db", sample)
    monkeypatch.setattr(stages, "second_thread", as_late_as_can_be)
    assert built(tmp_path / "late.db", sample) == in_turn


@pytest.mark.parametrize(("stage", "error"), [(names, MemoryError), (events, KeyboardInterrupt)])
def test_a_failure_in_either_thread_leaves_the_store_as_it_was(tmp_path, sample, monkeypatch, threaded, stage, error):
    def fail(snapshot, _):
        snapshot.pages.flush()
        raise error

    with storygraph.open(path := tmp_path / "news.db") as graph:
        graph.ingest(sample)
        before, running = pages_of(path), threading.active_count()
        with monkeypatch.context() as patch, pytest.raises(error):
            patch.setattr(stage, "update", fail)
            graph.detect()
        assert (pages_of(path), threading.active_count()) == (before, running)
        assert graph.detect().analysed == len(sample)


def test_a_thread_that_outlasts_its_write_cannot_reach_the_store(graph, sample):
    graph.ingest(sample)
    with pytest.raises(KeyboardInterrupt), graph.session.writing() as snapshot:
        snapshot[TIME][np.arange(3)] = 0
        raise KeyboardInterrupt
    with pytest.raises(StoreError, match="stopped"):
        snapshot.pages.flush()


def test_compiled_kernels_load_without_the_compiler(tmp_path):
    """A NumPy reduction such as `.sum()` in any kernel would bring in SciPy's linear algebra, and slow every update."""
    script = (
        "import sys, storygraph, storygraph.sample as sample; graph = storygraph.open(sys.argv[1]);"
        "graph.ingest(sample.__path__[0] + '/stories.jsonl'); graph.detect(); print('scipy.linalg' in sys.modules)"
    )
    for name in ("compiling.db", "loading.db"):
        done = subprocess.run([sys.executable, "-c", script, tmp_path / name], capture_output=True, text=True)
    assert done.stdout.strip() == "False"
