"""The Neo4j driver imports pandas and Arrow wherever they are installed. That doubles its time to load, for nothing."""

import os
import re
import sys
from importlib import import_module

UNUSED = {"pandas", "pyarrow"}


def load_driver_if_needed() -> None:
    """Only for a process of our own: in someone else's, their use of the driver may need both."""
    if re.search(r"(bolt|neo4j)[+sc]*://", " ".join([*sys.argv, os.environ.get("STORYGRAPH_DB", "")])):
        hidden = UNUSED - sys.modules.keys()
        sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes their import fail
        import_module("neo4j")
        for name in hidden:
            del sys.modules[name]
