import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from storygraph.cli.app import build_app

COMMANDS = typer.main.get_command(build_app()).commands
MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_is_in_the_manual(name):
    assert f"storygraph {name}" in COMMANDS[name].help
    assert f"`{name}" in MANUAL.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "spared"),
    [
        ("--help", "numpy"),
        ("status", "scipy"),
        *((line, "numba") for line in ("storylines", "timeline S1", "after s006", "digest", "search oyster")),
        *((line, "numba") for line in ("events", "show storm breaches sea wall", "connect s006 s139")),
    ],
)
def test_a_command_imports_only_what_it_needs(sample_db, line, spared):
    arguments = line.split()
    command = [sys.executable, "-X", "importtime", "-m", "storygraph.cli", *arguments, "--db", sample_db]
    done = subprocess.run(command[:6] if "--help" in arguments else command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {spared, "networkx", "neo4j"}


def test_the_main_job(cli, sample_path):
    assert "ingest" in cli("events", status=1).stderr
    cli("ingest", sample_path)
    assert json.loads(cli("status", "--json").stdout).items() >= {"stories": 150, "pending": 150, "events": 0}.items()
    assert "detect" in cli("connect", "s006", "s139", status=1).stderr
    cli("detect")
    assert "--rebuild" in cli("detect", "--topics", 5, status=2).stderr
    stories = [json.loads(line) for line in cli("stories", "--json").stdout.splitlines()]
    events = [json.loads(line) for line in cli("events", "--json").stdout.splitlines()]
    assert {story["id"] for story in stories if story["first"]} == {event["first_story"] for event in events}
    assert len(stories) == sum(event["size"] for event in events) == 150
    chain = json.loads(cli("connect", "s006", "s139", "--json").stdout)
    assert chain["stories"][0]["title"][:30] in cli("show", chain["id"]).stdout
    assert events[0]["first_story"] in cli("show", events[0]["id"]).stdout
    assert "Nearest earlier" in cli("show", "s008").stdout


def test_a_story_cannot_drive_the_terminal(cli, graph):
    hostile = "[bold red]Bridge[/] \x1b]0;owned\x07\x1b[2J shut :smile: [/nothing]"
    graph.ingest([{"id": name, "title": hostile, "text": hostile, "source": hostile, "note": hostile} for name in "ab"])
    graph.detect()
    for command in (["stories"], ["events"], ["search", "bridge"], ["show", "a"], ["show", "E1"], ["show", "bridge"]):
        done = cli(*command, "--db", graph.session.store.address)
        assert "[bold red]Bridge[/]" in done.stdout
        assert ":smile:" in done.stdout
        assert not {"\x1b", "\x07"} & set(done.stdout + done.stderr)
