from dataclasses import replace
from pathlib import Path

import lxml.html
import pytest

from storygraph import NotFound, web


def test_reports_stand_alone(analysed):
    chain, event = analysed.connect("s006", "s139"), analysed.events(limit=1)[0]
    other = analysed.score(["s006", "s012", "s139"])
    expected = [
        (None, [each.headline for each in analysed.events(limit=25)]),
        (event.id, [story.title for story in analysed.stories(event=event.id)]),
        (chain.id, [step.title for step in chain.stories]),
        (replace(chain, alternatives=[other]), [step.title for step in other.stories]),
    ]
    for subject, titles in expected:
        html = web.report_html(analysed, subject)
        page = lxml.html.fromstring(html)
        assert all(title in page.text_content() for title in titles)
        assert all(link.startswith(("#", "data:,")) for link in page.xpath("//@href"))
        assert not page.xpath("//@src | //form | //script | //button")
        assert "url(" not in html and analysed.session.store.address not in html


def test_titles_link_to_the_originals(graph, sample):
    graph.ingest([story | {"url": f"https://news.example/{story['id']}"} for story in sample[:12]])
    graph.detect()
    event = graph.events(limit=1)[0]
    links = lxml.html.fromstring(web.report_html(graph, event.id)).xpath("//ol//a/@href")
    assert links == [story.url for story in graph.stories(event=event.id)]


def test_a_default_name_replaces_nothing(analysed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("storygraph-briefing.html").write_text("my notes")
    assert web.report(analysed) == web.report(analysed) == Path("storygraph-briefing-2.html")
    analysed.remove("s001")
    assert web.report(analysed) == Path("storygraph-briefing-3.html")
    assert Path("storygraph-briefing.html").read_text() == "my notes"


@pytest.mark.parametrize("subject", ["E9999", "K0", "sea wall"])
def test_an_unknown_subject_writes_nothing(analysed, tmp_path, subject):
    with pytest.raises(NotFound):
        web.report(analysed, subject, tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()


def test_the_command(cli, sample_db, tmp_path):
    assert "out.html" in cli("report", "E3", "--output", "out.html", "--db", sample_db).stderr
    assert cli("report", "E3", "-o", "-", "--db", sample_db).stdout == (tmp_path / "out.html").read_text("utf-8")
    assert "left as it is" in cli("report", "--output", sample_db, "--db", sample_db, status=2).stderr
