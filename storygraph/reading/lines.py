"""The lines of a text."""

from collections.abc import Iterator
from typing import IO

from storygraph.reading import limits

TOO_LONG = f"the line is longer than {limits.LINE_CHARACTERS:,} characters"


def bounded_lines(text: IO[str]) -> Iterator[str | None]:
    """In bounded memory: None stands for a line that is too long, which costs only itself."""
    while line := text.readline(limits.LINE_CHARACTERS):
        is_whole = True
        while len(line) == limits.LINE_CHARACTERS and not line.endswith(("\n", "\r")):
            line, is_whole = text.readline(limits.LINE_CHARACTERS), False
        yield line if is_whole else None


def plain_breaks(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain_spacing(text: str) -> str:
    """With the line breaks and spaces that the marks of an export's layout are looked for with."""
    return plain_breaks(text).replace("\xa0", " ")
