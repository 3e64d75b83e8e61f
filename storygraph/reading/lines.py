"""The lines of a text."""

import re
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


def plain_lines(text: str) -> str:
    """With one kind of line break, and without the colours of text that was copied from a terminal."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def plain_spacing(text: str) -> str:
    """As the marks of an export's layout are looked for: with plain lines, and no unbreakable spaces."""
    return plain_lines(text).replace("\xa0", " ")
