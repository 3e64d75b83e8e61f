"""Factiva's exports: XML, and HTML or text with field codes (`HD`, `PD`, `LP`) or without."""

import re
from typing import IO

from lxml import etree

from storygraph.errors import InputError
from storygraph.reading.dates import is_date
from storygraph.reading.decoding import decoded
from storygraph.reading.formats.trees import Element, html_of, line_of, tree_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.sniffing import FACTIVA_NUMBER
from storygraph.reading.values import Row, Rows

_ARTICLES = "//div[re:test(@class, '^article [a-z]+Article$')]"
_NAMESPACES = {"re": "http://exslt.org/regular-expressions"}
_CODES = {"BY": "author", "SE": "section", "LA": "language", "CO": "companies", "NS": "subjects", "RE": "regions"}
_CODED_LINE = (
    r"(?m)^[ \t]*(SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)(?:$|\t|  )"
)


def xml_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    try:
        tree = etree.parse(stream, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as fault:
        raise InputError(f"{name} is Factiva XML, but is damaged or cut short in line {fault.lineno}.") from None
    for number, article in enumerate(tree.iter("{*}article"), 1):
        yield f"article {number}", _from_xml(article)


def html_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    for number, article in enumerate(
        tree_of(html_of(stream, options), name).xpath(_ARTICLES, namespaces=_NAMESPACES), 1
    ):
        cells = (row.findall("td") for row in article.iter("tr"))
        fields = {line_of(pair[0]): _paragraphs(pair[1]) for pair in cells if len(pair) == 2}
        yield f"article {number}", _coded(fields) if "HD" in fields or "PD" in fields else _uncoded(article)


def text_rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    *parts, rest = re.split(rf"(?m)^[ \t]*(?:AN\s+)?{FACTIVA_NUMBER}[ \t]*$", decoded(stream, options))
    for number, (article, accession) in enumerate(zip(parts[::2], parts[1::2]), 1):
        _, *coded = re.split(_CODED_LINE, article)
        fields = dict(zip(coded[::2], map(str.strip, coded[1::2])))
        story = _coded(fields) if "PD" in fields else _from_lines([line.strip() for line in article.split("\n")])
        yield f"article {number}", story if isinstance(story, ValueError) else story | {"id": accession}
    if re.search(r"(?m)^\s*(WC\s+)?[\d,.]+ words$", rest):
        yield f"article {len(parts) // 2 + 1}", ValueError("the export breaks off here")


def _from_xml(article: Element) -> Row:
    def values(path: str) -> list[str]:
        return [line_of(found) for found in article.iterfind("/".join(f"{{*}}{step}" for step in path.split("/")))]

    day, clock = values("publicationDate"), re.findall(r"\d\d:\d\d\S*", " ".join(values("publicationTime")))
    return {
        "id": values("accessionNo"),
        "title": values("headline"),
        "text": values("leadParagraph/paragraph") + values("tailParagraphs/paragraph"),
        "published": " ".join(day + clock if ":" not in "".join(day) else day),
        "source": values("sourceName"),
        "author": " ".join(values("byline")),
        "section": " ".join(values("sectionName")),
        "language": " ".join(values("baseLanguage")),
        "companies": "; ".join(values("company/name")),
        "subjects": "; ".join(values("newsSubject/name")),
        "regions": "; ".join(values("region/name")),
    }


def _coded(values: dict[str, str]) -> Row:
    return {
        "id": values.get("AN", "").rpartition(" ")[2],
        "title": values.get("HD"),
        "text": [values.get("LP"), values.get("TD")],
        "published": f"{values.get('PD', '')} {values.get('ET', '')}",
        "source": values.get("SN"),
        **{label: values.get(code) for code, label in _CODES.items()},
    }


def _uncoded(article: Element) -> Row | ValueError:
    """Lines without labels: headline, perhaps the author, word count, date, perhaps the time, outlet."""
    lines = [line_of(line) for line in article.findall("div")]
    at = next((at for at, line in enumerate(lines) if is_date(line)), None)
    if at is None:
        return ValueError("no publication date under the headline")
    published, rest = _date_and_rest(lines[at:])
    accession = re.search(f"{FACTIVA_NUMBER}$", line_of(article))
    return {
        "id": accession and accession[1],
        "title": " ".join(map(line_of, article.xpath(".//*[contains(@class, 'Headline')]")[:1])),
        "text": "\n\n".join(map(line_of, article.xpath(".//*[contains(@class, 'articleParagraph')]"))),
        "published": published,
        "source": rest[0],
    }


def _from_lines(lines: list[str]) -> Row | ValueError:
    """The same as plain text, where the outlet's code, the language and a copyright line come before the text."""
    lines = [line for line in lines if line]
    at = next((at for at, line in enumerate(lines[:12]) if is_date(line)), 0)
    if not at:
        return ValueError("no publication date under the headline")
    published, rest = _date_and_rest(lines[at:])
    notice = next((at for at, line in enumerate(rest[:9]) if re.search(r"(?i)copyright|©|\(c\)", line)), 0)
    above = [line for line in lines[:at] if not re.fullmatch(r"[\d,.]+ \w+|(?i:by|par|von|por) .*", line)]
    # A section may stand above the headline, and is shorter.
    title = max(above, key=len, default="")
    return {"title": title, "text": rest[notice + 1 :], "published": published, "source": rest[0]}


def _date_and_rest(lines: list[str]) -> tuple[str, list[str]]:
    """The lines begin with a day, and perhaps a time. The rest is never empty."""
    day, *rest = [*lines, "", ""]
    clock = rest.pop(0) if re.match(r"\d\d?:\d\d", rest[0]) else ""
    return f"{day} {clock}", rest


def _paragraphs(cell: Element) -> str:
    return "\n\n".join(filter(None, map(line_of, cell.xpath(".//p|.//pre") or [cell])))
