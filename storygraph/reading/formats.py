"""Telling formats apart, by content first: exports often carry the wrong ending or none."""

import json
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath
from typing import IO

from storygraph.errors import InputError
from storygraph.model.story import Story
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.rows import stories_from

# The module whose `rows(stream, name, options)` reads each format.
_READERS = {
    "csv": "delimited", "tsv": "delimited", "json": "jsons", "jsonl": "jsons", "parquet": "parquet",
    "excel": "workbooks", "feed": "feeds", "html": "pages", "docx": "word", "text": "texts",
}  # fmt: skip
_TEXT_ENDINGS = ("", ".txt", ".text", ".md")
_OTHER_ENDINGS = (
    ".css",
    ".js",
    ".py",
    ".r",
    ".sh",
    ".ipynb",
    ".svg",
    ".log",
    ".part",
    ".crdownload",
    ".tmp",
    ".db-wal",
    ".db-shm",
)


class NotNews(InputError):
    """A picture, a program or the like. Among other files it is passed over without complaint."""


def read_stream(stream: IO[bytes], name: str, options: ReadOptions, depth: int = 0) -> Iterator[Story | Skipped]:
    """The stories in a seekable stream, which lies `depth` archives deep."""
    head = stream.read(4096)
    stream.seek(0)
    found = _packing(head)
    if found == "zip":
        from storygraph.reading.archives import office_format

        found = office_format(stream, name) or found
    if found in ("zip", "gzip", "tar"):
        from storygraph.reading.archives import read_archive

        yield from read_archive(found, stream, name, options, depth)
        return
    if not head:
        yield Skipped(name, "empty file", error=False)
        return
    found = options.format or found or _text_format(head, name, options)
    rows = import_module(f"storygraph.reading.{_READERS[found]}").rows(stream, name, options)
    try:
        yield from stories_from(rows, name, options)
    except UnicodeError as fault:
        raise InputError(
            f"{name} is not {getattr(fault, 'encoding', options.encoding)} throughout. "
            "Name its encoding, as in --encoding cp1252."
        ) from None


def among_others(found: Iterator[Story | Skipped], name: str) -> Iterator[Story | Skipped]:
    """One bad file in a folder or archive does not stop the rest."""
    if name.lower().endswith(_OTHER_ENDINGS):
        yield Skipped(name, "not a news file", error=False)
        return
    try:
        yield from found
    except NotNews:
        yield Skipped(name, "not a news file", error=False)
    except InputError as fault:
        yield Skipped(name, str(fault))


def _packing(head: bytes) -> str | None:
    signatures = {
        b"\x1f\x8b": "gzip",
        b"PK\3\4": "zip",
        b"PK\5\6": "zip",
        b"PAR1": "parquet",
        b"\xd0\xcf\x11\xe0": "excel",
    }
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        return "tar"
    return next((found for signature, found in signatures.items() if head.startswith(signature)), None)


def _text_format(head: bytes, name: str, options: ReadOptions) -> str:
    ending = PurePath(name).suffix.lower()
    if head.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"{name} is a PDF or RTF file, which cannot be read. Export it as Word, HTML or text.")
    if head.startswith((b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")):
        raise InputError(f"{name} is packed with something other than gzip or zip. Unpack it first.")
    start = head.decode(options.encoding or json.detect_encoding(head), "replace").lstrip("\ufeff \t\r\n")
    if ending in (".json", ".jsonl", ".ndjson") or re.match(r'\{\s*["}]|\[\s*[\[{\]]', start):
        return "json"
    if ending in (".csv", ".tsv", ".tab"):
        return "csv"
    if "\0" in start or start.startswith(("\ufffdPNG", "GIF8")):
        refusal = InputError if ending in (".xlsx", ".xls", ".docx", ".parquet", ".zip", ".gz") else NotNews
        raise refusal(f"{name} is damaged, or in no format that storygraph reads.")
    if start.startswith("<"):
        root = re.search(r"(?i)<(rss|feed|rdf:RDF|atom:feed|html|!doctype html|head|body|div|article|p|table)\b", start)
        if root and root[1].lower() not in ("rss", "feed", "rdf:rdf", "atom:feed"):
            return "html"
        if root or start.startswith("<?xml") or ending in (".xml", ".rss", ".atom"):
            return "feed"
    if ending in (".html", ".htm"):
        return "html"
    from storygraph.reading.delimited import has_header

    if has_header(start):
        return "csv"
    if ending in _TEXT_ENDINGS or not ending[1:].isalpha():
        return "text"
    raise NotNews(f"{name} is in no format that storygraph recognises. Name one with --format.")
