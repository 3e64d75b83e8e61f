"""Telling formats apart, by content first: exports often carry the wrong ending or none."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import PurePath
from typing import IO, NamedTuple

from storygraph.errors import InputError
from storygraph.reading.lines import plain_spacing
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Rows

STANDARD_INPUT = "standard input"
_GLANCE, _LOOK = 4096, 2**20  # bytes. An export's first document may follow a long style sheet or list of contents.
_CLUTTER = re.compile(
    r"(?i)(\.(css|js|py|r|sh|ipynb|svg|log|part|crdownload|tmp|lock|db|db-wal|db-shm)|\b(readme|licen[sc]e)(\.txt|\.md)?)$"
)
# These mark where each document starts or ends, so their readers split on them too.
LEXISNEXIS_COUNTER = r"(?:(?:FOCUS - )?\d+ \w{2,3} \d+ DO[CK]UMENT\w*|Do[ck]umento? \d+ (?:von|de|sur|van|di) \d+)"
FACTIVA_NUMBER = r"(?:Document|Dokument|Documento) (\w{20,30})"
RIS_DASH = "[-‐‑–—−]"


class NotNews(InputError):
    """A picture, a program or the like. Among other files it is passed over without complaint."""


@dataclass
class File:
    """What can be seen of a file without reading it through."""

    stream: IO[bytes]
    name: str
    options: ReadOptions

    @cached_property
    def head(self) -> bytes:
        self.stream.seek(0)
        head = self.stream.read(_LOOK)
        self.stream.seek(0)
        return head

    @cached_property
    def ending(self) -> str:
        return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", self.name.lower())).suffix

    @cached_property
    def opening(self) -> str:
        return self._decoded(_GLANCE)

    @cached_property
    def text(self) -> str:
        return plain_spacing(self._decoded(_LOOK))

    @cached_property
    def root(self) -> str:
        """The first element of an XML or HTML file, in lower case and without its prefix."""
        found = re.match(
            r"(?s)(?:<\?.*?>\s*|<!--.*?-->\s*|<![A-Za-z](?:[^>\[]|\[.*?\])*+>\s*)*+<(?:\w+:)?(\w+)", self.opening
        )
        return found[1].lower() if found else ""

    @cached_property
    def members(self) -> list[str]:
        if not self.head.startswith(b"PK\3\4"):
            return []
        from storygraph.reading.archives import names_in_zip

        return names_in_zip(self.stream, self.name)

    def _decoded(self, size: int) -> str:
        """Good enough to find marks in, which are ASCII."""
        encoding = self.options.encoding or json.detect_encoding(self.head)
        return self.head[:size].decode(encoding, "replace").lstrip("\ufeff \t\r\n")


Sign = Callable[[File], object]


class Format(NamedTuple):
    name: str
    sign: Sign
    reader: str = ""  # `module.function` in formats/, or how it is packed. Without one, the format is refused.
    family: str = ""  # the `--format` that it comes under
    advice: str = "Convert it to CSV or JSON."

    def rows(self, stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
        if not self.reader:
            raise InputError(f"{name} is {self.name}, which cannot be read as stories. {self.advice}")
        module, function = self.reader.split(".")
        return getattr(import_module(f"storygraph.reading.formats.{module}"), function)(stream, name, options)


def _starts(*signatures: bytes) -> Sign:
    return lambda file: file.head.startswith(signatures)


def _zips(*members: str) -> Sign:
    return lambda file: any(member in file.members for member in members)


def _ends(*endings: str) -> Sign:
    return lambda file: file.ending in endings


def _opens(pattern: str) -> Sign:
    return lambda file: re.match(pattern, file.opening)


def _root(*elements: str) -> Sign:
    return lambda file: file.root in elements


def _line(pattern: str) -> Sign:
    return lambda file: re.search(rf"(?m)^[ \t]*(?:{pattern})[ \t]*$", file.text)


def _markup(pattern: str) -> Sign:
    return lambda file: file.opening.startswith("<") and re.search(pattern, file.text)


def _all(*signs: Sign) -> Sign:
    return lambda file: all(sign(file) for sign in signs)


def _is_table(file: File) -> bool:
    from storygraph.reading.formats.delimited import has_header

    return has_header(file.opening, file.options)


def _opens_with_header(file: File) -> bool:
    from storygraph.reading.formats.tables import header_score

    return header_score(re.split("[,;|\t]", file.opening.partition("\n")[0].replace('"', "")), file.options) > 1


def _is_xml(file: File) -> bool:
    is_declared = file.opening.startswith("<?xml") or file.ending in (".xml", ".rss", ".atom")
    return file.opening.startswith("<") and (is_declared or f"</{file.root}>" in file.text.lower())


def _is_nameless_file(file: File) -> bool:
    return not file.ending[1:].isalpha() and not file.name.startswith(("http://", "https://", STANDARD_INPUT))


def _is_unknown_table(file: File) -> bool:
    first = file.opening.partition("\n")[0]
    return not file.ending and len(first.split()) <= 2 * len(re.findall("[,;|]", first))


_PAGE_ROOTS = "html head body meta title link script style div main header section article h1 h2 p table a span"
_OFFICE = _starts(b"\xd0\xcf\x11\xe0")
_AS_TEXT = "Export it as Word (.docx), HTML or text."
_UNPACK = "Unpack it first."
OPML = Format("a list of feeds (OPML)", _root("opml"), advice="`storygraph watch` follows its feeds.")

# The first that fits decides. These go by their bytes, whatever `--format` says.
BINARY_FORMATS = (
    Format("tar", lambda file: file.head[257:262] == b"ustar" and b"\0" in file.head[:257], "tar"),
    Format("gzip", _starts(b"\x1f\x8b"), "gzip"),
    Format("bzip2", lambda file: re.match(rb"BZh\d(1AY&SY|\x17rE8P)", file.head), "bz2"),
    Format("xz", _starts(b"\xfd7zXZ"), "lzma"),
    Format("a 7-Zip, RAR or Zstandard archive", _starts(b"7z\xbc\xaf", b"Rar!\x1a", b"(\xb5/\xfd"), advice=_UNPACK),
    Format("Word", _zips("word/document.xml"), "word.rows", "docx"),
    Format("a PowerPoint file or an e-book", _zips("ppt/presentation.xml", "META-INF/container.xml"), advice=_AS_TEXT),
    Format("an OpenDocument text", lambda file: b"opendocument.text" in file.head[:100], advice=_AS_TEXT),
    Format("a workbook", _zips("xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"), "workbooks.rows"),
    Format("zip", _starts(b"PK\3\4", b"PK\5\6"), "zip"),
    Format("an old Word file (.doc)", _all(_OFFICE, _ends(".doc")), advice=_AS_TEXT),
    Format("an old workbook", _OFFICE, "workbooks.rows", "excel"),
    Format("Parquet", _starts(b"PAR1"), "parquet.rows", "parquet"),
    Format("WARC", _starts(b"WARC/"), "warc.rows"),
    Format("a PDF file", _starts(b"%PDF"), advice=_AS_TEXT),
    Format("an RTF file", _starts(b"{\\rtf"), advice=_AS_TEXT),
    Format("an Arrow or Feather file", _starts(b"ARROW1", b"FEA1")),
    Format("an R, Stata or SPSS data file", _starts(b"RDX", b"X\n\0\0\0", b"<stata_dta>", b"$FL2")),
    Format("a Python pickle", _all(_starts(b"\x80"), _ends(".pkl", ".pickle"))),
)
# `--format` keeps only its family, and takes the last of these if none fits.
TEXT_FORMATS = (
    Format("JSON", _ends(".json", ".jsonl", ".ndjson"), "jsons.rows", "json"),
    Format("JSON", _opens(r'\{\s*["}]|\[\s*[\[{\]]'), "jsons.rows", "jsonl"),
    OPML,
    Format("Factiva XML", _markup(r"(?i)<(\w+:)?pps(Article)?(Response|ResultSet)\b"), "factiva.xml_rows"),
    Format("a sitemap", _root("urlset", "sitemapindex"), advice="Ingest the site's feed, or the saved pages."),
    Format("Zotero RDF", _all(_root("rdf"), _markup("zotero.org/namespaces")), advice="Export it as CSV or RIS."),
    Format("RSS or Atom", _root("rss", "feed", "rdf"), "feeds.rows", "feed"),
    Format("Factiva HTML", _markup(r"""class=["']article [a-z]+Article["']"""), "factiva.html_rows", "html"),
    Format("Europresse", _markup(r"""class=["'][^"'>]*\bDoc(PublicationName|Header)\b"""), "europresse.rows", "html"),
    Format("ProQuest HTML", _markup(r">(ProQuest document ID|Publication info):"), "proquest.html_rows", "html"),
    Format("LexisNexis HTML", _markup(rf"<DOCFULL>|>\s*{LEXISNEXIS_COUNTER}\s*<"), "lexisnexis.html_rows", "html"),
    Format("Telegram HTML", _markup(r'class="message (default|service)[^"]*" id="message'), "telegram.rows", "html"),
    Format("a page", _root(*_PAGE_ROOTS.split()), "pages.rows", "html"),
    Format("CSV", _ends(".csv", ".tsv", ".tab"), "delimited.rows", "csv"),
    Format("a page", _ends(".html", ".htm"), "pages.rows", "html"),
    Format("XML or SGML, but not an RSS or Atom feed", _is_xml),
    Format("CSV", _opens_with_header, "delimited.rows", "csv"),  # before its cells can be taken for the marks below
    Format("an EndNote export", _opens(r"%0 \w"), advice="Export it as RIS."),
    Format("RIS", _all(_line(rf"TY\s+{RIS_DASH}\s*\w+"), _line(rf"ER\s+{RIS_DASH}")), "ris.rows", "text"),
    Format("BibTeX", _line(r"@(?i:article|misc|online|book)\{.*,"), advice="Export it as RIS or CSV."),
    Format("e-mail or a page saved as MHTML", _line(r"(?i:MIME-Version): 1\.0.*"), advice=_AS_TEXT),
    Format("Alceste", _opens(r"(\*{4}|\d{4}) +\*\w"), "alceste.rows", "text"),
    Format("Nexis Uni", _line(r"Load-Date:.*|Job Number:.*"), "nexis.rows", "text"),
    Format("Nexis Uni", _all(_line("Body"), _line("End of Document")), "nexis.rows", "text"),
    Format("ProQuest", _line(r"(ProQuest document ID|Publication info):.*"), "proquest.text_rows", "text"),
    Format("LexisNexis", _line(LEXISNEXIS_COUNTER), "lexisnexis.text_rows", "text"),
    Format("Factiva", _line(rf"(AN\s+)?{FACTIVA_NUMBER}"), "factiva.text_rows", "text"),
    Format("CSV", _is_table, "delimited.rows", "tsv"),
    Format("text", _ends(".txt", ".text", ".md"), "texts.rows", "text"),
    Format("text", _is_nameless_file, "texts.rows", "text"),
    Format("CSV", _is_unknown_table, "delimited.rows", "csv"),  # so that the refusal lists its columns
)


def format_of(file: File) -> Format:
    if found := _first(BINARY_FORMATS, file):
        return found
    if file.options.format:
        family = tuple(form for form in BINARY_FORMATS + TEXT_FORMATS if form.family == file.options.format)
        return _first(family, file) or family[-1]
    if "\0" in file.opening and file.ending not in (".csv", ".tsv", ".json", ".jsonl", ".ndjson"):
        refusal = InputError if file.ending in (".xlsx", ".xls", ".docx", ".parquet", ".zip", ".txt") else NotNews
        raise refusal(f"{file.name} is damaged, or in no format that storygraph reads.")
    if found := _first(TEXT_FORMATS, file):
        return found
    raise NotNews(f"{file.name} is in no format that storygraph recognises. Name one with --format.")


def _first(formats: tuple[Format, ...], file: File) -> Format | None:
    return next((form for form in formats if form.sign(file)), None)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) or name in ("Thumbs.db", "desktop.ini")


def is_clutter(name: str) -> bool:
    """Whether a file that lies among exports is, by its name, something else or still being downloaded."""
    found = _CLUTTER.search(name)
    return found is not None and (found[2] is not None or PurePath(name).name == found[0])
