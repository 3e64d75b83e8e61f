"""Format 2: every table that a store holds, and how the header and a story are written. docs/format.md explains it.

Numbers are given out in turn and never change or return. They say nothing about time, and no result depends on them.
"""

from importlib import import_module
from pkgutil import iter_modules

from storygraph.model.corpus import MARKS
from storygraph.store.tables import DECLARED, Table

FIRST_NUMBERS = {"form": MARKS, "event": 1, "storyline": 1}  # every other numbering starts at 0


def every_table() -> list[Table]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return list(DECLARED.values())
