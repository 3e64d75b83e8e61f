"""What the readers of HTML and XML exports share."""

import re
from typing import IO, Any

import lxml.etree
import lxml.html
from w3lib.encoding import html_body_declared_encoding, read_bom

from storygraph.errors import InputError
from storygraph.reading.decoding import decoded
from storygraph.reading.markup import html_to_text
from storygraph.reading.options import ReadOptions

Element = Any  # lxml has no type hints


def html_of(stream: IO[bytes], options: ReadOptions) -> str:
    head = stream.read(4096)
    stream.seek(0)
    return re.sub(
        r"\A\s*<\?xml[^<>]*>?", "", decoded(stream, options, read_bom(head)[0] or html_body_declared_encoding(head))
    )


def tree_of(html: str, name: str) -> Element:
    try:
        return lxml.html.document_fromstring(html, lxml.html.HTMLParser(huge_tree=True))
    except lxml.etree.ParserError:
        raise InputError(f"{name} is an empty page.") from None


def of_class(element: Element, name: str) -> list[Element]:
    return element.xpath(".//*[contains(concat(' ', normalize-space(@class), ' '), $name)]", name=f" {name} ")


def line_of(*elements: Element) -> str:
    """Their text, as one line."""
    return " ".join(word for element in elements for word in "".join(element.itertext()).split())


def paragraphs_of(*elements: Element) -> str:
    return html_to_text("\n".join(map(source_of, elements)))


def source_of(element: Element) -> str:
    return lxml.html.tostring(element, encoding="unicode", with_tail=False)
