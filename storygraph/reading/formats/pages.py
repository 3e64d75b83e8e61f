"""HTML: a saved article page, or a table of stories."""

import json
import re
import warnings
from collections.abc import Iterator
from itertools import pairwise
from typing import IO, Any

from storygraph.errors import InputError
from storygraph.reading.addresses import resolved
from storygraph.reading.formats.tables import header_score, table_rows
from storygraph.reading.formats.texts import require_one_document
from storygraph.reading.formats.trees import Element, html_of, line_of, paragraphs_of, tree_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows, as_row

# Only what a page declares to be its publication date. Other dates on it belong to other stories.
_DATE_TAGS = """article:published_time datepublished og:article:published_time og:published_time parsely-pub-date
    pubdate publishdate publish-date publish_date publication_date citation_publication_date sailthru.date
    dc.date.issued dcterms.issued dcterms.created dc.date date"""
_BESIDE_THE_TEXT = "ancestor::aside or ancestor::nav or ancestor::footer"
_PROSE = 60  # characters: a shorter paragraph may be a byline, or a count of results
_MOST_OF_A_PAGE = 0.75  # an article with this share of the text has only teasers beside it


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    html = html_of(stream, options)
    page = tree_of(html, name)
    for table in page.iter("table"):  # what some programs save under the name .xls
        grid = [[cell.text_content().strip() for cell in row.xpath("th|td")] for row in table.iter("tr")]
        if grid and header_score(grid[0], options) > 1 and not page.xpath("//article|//meta[@property]"):
            return table_rows(((f"row {number}", cells) for number, cells in enumerate(grid, 1)), options)
    row = article_in(page, html, name, options)
    if options.address and not row["published"]:
        raise _no_article(page, name)
    return iter([("", as_row(row))])


def article_in(page: Element, html: str, name: str, options: ReadOptions) -> Row:
    """Raises InputError if the page holds no article, or several."""
    declared = list(_declared_articles(page))
    says_it_is_one = len(declared) == 1 or page.xpath(
        "//meta[@property='article:published_time' or @content='article']"
    )
    if not says_it_is_one and options.format is None:
        articles = page.xpath("//article[.//p][not(ancestor::article or ancestor::aside)]")
        headlined = [article for article in articles if article.xpath(".//h1")]
        sizes = [len(line_of(article)) for article in articles]
        has_peers = len(articles) > 1 and len(headlined) != 1 and max(sizes) < _MOST_OF_A_PAGE * sum(sizes)
        if has_peers or (len(headlined) != 1 and _has_several_headlines(page)):
            raise _no_article(page, name, "a page with several articles, which would be read as one")
        if not headlined:
            require_one_document(paragraphs_of(page), name, is_page=True)
    row = _article(page, html, declared[0] if declared else {})
    if not row["text"]:
        raise _no_article(page, name)
    return row | {"url": resolved(row["url"], options.address) or options.address}


def _has_several_headlines(page: Element) -> bool:
    """Whether the highest rank of heading that has prose right under it recurs. In an article only lower ones do."""
    blocks = page.xpath(f"(//h1|//h2|//h3|//h4|//p[string-length() > {_PROSE}])[not({_BESIDE_THE_TEXT})]")
    tags = ["h0", *(block.tag for block in blocks)]  # prose above every heading is an article's lead
    headings = [tag for tag, below in pairwise(tags) if tag != "p" == below]
    return headings.count("h1") > 1 or headings.count(min(headings, default="")) > 1


def _no_article(page: Element, name: str, what: str = "a web page, but no article") -> InputError:
    feeds = page.xpath("//link[contains(@type, 'rss+xml') or contains(@type, 'atom+xml')]/@href")
    return InputError(f"{name} is {what}." + (f" Its feed is {feeds[0]}" if feeds else ""))


def _article(page: Element, html: str, declared: Row) -> Row:
    with warnings.catch_warnings(action="ignore"):  # it complains of missing proxy support, and nothing is fetched
        import trafilatura

    tags = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tag.get("content")
        for tag in reversed(page.xpath("//meta[@content!='']"))
    }
    publisher = declared.get("publisher")
    dates = [declared.get("datePublished"), *map(tags.get, _DATE_TAGS.split())]
    dates += page.xpath("//*[@itemprop='datePublished' or @pubdate]/@datetime")
    dates += page.xpath("(//article[.//h1]//time[not(ancestor::aside or contains(@class, 'updat'))])[1]/@datetime")
    if len(times := page.xpath(f"//time[not({_BESIDE_THE_TEXT})]/@datetime")) == 1:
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
        "updated": _first(declared.get("dateModified"), tags.get("article:modified_time")),
        "language": page.get("lang"),
    }


def _declared_articles(page: Element) -> Iterator[Row]:
    """The page's schema.org descriptions of itself."""
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        try:
            found = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue
        things = [found]
        for thing in things:
            if isinstance(thing, list):
                things += thing
            elif isinstance(thing, dict) and re.search("Article|Posting|Report", str(thing.get("@type"))):
                yield thing
            elif isinstance(thing, dict):
                things += [thing.get("@graph"), thing.get("mainEntity")]


def _first(*values: Any) -> str:
    return next((str(value).strip() for value in values if isinstance(value, str) and value.strip()), "")
