"""Keeping a table's columns in order on a terminal that reorders right-to-left text."""

import re
from typing import Any, TextIO

LEFT_TO_RIGHT_MARK = "\u200e"  # invisible
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")  # Hebrew, Arabic and their neighbours
_GUTTER = re.compile("(?<=[^ ])(?=  )")


def in_columns(text: str) -> str:
    """Marks end each cell. Otherwise the figures beside an Arabic cell would swap places with it."""
    lines = text.split("\n")
    return "\n".join(_GUTTER.sub(LEFT_TO_RIGHT_MARK, line) if _RIGHT_TO_LEFT.search(line) else line for line in lines)


class Terminal:
    """A stream that adds those marks. Pipes and files get the text as it is, so they need no such wrapper."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(in_columns(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
