import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import lxml.html
import pytest
from web_helpers import texts

from storygraph import NotFound, UsageError, web
from storygraph.web.wording import when


def test_reports_stand_alone(analysed):
    chain, event = analysed.connect("s006", "s139"), analysed.events(limit=1)[0]
    other = analysed.score(["s006", "s012", "s139"])
    storyline, timeline, digest = analysed.storylines()[0], analysed.after("s006"), analysed.digest(days=30)
    expected = [
        (storyline.id, [entry.sentence for entry in analysed.timeline(storyline.id).entries]),
        (timeline, [entry.sentence for entry in timeline.with_anchor]),
        (digest, [news.headline for news in digest.entries]),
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
    links = lxml.html.fromstring(web.report_html(graph, event.id)).xpath("//ol[@class='rows']//a/@href")
    assert links == [story.url for story in graph.stories(event=event.id)]


def test_every_headline_and_quotation_stands_over_its_own_outlet_and_date(graph, sample):
    graph.ingest([story | {"url": f"https://news.example/{story['id']}"} for story in sample])
    graph.detect()
    stories = {story.url: story for story in graph.stories()}
    for subject in (None, graph.storylines()[0], graph.events()[0], graph.timeline(), graph.connect("s006", "s139")):
        quotations = lxml.html.fromstring(web.report_html(graph, subject)).xpath("//blockquote")
        assert quotations
        for quotation in quotations:
            credit = quotation.getnext()
            story = stories[credit.xpath("*[@class='address']")[0].text]
            assert quotation.text.removesuffix("…") in " ".join(story.text.split())
            assert f"{story.source}, {when(story.published)}" in credit.text_content()
            assert story.headline in quotation.getparent().text_content()


def test_a_briefing_opens_with_the_storylines_of_its_days(analysed):
    days = {"since": date(2024, 4, 1), "until": date(2024, 4, 30)}
    page = lxml.html.fromstring(web.report_html(analysed, **days))
    assert texts(page, "//h1") == ["Briefing, 1 – 30 Apr 2024"]
    names = [each.name for each in analysed.storylines(limit=5, **days)]
    assert texts(page, "//section/h2") == [*names, "The largest events"]
    assert {day.split(" ", 1)[1] for day in texts(page, "//p[@class='day']")} == {"Apr 2024"}
    with pytest.raises(UsageError):
        web.report_html(analysed, "E3", **days)


def test_a_default_name_says_what_it_holds_and_replaces_nothing(analysed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    days, name = {"since": date(2024, 3, 1), "until": date(2024, 6, 1)}, "storygraph-briefing-2024-03-01-2024-06-01"
    Path(f"{name}.html").write_text("my notes")
    assert web.report(analysed, **days) == web.report(analysed, **days) == Path(f"{name}-2.html")
    analysed.remove("s070")
    assert web.report(analysed, **days) == Path(f"{name}-3.html")
    assert Path(f"{name}.html").read_text() == "my notes"
    assert web.report(analysed, words="../Késsary port", **days) == Path(f"{name}-Kessary-port.html")
    assert web.report(analysed, "E3") == Path("storygraph-E3.html")


@pytest.mark.parametrize("subject", ["E9999", "S9999", "K0", "sea wall"])
def test_an_unknown_subject_writes_nothing(analysed, tmp_path, subject):
    with pytest.raises(NotFound):
        web.report(analysed, subject, tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()


def test_the_command(cli, sample_db, tmp_path):
    assert "out.html" in cli("report", "E3", "--output", "out.html", "--db", sample_db).stderr
    assert cli("report", "E3", "-o", "-", "--db", sample_db).stdout == (tmp_path / "out.html").read_text("utf-8")
    assert "left as it is" in cli("report", "--output", sample_db, "--db", sample_db, status=2).stderr
    written = cli("report", "--timeline", "sea", "wall", "--length", 3, "--json", "--db", sample_db).stdout
    page = lxml.html.fromstring((tmp_path / json.loads(written)["path"]).read_text("utf-8"))
    assert texts(page, "//h1") == ["sea wall"] and len(page.xpath("//ol[@class='steps']/li")) == 3
