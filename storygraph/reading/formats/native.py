"""Calling the readers that are written in Rust."""

from collections.abc import Iterator
from contextlib import contextmanager

from storygraph.errors import InputError


@contextmanager
def damage_explained(name: str, kind: str) -> Iterator[None]:
    """On a damaged file they raise plain exceptions, or a panic, which is not even an `Exception`."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except BaseException as fault:
        raise InputError(f"{name} cannot be read as {kind}: {fault}. Save it again, or as CSV.") from None
