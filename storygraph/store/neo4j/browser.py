"""Links that open the Neo4j Browser with a query ready to run."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import storygraph.cypher as cypher
from storygraph.errors import UsageError

STYLE = cypher.FOLDER / "style.grass"
CUTS_LINKS = "#&%+"  # the Browser decodes a link before it splits it
AURA_BROWSER = "https://browser.neo4j.io/"


def catalogue() -> dict[str, str]:
    """What each query for people shows, by name."""
    return {Path(name).name: cypher.query(name).splitlines()[0].removeprefix("// ") for name in cypher.names("browse")}


def parameter(name: str) -> str | None:
    """What a query needs to be told, such as "event"."""
    found = re.search(r"\$(\w+)", cypher.query(f"browse/{name}"))
    return found and found[1]


def filled(name: str, value: str = "") -> str:
    """A link cannot carry parameters along with its query, so the value goes in as a string literal."""
    # A backslash and a "u" are kept apart, because Cypher expands \\uXXXX before it looks for the closing quote.
    escaped = value.replace("\\", "\\\\").replace("'", "\\'").replace("\\u", "\\' + 'u")
    literal = "".join(c if c.isprintable() and c not in CUTS_LINKS else _escape(c) for c in escaped)
    return re.sub(r"\$\w+", lambda _: f"'{literal}'", cypher.query(f"browse/{name}")).strip()


def style_command() -> str:
    """The style sheet as a Browser command, with its colours spelled without a "#"."""
    style = " ".join(STYLE.read_text(encoding="utf-8").split())
    return ":style " + re.sub(r"#(\w{6})", lambda found: "rgb({},{},{})".format(*bytes.fromhex(found[1])), style)


def link(address: str, query: str, browser: str | None = None) -> str:
    """`browser` defaults to where Neo4j serves it. The link names the user, and never the password."""
    server = urlsplit(address)
    host = re.sub(r":\d+$", "", server.netloc)
    if not browser:
        own = f"https://{host}:7473/browser/" if "+s" in server.scheme else f"http://{host}:7474/browser/"
        browser = AURA_BROWSER if host.endswith(".databases.neo4j.io") else own
    if not browser.startswith(("http://", "https://")):
        raise UsageError("--browser must be a web address, such as http://localhost:7474/browser/.")
    user, database = os.environ.get("NEO4J_USERNAME") or "neo4j", os.environ.get("NEO4J_DATABASE")
    fields = {
        "dbms": f"{server.scheme.replace('+ssc', '+s')}://{user}@{server.netloc}",
    }
    fields |= ({"db": database} if database else {}) | {"cmd": "edit", "arg": query}
    return f"{browser}?{urlencode(fields, quote_via=quote)}"


def save_assets(folder: Path) -> list[Path]:
    """Copy the style sheet and the queries into a folder. A file that is already there is left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    assets = [STYLE, *(cypher.FOLDER / f"{name}.cypher" for name in cypher.names("browse"))]
    return [Path(shutil.copy(asset, folder)) for asset in assets if not (folder / asset.name).exists()]


def _escape(character: str) -> str:
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2)
    return "".join(f"\\u{unit}" for unit in units.split())
