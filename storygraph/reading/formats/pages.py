"""HTML: a Factiva export, a table of stories, or a saved article page."""

import json
import re
import warnings
from collections.abc import Iterator
from typing import IO, Any

import lxml.etree
import lxml.html

from storygraph.errors import InputError
from storygraph.reading.decoding import decoded
from storygraph.reading.formats import factiva
from storygraph.reading.formats.tables import header_score, table_rows
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows, as_row

# Only what a page declares to be its publication date. Other dates on it belong to other stories.
_DATE_TAGS = """article:published_time datepublished og:article:published_time og:published_time parsely-pub-date
    pubdate publishdate publish-date publish_date publication_date citation_publication_date sailthru.date
    dc.date.issued dcterms.issued dcterms.created dc.date date"""


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    html = re.sub(r"\A\s*<\?xml.*?>", "", decoded(stream, options))
    try:
        page = lxml.html.document_fromstring(html, lxml.html.HTMLParser(huge_tree=True))
    except lxml.etree.ParserError:
        raise InputError(f"{name} is an empty page.") from None
    if articles := factiva.articles_in(page):
        return factiva.rows(articles)
    for table in page.iter("table"):  # what some programs save under the name .xls
        grid = [[cell.text_content().strip() for cell in row.xpath("th|td")] for row in table.iter("tr")]
        if grid and header_score(grid[0], options) > 1 and not page.xpath("//article|//meta[@property]"):
            return table_rows(((f"row {number}", cells) for number, cells in enumerate(grid, 1)), options)
    row = _article(page, html)
    feeds = page.xpath("//link[contains(@type, 'rss+xml') or contains(@type, 'atom+xml')]/@href")
    if not row["text"] or (name.startswith(("http://", "https://")) and not row["published"]):
        raise InputError(f"{name} is a web page, but no article." + (f" Its feed is {feeds[0]}" if feeds else ""))
    return iter([("", as_row(row))])


def _article(page: Any, html: str) -> Row:
    with warnings.catch_warnings(action="ignore"):  # it complains of missing proxy support, and nothing is fetched
        import trafilatura

    tags = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tag.get("content")
        for tag in reversed(page.xpath("//meta[@content!='']"))
    }
    declared = next(_declared_articles(page), {})
    publisher = declared.get("publisher")
    dates = [declared.get("datePublished"), *map(tags.get, _DATE_TAGS.split())]
    dates += page.xpath("//*[@itemprop='datePublished' or @pubdate]/@datetime")
    dates += page.xpath("(//article[.//h1]//time[not(ancestor::aside or contains(@class, 'updat'))])[1]/@datetime")
    if len(times := page.xpath("//time[not(ancestor::aside or ancestor::nav or ancestor::footer)]/@datetime")) == 1:
        dates += times
    saved_from = re.search(r"saved from url=\(\d+\)(\S+)", html[:1000])

    title = _first(
        declared.get("headline"), tags.get("og:title"), page.xpath("string(//h1)"), page.findtext(".//title")
    )
    text = trafilatura.extract(html, include_comments=False, include_tables=False) or _first(
        declared.get("articleBody")
    )
    return {
        "title": title,
        "text": text.removeprefix(f"{title}\n"),
        "published": _first(*dates),
        "source": _first(tags.get("og:site_name"), publisher.get("name") if isinstance(publisher, dict) else publisher),
        "url": _first(*page.xpath("//link[@rel='canonical']/@href"), tags.get("og:url"), saved_from and saved_from[1]),
        "author": tags.get("author"),
    }


def _declared_articles(page: Any) -> Iterator[Row]:
    """The page's schema.org descriptions of itself."""
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        try:
            found = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue
        things = found.get("@graph", [found]) if isinstance(found, dict) else found
        for thing in things if isinstance(things, list) else ():
            if isinstance(thing, dict) and re.search("Article|Posting|Report", str(thing.get("@type"))):
                yield thing


def _first(*values: Any) -> str:
    return next((str(value).strip() for value in values if isinstance(value, str) and value.strip()), "")
