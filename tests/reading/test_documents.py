"""Feeds, saved pages, text files and the exports of news databases."""

import io
import json
import zipfile
from html import escape

import pytest
from reading_helpers import EXPECTED, ROWS, as_rss, found_in, gist, stories_in

from storygraph.errors import InputError

PARAGRAPHS = [
    "The harbour master closed the lake port on Monday after gusts tore two ferries from their moorings overnight.",
    "Crews spent the morning towing the boats back, and the timetable will not resume before the end of the week.",
    "Commuters from the eastern shore were sent to the railway, which added carriages to every morning train it runs.",
]


def word_file(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{escape(paragraph)}</w:t></w:r></w:p>" for paragraph in paragraphs)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>')
    return content.getvalue()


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


def test_nexis_uni():
    lines = ["Date and Time: 9 April 2024 10:00", "Documents (2)", "1. A storm", "2. A strike"]
    for row, date in zip(ROWS, ["March 4, 2024 Monday 4:15 AM EST", "March 25, 2024 Monday 9:30 PM GMT, Late Edition"]):
        lines += [
            row["title"],
            "Lake Post",
            date,
            "Copyright 2024 Lake Post",
            "Length:\xa09 words",
            "Body",
            row["text"],
        ]
        lines += ["Classification", "Language:\xa0ENGLISH", "Load-Date:\xa0April 1, 2024", "End of Document"]
    for content, name in [(word_file(*lines), "a.DOCX"), ("\n".join(lines), "a.txt")]:
        stories = stories_in(content, name)
        assert gist(stories) == EXPECTED
        assert (stories[0].source, stories[0].meta["length"]) == ("Lake Post", "9 words")


def test_the_list_that_nexis_packs_beside_single_documents_is_no_story():
    assert stories_in(word_file("Job Number: 42", "Documents (2)", "1. A storm", "2. A strike")) == []


def test_proquest():
    record = (
        "Gale shuts port\n\nFull text: Boats stayed in.\nLocation: unknown, he said.\n\nTitle: Gale shuts port\n\n"
        "Publication title: Lake Post; Lakeside\n\nPublication date: Mar 4, 2024\n\nProQuest document ID: 7\n\n"
    )
    (story,) = stories_in(f"{'_' * 60}\n\n".join(["", record, "Contact us\n"]), "a.txt")
    assert (story.id, story.source, story.published.day) == ("7", "Lake Post", 4)
    assert story.text == "Boats stayed in.\nLocation: unknown, he said."


@pytest.mark.parametrize(
    "article",
    [
        """<table><tr><td>HD</td><td>Gale</td></tr><tr><td>PD</td><td>4 mars 2024</td></tr><tr><td>ET</td>
        <td>09:15</td></tr><tr><td>SN</td><td>Lake Post</td></tr><tr><td>TD</td><td><p>Two</p></td></tr>
        <tr><td>LP</td><td><p>One</p></td></tr></table>""",
        """<div id="hd"><span class="enHeadline">Gale</span></div><div>2 words</div><div>4 March 2024</div>
        <div>09:15</div><div>Lake Post</div><p class="articleParagraph">One</p><p class="articleParagraph">Two</p>""",
    ],
)
def test_factiva_with_and_without_field_codes(article):
    (story,) = stories_in(f'<html><body><div class="article enArticle">{article}</div></body></html>')
    assert (*gist([story])[0], story.source) == ("Gale", "One\n\nTwo", "2024-03-04T09:15:00+00:00", "Lake Post")


@pytest.mark.parametrize(
    ("content", "cause"), [("%PDF-1.7", "PDF"), ("<?xml version='1.0'?><sales><sale/></sales>", "not an RSS or Atom")]
)
def test_other_documents_are_refused_by_name(content, cause):
    with pytest.raises(InputError, match=cause):
        stories_in(content)
