"""Bytes to text, for the formats that do not say how they are encoded."""

from typing import IO

import chardet

from storygraph.reading.options import ReadOptions

# What Windows, Excel and the web save today. A longer list only adds wrong answers for files with few accents.
_IN_USE = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256
    cp932 cp949 gb18030 big5""".split()  # noqa: SIM905


def decoded(stream: IO[bytes], options: ReadOptions) -> str:
    data = stream.read()
    encoding = options.encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_IN_USE)["encoding"]
    return data.decode(encoding or "utf-8").removeprefix("\ufeff").replace("\0", "")
