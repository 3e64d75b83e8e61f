"""What can be checked about the Compose file without a Docker engine."""

import re
from pathlib import Path

from neo4j_server import VERSION

COMPOSE = (Path(__file__).parents[2] / "docker/compose.yaml").read_text()


def test_it_pins_the_server_that_the_tests_run():
    assert re.findall(r"image: (\S+)", COMPOSE) == [f"neo4j:{VERSION}-community"]


def test_it_listens_on_loopback_and_has_no_password_of_its_own():
    assert re.findall(r"- (\S*\d:\d+)", COMPOSE) == ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    assert set(re.findall(r"\$\{NEO4J_PASSWORD\b(..)", COMPOSE)) == {":?"}
