"""The exports of news databases, reference managers and Telegram."""

import json

import pytest
from reading_helpers import EXPECTED, ROWS, found_in, gist, stories_in, word_file

GALE, STRIKE = ("Gale", "LAKESIDE: Boats stayed in.\n\nCrews went home."), ("Strike", "Waiters left.")
TWO = [(*GALE, "2024-03-04T00:00:00+00:00"), (*STRIKE, "2024-03-05T00:00:00+00:00")]


def in_turn(template):
    """The template filled for each of the two stories."""
    return "".join(
        template.format(
            number=number,
            day=number + 3,
            title=title,
            text=text,
            html="".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n")),
            xml="".join(f"<paragraph>{paragraph}</paragraph>" for paragraph in text.split("\n\n")),
        )
        for number, (title, text) in enumerate((GALE, STRIKE), 1)
    )


LAYOUTS = {
    "LexisNexis text": "Download Request: 1-2\n\n"
    + in_turn(
        "            {number} of 2 DOCUMENTS\n\n            Lake Post\n\n            March {day}, 2024\n"
        "            Late Edition\n\n{title}\n\nBYLINE: Ida Voss\n\nLENGTH: 9 words\n\n{text}\n\n"
        "LOAD-DATE: April 1, 2024\n\nLANGUAGE: ENGLISH\n\n            Copyright 2024 Lake Post\n\n"
    ),
    "LexisNexis in German": in_turn(
        "Dokument {number} von 2\n\nLake Post\n\n{day}. März 2024\n\n{title}\n\nLÄNGE: 9 Wörter\n\n{text}\n\n"
        "UPDATE: 1. April 2024\n\n"
    ),
    "LexisNexis HTML": in_turn(
        "<div>{number} of 2 DOCUMENTS</div><div>Lake Post</div>"
        "<div>March {day}, 2024, Final<br>Correction Appended</div>"
        "<div>{title}</div><div><b>LENGTH: </b>9 words</div><div>{html}</div><div>LANGUAGE: ENGLISH</div>"
    ),
    "Europresse": in_turn(
        '<article><header><span class="DocPublicationName">Lake Post</span><span class="DocHeader">Une, {day} mars 2024'
        ' 90 mots, p. 1</span><p class="titreArticleVisu">{title}</p></header><section>{html}</section></article>'
    ),
    "Factiva XML": "<ppsResponse>"
    + in_turn(
        "<article><headline>{title}</headline><publicationDate><date>2024-03-0{day}</date></publicationDate>"
        "<sourceName>Lake Post</sourceName><tailParagraphs>{xml}</tailParagraphs></article>"
    )
    + "</ppsResponse>",
    "Factiva text": in_turn(
        "{title}\nBy Ida Voss\n9 words\n{day} March 2024\nLake Post\nLAKE\nEnglish\n(c) 2024 Lake Post\n\n{text}\n\n"
        "Document LAKE00002024030{day}ek340000{number}\n\n"
    ),
    "Factiva text with codes": in_turn(
        "HD\t{title}\nPD\t{day} March 2024\nSN\tLake Post\nTD\n{text}\n\n"
        "AN\tDocument LAKE00002024030{day}ek340000{number}\n"
    ),
    "ProQuest HTML": in_turn(
        "<div><p>Document {number} of 2</p><p>{title}</p><p><strong>Publication info: </strong>Lake Post ; Lakeside"
        " [Lakeside]0{day} Mar 2024: 2.</p><p><strong>Full text: </strong></p>{html}"
        "<p><strong>ProQuest document ID: </strong>{number}</p></div>"
    ),
    "Alceste": in_turn("**** *source_Lake *date_2024-03-0{day} *title_{title}\n{text}\n\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_each_document_of_an_export_is_a_story(layout, line_break):
    stories = stories_in(LAYOUTS[layout].replace("\n", line_break))
    assert gist(stories) == TWO and all(story.source.startswith("Lake") for story in stories)


def test_a_document_without_a_date_is_reported_and_the_others_are_kept():
    stories, (skipped,) = found_in(LAYOUTS["LexisNexis text"].replace("March 4, 2024", "Spring issue"))
    assert gist(stories) == TWO[1:] and skipped.error and "document 1" in skipped.where


def test_ris():
    record = "TY  - NEWS\nT1  - Gale\nJF  - Post\nAB  - One\nPY  - 2024\nDA  - 2024/03/04/Mar 4\nLA  - de\nER  - \n"
    (story,), (skipped,) = found_in(record + "TY  - NEWS\nTI  - Cut")
    assert (story.title, story.text, story.source, story.published.day, story.language) == (
        "Gale",
        "One",
        "Post",
        4,
        "de",
    )
    assert skipped.error


@pytest.mark.parametrize("marks", [["  - ", "  – ", "  - ", "  - "], ["  — "] * 4, [" - "] * 4, ["\xa0 - "] * 4])
def test_ris_tags_that_a_word_processor_has_been_at(marks):
    (story,) = stories_in("TY{}NEWS\nTI{}Gale\nAB{}Boats stayed in.\nER{}\n".format(*marks))
    assert (story.title, story.text) == ("Gale", "Boats stayed in.")


def test_ris_loses_neither_a_line_like_a_tag_nor_a_record_without_its_opening():
    (story,), (skipped,) = found_in("TY  - NEWS\nAB  - One\nEU - two\nER  -\n\nTI  - Cut\nER  -\n")
    assert story.text == "One EU - two" and "TY" in skipped.cause


def test_telegram():
    pieces = ["Boats ", {"type": "bold", "text": "stayed"}, " in."]
    messages = [
        {"id": 1, "type": "service", "title": "Lake Post", "text": "", "date": "2024-03-01T10:00:00"},
        {"id": 2, "type": "message", "text": pieces, "date": "2024-03-04T12:15:00", "date_unixtime": "1709543700"},
    ]
    channel = {"name": "Lake Post", "type": "public_channel", "id": 9, "messages": messages}
    html = """<div class="page_header">Lake Post</div><div class="message service" id="message-1">4 March 2024</div>
        <div class="message default clearfix" id="message2"><div class="date" title="04.03.2024 12:15:00 UTC+03:00">
        </div><div class="text">Boats <strong>stayed</strong> in.</div></div>"""
    for content in (json.dumps(channel), json.dumps({"about": "Mine", "chats": {"list": [channel]}}), html):
        (story,) = stories_in(content)
        assert (*gist([story])[0], story.source) == ("", "Boats stayed in.", "2024-03-04T09:15:00+00:00", "Lake Post")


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
