"""Polling feeds, and reading standard input as it arrives."""

import time
from email.utils import formatdate

import pytest
from reading_helpers import EXPECTED, ROWS, as_rss, gist, serving

from storygraph.errors import InputError
from storygraph.reading import ReadOptions, following
from storygraph.reading.following import followers

FEED = as_rss(ROWS).encode()


def test_a_feed_is_asked_for_only_if_it_has_changed():
    pages, requests = {"/feed": (200, {"ETag": '"v1"', "Last-Modified": formatdate(0, usegmt=True)}, FEED)}, []
    with serving(pages, requests) as site:
        (feed,) = followers(f"{site}/feed", ReadOptions())
        assert gist(feed.look()) == EXPECTED
        pages["/feed"] = (304, {}, b"")
        assert feed.look() == [] and feed.pause(5) == 5
    assert requests[1]["If-None-Match"] == '"v1"' and "1970" in requests[1]["If-Modified-Since"]


def test_a_failing_feed_is_asked_ever_less_often_until_it_recovers():
    pages = {"/feed": (500, {}, b"")}
    with serving(pages) as site:
        (feed,) = followers(f"{site}/feed", ReadOptions())
        assert [(len(feed.look()), feed.pause(1000)) for _ in range(3)] == [(1, 2000), (0, 3600), (0, 3600)]
        pages["/feed"] = (200, {}, FEED.replace(b"<channel>", b"<channel><ttl>15</ttl>"))
        assert gist(feed.look()) == EXPECTED and (feed.pause(5), feed.pause(None)) == (5, 900)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_outlasts_the_users_interval(as_date):
    when = formatdate(time.time() + 7200, usegmt=True) if as_date else "7200"
    with serving({"/feed": (429, {"Retry-After": when}, b"")}) as site:
        (feed,) = followers(f"{site}/feed", ReadOptions())
        feed.look()
    assert feed.pause(1) == pytest.approx(7200, abs=600)


def test_a_feed_that_is_gone_is_given_up():
    with serving({"/feed": (410, {}, b"")}) as site:
        (feed,) = followers(f"{site}/feed", ReadOptions())
        assert "no further" in feed.look()[0].cause and feed.pause(1) is None


def test_an_opml_file_gives_its_web_feeds_and_never_a_local_file(tmp_path):
    path = tmp_path / "feeds.xml"
    with serving({"/a": as_rss(ROWS[:1]), "/b": as_rss(ROWS[1:])}) as site:
        outlines = [f'<outline xmlUrl="{address}"/>' for address in (f"{site}/a?x=1&y=2", path, f"{site}/b")]
        path.write_text(f"<opml><body><outline text='News'>{''.join(outlines)}</outline></body></opml>")
        assert gist(story for feed in followers(path, ReadOptions()) for story in feed.look()) == EXPECTED
    path.write_text("<opml><body/></opml>")
    with pytest.raises(InputError, match="no feed"):
        followers(path, ReadOptions())


def test_an_inch_mark_holds_up_no_row_but_an_open_cell_waits(monkeypatch):
    blocks = iter([b'title,text\nSnow,It lay 5" deep\n', b'Gale,"One\n', b'two ""feet"""\n'])
    monkeypatch.setattr(following.os, "read", lambda *_: next(blocks))
    (source,) = followers("-", ReadOptions())
    texts = [[story.text for story in source.look()] for _ in range(3)]
    assert texts == [['It lay 5" deep'], [], ['One\ntwo "feet"']]
