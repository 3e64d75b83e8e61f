"""Europresse's HTML exports, also sold as Eureka: an `<article>` for each document."""

import re
from typing import IO

from storygraph.reading.dates import date_within
from storygraph.reading.formats.trees import Element, html_of, line_of, of_class, paragraphs_of, tree_of
from storygraph.reading.options import ReadOptions
from storygraph.reading.values import Row, Rows


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    page = tree_of(html_of(stream, options), name)
    for number, article in enumerate(page.xpath("//article[not(ancestor::section)]") or [page], 1):
        yield f"document {number}", _story(article)


def _story(article: Element) -> Row | ValueError:
    outlet, _, edition = paragraphs_of(*of_class(article, "DocPublicationName")[:1]).partition("\n")
    header = line_of(*of_class(article, "DocHeader")[:1])
    # "Région, lundi 4 mars 2024 - 09:15 UTC +01:00 512 mots, p. 2". Web sources have it beside their name.
    plain = re.sub(r" \d+ (mots|words)\b|(?<=\d{4}) -(?= \d\d?:)|(?<=UTC) (?=[-+])", "", f"{header}, {edition}")
    published = date_within(plain) or date_within(plain.replace(" - ", ","))
    if not published:
        return ValueError("no publication date above the headline")
    number = re.search(r"\b(news|web|report)·\S+", paragraphs_of(*article.xpath("footer")))
    return {
        "id": number and number[0],
        "title": line_of(*(of_class(article, "titreArticleVisu") or of_class(article, "titreArticle"))[:1]),
        "text": paragraphs_of(*(of_class(article, "docOcurrContainer")[:1] or article.xpath("section"))),
        "published": published,
        "source": outlet,
        "author": line_of(*of_class(article, "docAuthors")),
        "citation": header,
    }
