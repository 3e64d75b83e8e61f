"""The same commands print the same results on both stores."""

import json
import re

from typer.testing import CliRunner

from storygraph.cli.app import build_app

SESSION = """
ingest EARLY
detect --topics 20
ingest ALL
status
stories
detect
events
topics
concepts
search oysters
show s004
show E2
connect s004 s143
connect s002 s148 --method shortest
chains
score s004 s016 s143
evaluate --labels event
remove s004
stories
chains
detect --rebuild --topics 10
events
status
"""


def test_a_whole_session(neo4j_db, sample, sample_path, tmp_path, monkeypatch):
    early, empty = tmp_path / "early.jsonl", tmp_path / "empty"
    early.write_text("\n".join(map(json.dumps, sample[5:100])))
    empty.mkdir()
    monkeypatch.chdir(empty)

    def run(line, db):
        arguments = [{"EARLY": str(early), "ALL": sample_path}.get(word, word) for word in line.split()]
        as_json = [] if line.startswith("remove") else ["--json"]
        result = CliRunner().invoke(build_app(), [*arguments, *as_json, "--db", db], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}: {result.output}"
        return re.sub(r'"time": "[^"]*"', "", result.stdout.replace(json.dumps(db), "STORE"))

    for line in SESSION.strip().splitlines():
        embedded = run(line, str(tmp_path / "embedded.db"))
        assert run(line, neo4j_db) == embedded, line
    assert not list(empty.iterdir())
