"""Bytes to text."""

import json
import logging
from functools import cache
from typing import IO

from storygraph.reading.lines import plain_spacing
from storygraph.reading.options import ReadOptions

# What Windows, Excel and the web save besides Unicode. More would only add wrong answers where accents are few.
_LEGACY = [*(f"cp{page}" for page in range(1250, 1257)), "cp932", "cp949", "gb18030", "big5"]


def encoding_of(data: bytes, declared: str | None) -> str:
    """Unicode, unless most of the bytes beyond ASCII say otherwise.

    No detector is asked about such a file. For one bad byte, each would give all its accents to another alphabet.
    """
    if declared:
        return declared
    unicode = json.detect_encoding(data)  # by a byte order mark, or by where the zero bytes are
    if unicode != "utf-8" or _is_mostly_utf8(data):
        return unicode
    import chardet

    return _announced(chardet.detect(data, max_bytes=len(data), include_encodings=_LEGACY)["encoding"] or "utf-8")


def decoded(stream: IO[bytes], options: ReadOptions, declared: str | None = None) -> str:
    """The whole text, with plain line breaks and spaces. Raises UnicodeError at a byte that does not fit."""
    data = stream.read()
    text = data.decode(encoding_of(data, options.encoding or declared))
    return plain_spacing(text.replace("\0", "")).lstrip("\ufeff")


def _is_mostly_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    valid = data.decode(errors="ignore")
    beyond_ascii, bad_bytes = len(valid) - len(valid.encode("ascii", "ignore")), len(data) - len(valid.encode())
    return beyond_ascii > bad_bytes


@cache  # once will do for a folder of such files
def _announced(encoding: str) -> str:
    logging.getLogger("storygraph").warning(f"Took {encoding} for text that is not Unicode. --encoding names another.")
    return encoding
