"""Web archives: the article pages among the responses, and the texts in a WET file."""

import io
from dataclasses import replace
from typing import IO, Any

from w3lib.encoding import http_content_type_encoding
from warcio import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from storygraph.errors import InputError
from storygraph.reading import limits
from storygraph.reading.formats.pages import article_in
from storygraph.reading.formats.trees import html_of, tree_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Nothing, Row, Rows, as_row


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    number, records = 0, ArchiveIterator(stream)
    try:
        for number, record in enumerate(records, 1):
            if record.rec_type in ("response", "resource", "conversion"):
                yield f"record {number}", _story(record, options)
    except (ArchiveLoadFailed, EOFError, AttributeError):  # the last where a header is cut off
        yield f"record {number + 1}", ValueError("the archive is damaged from here on")
    if records.err_count:
        yield "", ValueError(f"records whose stated length is wrong: {records.err_count}")


def _story(record: Any, options: ReadOptions) -> Row | ValueError:
    address = record.rec_headers.get_header("WARC-Target-URI")
    kind = (record.http_headers or record.rec_headers).get_header("Content-Type") or "text/html"
    if record.http_headers and record.http_headers.get_statuscode() != "200":
        return Nothing("redirect or error page")
    if "html" not in kind.lower() and record.rec_type != "conversion":
        return Nothing("not a page")
    data = record.content_stream().read(limits.DOWNLOAD_BYTES + 1)
    if len(data) > limits.DOWNLOAD_BYTES or (record.raw_stream.read() is not None and record.raw_stream.limit):
        return ValueError("the page is too large or cut short")
    options = replace(options, encoding=options.encoding or http_content_type_encoding(kind), address=address)
    try:
        if record.rec_type == "conversion":
            title, _, text = data.decode().partition("\n")
            return as_row({"title": title, "text": text, "url": address})
        html = html_of(io.BytesIO(data), options)
        return as_row(article_in(tree_of(html, "it"), html, "it", options))
    except UnicodeError as fault:
        return ValueError(f"the page is not valid {getattr(fault, 'encoding', 'text')}")
    except InputError:
        return Nothing("page without an article")
