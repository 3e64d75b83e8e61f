"""Feeds, saved pages, text files and web archives."""

import json
from html import escape

import pytest
from reading_helpers import EXPECTED, ROWS, as_rss, found_in, gist, stories_in, word_file

from storygraph.errors import InputError

PARAGRAPHS = [
    "The harbour master closed the lake port on Monday after gusts tore two ferries from their moorings overnight.",
    "Crews spent the morning towing the boats back, and the timetable will not resume before the end of the week.",
    "Commuters from the eastern shore were sent to the railway, which added carriages to every morning train it runs.",
]


def page(head="", byline=""):
    article = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
    return f"""<!DOCTYPE html><html><head><title>Gale shuts port | Lake Post</title>{head}</head><body>
        <nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
        <article><h1>Gale shuts port</h1>{byline}{article}</article>
        <aside><time datetime="2020-01-01">An older story</time></aside><footer>All rights reserved</footer>"""


def test_rss():
    stories = stories_in(as_rss(ROWS))
    assert gist(stories) == EXPECTED and stories[0].source == "Lake Post"


def test_atom_prefers_the_publication_date_and_the_full_content():
    (story,) = stories_in("""<feed xmlns="http://www.w3.org/2005/Atom"><title>Lake Post</title><entry>
        <id>tag:lake,1</id><title type="html">Fish &amp;amp; chips</title><link href="https://lake.example/fish"/>
        <updated>2024-03-09T00:00:00Z</updated><published>2024-03-04T10:15:00+01:00</published><summary>Short</summary>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One</p><p>Two</p></div></content>
        </entry></feed>""")
    assert gist([story]) == [("Fish & chips", "One\n\nTwo", "2024-03-04T09:15:00+00:00")]
    assert (story.id, story.url) == ("tag:lake,1", "https://lake.example/fish")


def test_a_feed_that_breaks_off_gives_its_whole_items_and_an_error():
    stories, (skipped,) = found_in(as_rss(ROWS)[:-60])
    assert gist(stories) == EXPECTED[:1] and skipped.error


def test_a_feed_cannot_pull_in_a_file(tmp_path):
    (tmp_path / "private.txt").write_text("hidden words")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    stories, _ = found_in(f'{doctype}<rss version="2.0"><channel><item><title>A &x;</title></item></channel></rss>')
    assert len(stories) == 1 and "hidden" not in stories[0].title


@pytest.mark.parametrize(
    "marks",
    [
        {"head": '<meta property="article:published_time" content="2024-03-04T10:15:00+01:00">'},
        {"byline": '<time datetime="2024-03-04T09:15Z"></time>'},
        {
            "head": '<script type="application/ld+json">'
            + json.dumps({"@graph": [{"@type": "NewsArticle", "datePublished": "2024-03-04T04:15:00-05:00"}]})
            + "</script>"
        },
    ],
)
def test_a_saved_page(marks):
    (story,) = stories_in(page(**marks))
    assert (story.title, story.published.isoformat()) == ("Gale shuts port", "2024-03-04T09:15:00+00:00")
    assert story.text.split() == " ".join(PARAGRAPHS).split()


def test_a_page_that_declares_no_date_is_undated():
    assert stories_in(page())[0].published is None


def test_an_html_table_saved_as_xls():
    rows = [ROWS[0].keys(), *(row.values() for row in ROWS)]
    table = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    assert gist(stories_in(f"<table>{table}</table>", "a.xls")) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2024-03-04-gale.txt", "Gale shuts port\n\nBoats stayed in."),
        ("gale.txt", "Gale shuts port\r\nMarch 4, 2024\r\nBoats stayed in.\r\n"),
        ("gale.txt", "Title: Gale shuts port\nDate: 2024-03-04\n\nBoats stayed in."),
        ("gale.md", '---\ndate: "2024-03-04"\n---\n# Gale shuts port\n\nBoats stayed in.'),
        ("gale.docx", word_file("Gale shuts port", "4 March 2024", "Boats stayed in.")),
    ],
)
def test_a_document_is_one_story(name, text):
    assert gist(stories_in(text, name)) == [("Gale shuts port", "Boats stayed in.", "2024-03-04T00:00:00+00:00")]


@pytest.mark.parametrize(
    "text", ["Boats stayed in.", "The gale that blew all through Monday night kept the\nboats in."]
)
def test_a_text_without_a_headline_stays_whole(text):
    assert gist(stories_in(text, "a.txt")) == [("", text, None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("%PDF-1.7", "PDF"),
        ("<docs><doc><body><p>One</p></body></doc><doc><body><p>Two</p></body></doc></docs>", "XML or SGML"),
        ("<?xml version='1.0'?><sales><sale/></sales>", "not an RSS or Atom"),
        ("<opml><head><title>Mine</title></head><body><outline xmlUrl='x'/></body></opml>", "OPML.*watch"),
        ("<?xml version='1.0'?><urlset><url/></urlset>", "sitemap"),
        ("@article{gale,\n title={Gale}\n}", "BibTeX"),
        ("From: Ida\nMIME-Version: 1.0\n\nHello", "e-mail"),
    ],
)
def test_other_documents_are_refused_by_name(content, cause):
    with pytest.raises(InputError, match=cause):
        stories_in(content)


@pytest.mark.parametrize(
    "text",
    [
        "Gale\n4 March 2024\nBoats stayed in.\n\n-----\n\nStrike\n5 March 2024\nWaiters left.",
        "Title: Gale\nDate: 2024-03-04\nBoats stayed in.\n\nTitle: Strike\nDate: 2024-03-05\nWaiters left.",
        "# Gale\n2024-03-04\n\nBoats stayed in.\n\n# Strike\n2024-03-05\n\nWaiters left.",
    ],
)
def test_dated_documents_in_one_text_file_are_each_a_story(text):
    found = [(story.title, story.text, story.published.day) for story in stories_in(text, "a.txt")]
    assert found == [("Gale", "Boats stayed in.", 4), ("Strike", "Waiters left.", 5)]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Gale\n4 March 2024\nBoats stayed in.\nStrike\n5 March 2024\nWaiters left.", "text"),
        ("Gale\n\nBoats stayed in.\n==========\nStrike\n\nWaiters left.", "text"),
        ("Gale shuts port\nStrike ends\nTram opens\nMayor quits\nOtters return", "text"),
        ("<html><body>" + "".join(f"<div><h1>A</h1><p>{text}</p></div>" for text in PARAGRAPHS), "html"),
        ("<html><body>" + "".join(f"<article><h2>A</h2><p>{text}</p></article>" for text in PARAGRAPHS), "html"),
        ("<html><body>" + "".join(f"<h2>A</h2><p>4 May 2024</p><p>{text}</p>" for text in PARAGRAPHS), "html"),
        ("<html><body>" + "".join(f"<h2>A</h2><p>{text}</p>" for text in PARAGRAPHS), "html"),
        ("<h1>Results</h1><p>3 found</p>" + "".join(f"<h2>A</h2><p>{text}</p>" for text in PARAGRAPHS), "html"),
    ],
)
def test_documents_in_an_unknown_layout_are_never_one_story_unasked(content, kind):
    with pytest.raises(InputError, match="several"):
        stories_in(content)
    assert len(stories_in(content, format=kind)) == 1


@pytest.mark.parametrize("top", ["<h1>Gale</h1>", "<title>Gale</title>"])
def test_subheadings_under_a_lead_are_one_article(top):
    (story,) = stories_in(top + "<h2>Later</h2>".join(f"<p>{text}</p>" for text in [*PARAGRAPHS, PARAGRAPHS[0]]))
    assert story.title == "Gale" and all(text in story.text for text in PARAGRAPHS)


def test_a_rule_within_one_article_does_not_split_it():
    (story,) = stories_in("Gale\n4 March 2024\n\nBoats stayed in.\n\n* * *\n\nLater\n\nThey sailed.", "a.txt")
    assert story.text.endswith("They sailed.")


def test_a_second_date_does_not_make_two_documents():
    (story,) = stories_in("Gale\n4 March 2024\n\nBoats stayed in.\n\n5 March 2024", "a.txt")
    assert story.published.day == 4


def test_a_pages_declared_charset_prevails_over_a_guess():
    html = page(head='<meta charset="koi8-r">').replace("Gale shuts port", "Шторм")
    assert stories_in(html.encode("koi8-r"))[0].title == "Шторм"


def test_a_feed_item_with_an_unusable_date_is_kept_undated(caplog):
    (story,) = stories_in(as_rss([{"title": "A", "text": "B", "date": "soon"}]))
    assert story.published is None and story.meta["as_written"] == "soon" and "undated" in caplog.text


def test_a_pictures_description_is_not_a_feed_items_text():
    caption = (
        "<media:description>Gulls over the grey harbour, seen from the pier last winter, at dawn</media:description>"
    )
    feed = as_rss(ROWS).replace("<rss", '<rss xmlns:media="http://search.yahoo.com/mrss/"')
    assert gist(stories_in(feed.replace("</item>", f"{caption}</item>"))) == EXPECTED


def test_a_web_archive():
    def record(status, kind, body):
        reply = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n\r\n".encode() + body
        head = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://lake.example/a\r\n"
        head += f"Content-Length: {len(reply)}"
        return head.encode() + b"\r\n\r\n" + reply + b"\r\n\r\n"

    article = record("200 OK", "text/html; charset=koi8-r", page().replace("Gale shuts port", "Шторм").encode("koi8-r"))
    archive = record("404 Gone", "text/html", page().encode()) + record("200 OK", "image/png", b"\0") + article
    assert [(story.title, story.url) for story in stories_in(archive)] == [("Шторм", "https://lake.example/a")]
    stories, skipped = found_in(archive + article[:-200])
    assert len(stories) == 1 and skipped[-1].error


def test_trailing_spaces_and_terminal_colours_hide_no_label():
    content = "--- \ntitle: Gale \n\x1b[32mdate: 2024-03-04\x1b[0m\n--- \n\nBoats stayed in."
    assert gist(stories_in(content, "a.md")) == [("Gale", "Boats stayed in.", "2024-03-04T00:00:00+00:00")]
