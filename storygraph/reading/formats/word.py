"""Word files, which are read as the text that they hold."""

import io
import zipfile
from dataclasses import replace
from typing import IO

from lxml import etree

from storygraph.errors import InputError
from storygraph.reading.archives import DAMAGE
from storygraph.reading.options import ReadOptions
from storygraph.reading.sniffing import File, format_of
from storygraph.reading.values import Rows

_WITHIN_A_PARAGRAPH = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    try:
        with zipfile.ZipFile(stream) as archive:
            parser = etree.XMLParser(resolve_entities=False, no_network=True)
            document = etree.fromstring(archive.read("word/document.xml"), parser)
    except (*DAMAGE, KeyError, RuntimeError, etree.XMLSyntaxError):
        raise InputError(f"{name} is not a Word file, or is damaged.") from None
    paragraphs = (
        "".join(
            _WITHIN_A_PARAGRAPH.get(etree.QName(part).localname, part.text or "")
            for part in paragraph.iter("{*}t", *(f"{{*}}{tag}" for tag in _WITHIN_A_PARAGRAPH))
        )
        for paragraph in document.iter("{*}p")
    )
    text = io.BytesIO("\n\n".join(paragraphs).encode())
    found = format_of(File(text, name, replace(options, format="text", encoding="utf-8")))
    return found.rows(text, name, replace(options, encoding="utf-8"))
