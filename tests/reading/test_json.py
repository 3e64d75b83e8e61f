import json

import pandas as pd
import pytest
from reading_helpers import EXPECTED, ROWS, as_lines, found_in, gist, stories_in

from storygraph.errors import InputError
from storygraph.reading.markup import plain_text

WORDPRESS = [
    {"title": {"rendered": r["title"]}, "content": {"rendered": f"<p>{r['text']}</p>"}, "date_gmt": r["date"][:-1]}
    for r in ROWS
]
FEED_ITEMS = [{"title": r["title"], "content_html": r["text"], "date_published": r["date"]} for r in ROWS]


@pytest.mark.parametrize(
    "value",
    [
        ROWS,
        WORDPRESS,
        {"status": "ok", "response": {"docs": ROWS, "facets": [{"title": "World", "count": 2}]}},
        {"title": "My search", "description": "Two results", "items": ROWS},
        {"hits": {"total": 2, "hits": [{"_id": number, "_source": row} for number, row in enumerate(ROWS)]}},
        {"data": {"children": [{"kind": "t3", "data": row} for row in ROWS]}},
        [{"page": number, "articles": [row]} for number, row in enumerate(ROWS)],
        {"a1": ROWS[0], "a2": ROWS[1]},
        {"version": "https://jsonfeed.org/version/1.1", "title": "Lake Post", "items": FEED_ITEMS},
        *(pd.DataFrame(ROWS).to_dict(layout) for layout in ("dict", "list", "split", "index")),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_stories_are_found_wherever_a_reply_keeps_them(value, indent):
    assert gist(stories_in(json.dumps(value, indent=indent))) == EXPECTED


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_replies_saved_one_after_another(indent):
    replies = [{"articles": [ROWS[0]]}, {"articles": []}, {"articles": [ROWS[1]]}]
    assert gist(stories_in("\n".join(json.dumps(reply, indent=indent) for reply in replies))) == EXPECTED


def test_a_storys_own_lists_are_not_stories():
    related = [{"title": "Another story", "url": "https://lake.example/other"}]
    rows = [{**ROWS[0], "items": related}, {"title": "Headline only", "related": related}]
    assert [story.title for story in stories_in(as_lines(rows))] == [ROWS[0]["title"], "Headline only"]


def test_a_lone_story_in_a_reply_is_the_story_and_its_tags_and_blocks_are_not():
    tags = [{"title": "Weather", "url": "https://lake.example/weather"}]
    assert gist(stories_in(json.dumps({"reply": {"one": {**ROWS[0], "tags": tags}, "took": 3}}))) == EXPECTED[:1]
    assert gist(stories_in(json.dumps({"article": {**ROWS[0], "tags": tags}}))) == EXPECTED[:1]
    blocks = {"date": "2024-03-04", "content": [{"text": "One"}, {"text": "Two"}]}
    assert [story.text for story in stories_in(json.dumps(blocks))] == ["One\n\nTwo"]


@pytest.mark.parametrize(
    "reply",
    [
        {"title": "Slow down", "status": 429},
        {"errors": [{"title": "Slow down"}]},
        {"fault": {"faultstring": "Slow down"}},
        {"ok": False, "description": "Slow down"},
        {"response": {"status": "error", "message": "Slow down"}},
        {"message": "Slow down"},
        {"code": "busy", "message": "Slow down", "data": {"status": 429}},
    ],
)
def test_an_error_reply_is_reported_as_one(reply):
    with pytest.raises(InputError, match=r"error reply.*Slow down"):
        stories_in(json.dumps(reply))
    stories, (skipped,) = found_in(as_lines([{**ROWS[0], "error": "no picture"}, reply, ROWS[1]]))
    assert gist(stories) == EXPECTED and skipped.error and "error reply" in skipped.cause


@pytest.mark.parametrize(
    ("replies", "notice"),
    [
        ([{"totalResults": 40, "articles": ROWS}], "2 of 40"),
        ([{"response": {"meta": {"hits": 40}, "docs": ROWS}}], "2 of 40"),
        ([{"items": ROWS, "continuation": "abc"}], "next page"),
        ([{"total": 2, "next": "b", "items": ROWS[:1]}, {"total": 2, "next": None, "items": ROWS[1:]}], ""),
    ],
)
def test_part_of_a_paged_reply_says_so(replies, notice, caplog):
    assert gist(stories_in(as_lines(replies))) == EXPECTED
    assert notice in caplog.text if notice else not caplog.text


def test_a_feed_readers_export():
    items = [
        {
            "title": row["title"],
            "published": row["date"],
            "summary": {"content": "Short"},
            "content": {"content": f"<p>{row['text']}</p>"},
            "alternate": [{"href": "https://lake.example/a"}, {"href": "https://lake.example/amp"}],
            "origin": {"title": "Lake Post"},
        }
        for row in ROWS
    ]
    stories = stories_in(json.dumps({"title": "Saved", "updated": 1709543700, "items": items}))
    assert gist(stories) == EXPECTED and (stories[0].source, stories[0].url) == ("Lake Post", "https://lake.example/a")


def test_fundus():
    body = {"summary": ["One"], "sections": [{"headline": ["Two"], "paragraphs": ["Three", "Four"]}]}
    article = {"title": "Gale", "body": body, "publishing_date": "2024-03-04 10:15:00+01:00", "lang": "en"}
    for text in (as_lines([article]), json.dumps({"LakePost": [article]})):
        (story,) = stories_in(text)
        assert gist([story]) == [("Gale", "One\n\nTwo\n\nThree\n\nFour", "2024-03-04T09:15:00+00:00")]
        assert story.language == "en"


def test_zoteros_csl_json():
    item = {"title": "Gale", "abstract": "One", "container-title": "Post", "issued": {"date-parts": [["2024", 3, 4]]}}
    (story,) = stories_in(json.dumps([item]))
    assert (*gist([story])[0], story.source) == ("Gale", "One", "2024-03-04T00:00:00+00:00", "Post")


def test_a_bad_line_costs_only_itself():
    first, last = as_lines(ROWS).splitlines()
    deep = '{"title": "A", "x": ' + "[" * 100_000 + "]" * 100_000 + "}"
    stories, skipped = found_in("\n".join([first, '{"title": "Cut', "", "42", deep, '{"a": "b"}', last]))
    assert gist(stories) == EXPECTED
    assert [(item.where[-1], item.error) for item in skipped] == [(line, True) for line in "2456"]
    assert "nested more than" in skipped[2].cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(ROWS, indent=1)[:-20], "cut short"),
        ("[" * 100_000, "nested more than"),
        ('{"status": "error", "message": "Bad key"}', "error reply.*Bad key"),
    ],
)
def test_a_document_that_cannot_be_read_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        stories_in(text, "a.json")


def test_what_python_writes_but_json_forbids():
    rows = [
        {"id": 2**70 + 1, "title": "A"},
        {"title": "Cut \ud83d", "text": float("nan")},
        {"title": "B\0", "x\0": "\0y"},
    ]
    assert [(s.id, s.title, s.text, s.meta) for s in stories_in(as_lines(rows))] == [
        (str(2**70 + 1), "A", "", {}),
        ("", "Cut \ufffd", "", {}),
        ("", "B", "", {"x": "y"}),
    ]


def test_placeholders_and_cut_off_marks():
    rows = [{"title": "[Removed]", "content": "[Removed]"}, {"title": "A", "content": "It began… [+161 chars]"}]
    (story,), (skipped,) = found_in(json.dumps({"articles": rows}))
    assert (story.text, skipped.cause, skipped.error) == ("It began…", "placeholder", False)


@pytest.mark.parametrize("name", ["back.jsonl", "back.csv"])
def test_an_export_of_storygraphs_own_comes_back_whole(graph, tmp_path, name):
    odd = {"title": "=1+1", "text": "Write &amp;amp;amp; here", "date": "2024-03-04", "headline": "Another"}
    graph.ingest([{**ROWS[0], "event": "storm"}, odd])
    graph.detect()
    graph.export(tmp_path / name)
    before, after = graph.stories(), stories_in((tmp_path / name).read_bytes(), name)
    for field in ("id", "title", "text", "published", "day_only", "meta"):
        assert [getattr(story, field) for story in after] == [getattr(story, field) for story in before]
    assert graph.ingest(tmp_path / name).known == 2


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<p>One &amp; two</p><p>Th<b>ree</b><br>four</p>", "One & two\n\nThree\n\nfour"),
        ("<div>Seen<script>unseen()</script><style>p {}</style></div>", "Seen"),
        ("&lt;p&gt;Escaped twice &amp;amp; more&lt;/p&gt;", "Escaped twice & more"),
        ("<P>Acme <ACME.O> rose, as 1 < 2</P>", "Acme <ACME.O> rose, as 1 < 2"),
        ("It&#8217;s at ?a=1&copy=2", "It’s at ?a=1&copy=2"),
        ("Phillips <P> and Burlington <BR> said a < b > c", "Phillips <P> and Burlington <BR> said a < b > c"),
        ("<b>Tip:</b> a <style> block or an <!-- opener hides it", "Tip: a <style> block or an <!-- opener hides it"),
        ("Put <script> before it and </script> after", "Put <script> before it and after"),
        ('<iframe src="a"><p>One</p><iframe src="b">unseen</iframe><p>Two</p>', "One\n\nTwo"),
        (
            "<p>Oil <LCOc1> and the yen <JPY=> rose, as x <b and y> z</p>",
            "Oil <LCOc1> and the yen <JPY=> rose, as x <b and y> z",
        ),
        ("<iframe allowFullScreen='true' src='a' />", ""),
        ("<div>" * 5000 + "Deep" + "</div>", "Deep"),
    ],
)
def test_markup_becomes_text_and_text_stays(written, plain):
    assert plain_text(written) == plain
