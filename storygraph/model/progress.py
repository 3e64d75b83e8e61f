"""How long jobs say where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]  # the stage, how much of it is done, and its size if known


def silent(stage: str, done: int, total: int | None) -> None:
    """The default Progress."""
