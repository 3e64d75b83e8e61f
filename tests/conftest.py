import json
import os
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

import storygraph

pytest_plugins = ["neo4j_fixtures"]

SAMPLE = files("storygraph.sample") / "stories.jsonl"


@pytest.fixture(autouse=True, scope="session")
def no_store_of_the_users():
    for name in ("STORYGRAPH_DB", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def sample_path():
    return str(SAMPLE)


@pytest.fixture
def sample():
    """The demo's stories as dicts, in story order."""
    return [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def graph(tmp_path):
    """An empty embedded workspace."""
    with storygraph.open(tmp_path / "test.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def _analysed_sample(tmp_path_factory, sample_path):
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    with storygraph.open(path) as opened:
        opened.ingest(sample_path)
        opened.detect()
    return path


@pytest.fixture
def sample_db(_analysed_sample, tmp_path):
    """The path of the test's own copy of the analysed sample."""
    return str(shutil.copy(_analysed_sample, tmp_path / "sample.db"))


@pytest.fixture
def analysed(sample_db):
    """A workspace on `sample_db`."""
    with storygraph.open(sample_db) as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """Run the command in the test's folder; `status` is the exit status expected."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "storygraph.cli", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
