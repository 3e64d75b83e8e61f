import numpy as np
import pytest

from storygraph.web import charts
from storygraph.web.axis import MOST_BARS, Axis, day_of
from storygraph.web.rendering import is_web_address, marked, paragraphs, span


@pytest.mark.parametrize("seed", range(60))
def test_every_dated_story_is_in_the_bar_of_its_day(seed):
    random = np.random.default_rng(seed)
    times = random.uniform(-4e9, 2e9) - random.uniform(0, 10 ** random.uniform(0, 10.5), 50)
    times = times // 86400 * 86400 if seed % 2 else times
    chart = charts.timeline(np.append(times, np.nan), np.arange(51) % 5 == 0)
    assert (sum(bar.stories for bar in chart.bars), sum(bar.firsts for bar in chart.bars), chart.undated) == (50, 10, 1)
    days = iter(sorted(map(day_of, times)))
    assert all(bar.since <= next(days) <= bar.until for bar in chart.bars for _ in range(bar.stories))
    assert len(Axis(times).edges) <= MOST_BARS + 3
    for layout, ticks in chart.ticks.items():
        assert 1 <= len(ticks) <= charts.MOST_TICKS[layout]


def test_weeks_start_on_mondays():
    chart = charts.timeline(1.7e9 + 86400.0 * np.arange(400), np.zeros(400, bool))
    assert {(bar.since.weekday(), bar.until.weekday()) for bar in chart.bars} == {(0, 6)}


@pytest.mark.parametrize(
    ("end", "said"),
    [
        ("2024-03-03", "3 Mar 2024"),
        ("2024-03-09", "3 – 9 Mar 2024"),
        ("2024-04-03", "3 Mar – 3 Apr 2024"),
        ("2025-03-03", "3 Mar 2024 – 3 Mar 2025"),
    ],
)
def test_spans(end, said):
    assert span("2024-03-03", end) == said


def test_other_forms_of_a_word_are_marked():
    pieces = marked("U.S. floods: a flooded street.", ["flood", "US"], "english")
    assert "".join(piece for piece, _ in pieces) == "U.S. floods: a flooded street."
    assert [piece for piece, shared in pieces if shared] == ["U.S", "floods", "flooded"]


def test_paragraphs():
    assert paragraphs("One\nwrapped.\n    Two.") == ["One\nwrapped.", "Two."]
    assert paragraphs("One.\nTwo.") == paragraphs("One.\n\nTwo.\n") == ["One.", "Two."]


def test_only_web_addresses_are_links():
    others = ["javascript:go()", " javascript:go()//http://a", "data:text/html,x", "file:///a", "//news.example", None]
    assert is_web_address("HTTPS://news.example/a") and not any(map(is_web_address, others))
