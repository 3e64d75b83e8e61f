"""Every Cypher query, one to a file.

schema/ and store/ keep the store's own records, graph/ writes the graph that people see, and browse/ is theirs to run.
"""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def query(name: str) -> str:
    """The text of a query such as "store/chunks"."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def names(folder: str) -> list[str]:
    return sorted(f"{folder}/{path.stem}" for path in (FOLDER / folder).glob("*.cypher"))
