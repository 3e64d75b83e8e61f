from datetime import date

import pytest

from storygraph.chains.cues import references, reporting


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("The wall fell on March 19 at dawn.", "2024-03-19", 1),
        ("The wall fell on 19th March.", "2024-03-19", 1),
        ("It fell on Feb. 3, 2019, at dawn.", "2019-02-03", 1),
        ("It fell on December 30.", "2023-12-30", 1),
        ("They vote on June 13.", "2024-06-13", 1),
        ("It fell in February.", "2024-02-01", 31),
        ("It fell in August.", "2023-08-01", 31),
        ("It fell in May 2011.", "2011-05-01", 31),
    ],
)
def test_dates_are_read_from_the_day_of_publication(text, first, days):
    (found,) = references(text, date(2024, 5, 10))
    assert (date.fromordinal(found.first).isoformat(), found.last - found.first + 1) == (first, days)
    assert found.context == text


@pytest.mark.parametrize("text", ["LONDON, May 10 -", "Early in May", "March 45", "Marches and Augusta", "Mayor Janet"])
def test_datelines_and_lookalikes_are_not_references(text):
    assert not list(references(text, date(2024, 5, 10)))


def test_a_report_outscores_a_column_even_when_it_quotes_people():
    report = 'The minister resigned and the cabinet collapsed, officials said. "I think we all knew," she said.'
    column = "What are we to make of it? I think you know. My view is that our leaders are to blame."
    assert reporting(report) > 0 > reporting(column)
