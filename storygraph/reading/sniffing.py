"""Telling formats apart, by content first: exports often carry the wrong ending or none."""

import json
import re
from pathlib import PurePath

from storygraph.errors import InputError
from storygraph.reading.options import ReadOptions

STANDARD_INPUT = "standard input"
_SIGNATURES = {
    b"\x1f\x8b": "gzip",
    b"PK\3\4": "zip",
    b"PK\5\6": "zip",
    b"PAR1": "parquet",
    b"\xd0\xcf\x11\xe0": "excel",
}
_OTHER_PACKINGS = (b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")
_FEED_ROOTS = ("rss", "feed", "rdf:rdf", "atom:feed")
_CLUTTER = re.compile(
    r"(?i)(\.(css|js|py|r|sh|ipynb|svg|log|part|crdownload|tmp|lock|db|db-wal|db-shm)|\b(readme|licen[sc]e)(\.txt|\.md)?)$"
)


class NotNews(InputError):
    """A picture, a program or the like. Among other files it is passed over without complaint."""


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) or name in ("Thumbs.db", "desktop.ini")


def is_clutter(name: str) -> bool:
    """Whether a file that lies among exports is, by its name, something else or still being downloaded."""
    found = _CLUTTER.search(name)
    return found is not None and (found[2] is not None or PurePath(name).name == found[0])


def binary_format(head: bytes) -> str | None:
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        return "tar"
    return next((found for signature, found in _SIGNATURES.items() if head.startswith(signature)), None)


def text_format(head: bytes, name: str, options: ReadOptions) -> str:
    ending = PurePath(name.lower().removesuffix(".gz")).suffix
    if head.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"{name} is a PDF or RTF file, which cannot be read. Export it as Word, HTML or text.")
    if head.startswith(_OTHER_PACKINGS):
        raise InputError(f"{name} is packed with something other than gzip or zip. Unpack it first.")
    start = head.decode(options.encoding or json.detect_encoding(head), "replace").lstrip("\ufeff \t\r\n")
    if ending in (".json", ".jsonl", ".ndjson") or re.match(r'\{\s*["}]|\[\s*[\[{\]]', start):
        return "json"
    if "\0" in start and ending not in (".csv", ".tsv"):
        refusal = InputError if ending in (".xlsx", ".xls", ".docx", ".parquet", ".zip", ".txt") else NotNews
        raise refusal(f"{name} is damaged, or in no format that storygraph reads.")
    if start.startswith("<"):
        root = re.search(r"(?i)<(rss|feed|rdf:RDF|atom:feed|html|!doctype html|head|body|div|article|p|table)\b", start)
        if root:
            return "feed" if root[1].lower() in _FEED_ROOTS else "html"
    if ending in (".csv", ".tsv", ".tab"):
        return "csv"
    if ending in (".html", ".htm"):
        return "html"
    if ending in (".xml", ".rss", ".atom") or start.startswith("<?xml"):
        return "feed"
    from storygraph.reading.formats.delimited import has_header

    if has_header(start, options):
        return "csv"
    if ending in (".txt", ".text", ".md") or (
        not ending[1:].isalpha() and not name.startswith(("http://", "https://", STANDARD_INPUT))
    ):
        return "text"
    if not ending and len(start.split("\n", 1)[0].split()) <= 2 * len(re.findall("[,;|]", start.split("\n", 1)[0])):
        return "csv"  # so that the refusal lists its columns
    raise NotNews(f"{name} is in no format that storygraph recognises. Name one with --format.")
