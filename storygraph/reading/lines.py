"""The lines of a text, in bounded memory."""

from collections.abc import Iterator
from typing import IO

from storygraph.reading import limits

TOO_LONG = f"the line is longer than {limits.LINE_CHARACTERS:,} characters"


def bounded_lines(text: IO[str]) -> Iterator[str | None]:
    """None stands for a line that is too long, which costs only itself."""
    while line := text.readline(limits.LINE_CHARACTERS):
        is_whole = True
        while len(line) == limits.LINE_CHARACTERS and not line.endswith(("\n", "\r")):
            line, is_whole = text.readline(limits.LINE_CHARACTERS), False
        yield line if is_whole else None
