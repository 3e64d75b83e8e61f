"""Bytes to text."""

from typing import IO

from storygraph.reading.options import ReadOptions

# What Windows, Excel and the web save today. A longer list only adds wrong answers for files with few accents.
_IN_USE = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256
    cp932 cp949 gb18030 big5""".split()  # noqa: SIM905


def encoding_of(data: bytes, declared: str | None) -> str:
    if declared:
        return declared
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_IN_USE)["encoding"] or "utf-8"
    return "utf-8" if not found.lower().startswith(("utf", "ascii")) and _is_mostly_utf8(data) else found


def decoded(stream: IO[bytes], options: ReadOptions, declared: str | None = None) -> str:
    """The whole text, with plain line breaks and spaces."""
    data = stream.read()
    text = data.decode(encoding_of(data, options.encoding or declared)).replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").lstrip("\ufeff")


def _is_mostly_utf8(data: bytes) -> bool:
    """One bad byte must give an error, and not turn every accent in the file into another alphabet's letters."""
    valid = data.decode(errors="ignore")
    return len(valid) - len(valid.encode("ascii", "ignore")) > len(data) - len(valid.encode())
