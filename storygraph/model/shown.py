"""Results that a notebook shows as tables and pictures."""

from importlib import import_module
from typing import TypeVar

Item = TypeVar("Item")


class Shown:
    def _repr_html_(self) -> str | None:
        # The one call up to a higher layer, made only when a notebook displays the result.
        return import_module("storygraph.web.notebook").html(self)


class ShownList(list[Item], Shown):
    """A list of such results, shown as one picture."""
