"""Every Cypher query, one to a file.

schema/ and store/ keep the store's own records, format1/ reads and clears those of the first format, graph/ writes the
graph that people see, and browse/ is theirs to run.
"""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def query(name: str) -> str:
    """The text of a query such as "store/pages"."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def names(folder: str) -> list[str]:
    return sorted(f"{folder}/{path.stem}" for path in (FOLDER / folder).glob("*.cypher"))
