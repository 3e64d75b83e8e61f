from datetime import datetime
from types import SimpleNamespace

import pytest

from storygraph.timelines.leads import read_lead


def lead_of(title, text="", language="english"):
    return read_lead(SimpleNamespace(title=title, text=text, language=language, published=datetime(2024, 3, 7)))


def test_a_report_acts_and_does_not_hedge():
    lead = lead_of(
        "Mayor resigns", "The mayor of Port Vell resigned on Tuesday after an inquiry into the harbour wall."
    )
    assert (lead.acts, lead.hedges) == (4, 0)
    assert lead.news == ["mayor", "port", "vell", "resign"]
    assert lead.sentence == [*lead.news, "inquiri", "harbour", "wall"]


@pytest.mark.parametrize(
    "title",
    ["MAYOR TO RESIGN", "Mayor may resign", "Dockers welcome the news", "Why the wall matters", "Analysis: the wall"],
)
def test_a_preview_or_a_comment_hedges_and_does_not_act(title):
    lead = lead_of(title)
    assert lead.hedges and not lead.acts


@pytest.mark.parametrize(
    ("lead", "is_preview"),
    [
        ("Port Vell harbour will stay shut to cargo for three months, its master said on Thursday.", False),
        ("The council of Port Vell will meet to discuss the harbour wall, its clerk said.", True),
        ("The mayor of Port Vell will testify on March 19 about the wall, her office said on Thursday.", True),
        ("The mayor of Port Vell will on Thursday name a harbour master, one of her aides said.", True),
    ],
)
def test_a_plan_is_news_on_the_day_that_it_is_announced(lead, is_preview):
    assert lead_of("", lead).is_preview == is_preview


def test_an_act_in_the_background_is_not_the_news():
    assert not lead_of("", "Shares in the harbour company were steady on Tuesday after the mayor resigned.").acts


def test_a_headline_and_a_lead_stand_for_each_other():
    assert lead_of("Harbour wall").news == ["harbour", "wall"]
    untitled = lead_of("", "Die Hafenmauer von Port Vell ist am Montag in einem Sturm eingestürzt.", "german")
    assert untitled.headline == untitled.news and "sturm" in untitled.news
