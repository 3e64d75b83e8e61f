import random
from datetime import date, timedelta

import pytest

from storygraph.text.dates import is_background, is_calendar_word, mentions

FRIDAY = date(2024, 5, 10)


@pytest.mark.parametrize(
    ("text", "language", "first", "days"),
    [
        ("The wall fell on March 19 at dawn.", "english", "2024-03-19", 1),
        ("The wall fell on the 19th of March.", "english", "2024-03-19", 1),
        ("It fell on Feb. 3, 2019, at dawn.", "english", "2019-02-03", 1),
        ("It fell on Tuesday, March 19.", "english", "2024-03-19", 1),
        ("It fell on December 30.", "english", "2023-12-30", 1),
        ("They vote on June 13.", "english", "2024-06-13", 1),
        ("It fell in February.", "english", "2024-02-01", 29),
        ("It fell in August.", "english", "2023-08-01", 31),
        ("It fell in May 2011.", "english", "2011-05-01", 31),
        ("In March 12,000 people left.", "english", "2024-03-01", 31),
        ("It fell on Tuesday.", "english", "2024-05-07", 1),
        ("It fell on Friday.", "english", "2024-05-10", 1),
        ("They will vote on Tuesday.", "english", "2024-05-14", 1),
        ("They will vote. It fell on Tuesday.", "english", "2024-05-07", 1),
        ("Yesterday it fell.", "english", "2024-05-09", 1),
        ("El muro cayó el 19 de marzo de 2011.", "spanish", "2011-03-19", 1),
        ("Le mur est tombé le 1er mars.", "french", "2024-03-01", 1),
        ("Die Mauer fiel am 9. November 1989.", "german", "1989-11-09", 1),
        ("O muro caiu na terça-feira.", "portuguese", "2024-05-07", 1),
    ],
)
def test_days_are_read_from_the_day_of_publication(text, language, first, days):
    (found,) = mentions(text, FRIDAY, language)
    assert (date.fromordinal(found.first).isoformat(), found.last - found.first + 1) == (first, days)


@pytest.mark.parametrize("text", ["March 45", "Marches and Augusta", "Mayor Janet", "they may march", "USAToday"])
def test_lookalikes_are_not_dates(text):
    assert not list(mentions(text, FRIDAY))


def test_a_language_without_wording_names_no_days():
    assert not list(mentions("on March 19, on Tuesday", FRIDAY, "none"))


def test_any_recent_date_reads_back_as_strftime_wrote_it():
    rng = random.Random(1)
    for _ in range(300):
        published = date(2020, 1, 1) + timedelta(rng.randrange(1500))
        day = published - timedelta(rng.randrange(-40, 270))
        written = day.strftime(rng.choice(["%B %d", "%d %B", "%b %d", "%d %B %Y", "%A, %B %d, %Y"]))
        (found,) = mentions(f"It was on {written} that it fell.", published)
        assert found.first == found.last == day.toordinal(), (written, published)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mayor resigned on Tuesday after a vote.", False),
        ("The mayor resigned after a vote on Tuesday.", True),
        ("Tuesday's vote has ended her career.", True),
        ("She went after a vote. On Tuesday she came back.", False),
    ],
)
def test_a_day_may_only_place_the_news(text, expected):
    assert is_background(text, next(mentions(text, FRIDAY))) is expected


def test_calendar_words():
    assert all(map(is_calendar_word, ["Sept", "Tuesday", "yesterday"]))
    assert not is_calendar_word("Marching")
