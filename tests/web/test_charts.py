import numpy as np
import pytest

from storygraph.model.storyline import Lead, Step
from storygraph.web.charts.axis import MOST_BARS, MOST_TICKS, Axis, day_of
from storygraph.web.charts.branches import branch_map
from storygraph.web.charts.lanes import Feed, lanes
from storygraph.web.charts.volume import volume
from storygraph.web.wording import is_web_address, paragraphs, plain, span


@pytest.mark.parametrize("seed", range(60))
def test_every_dated_story_is_in_the_bar_of_its_day(seed):
    random = np.random.default_rng(seed)
    times = random.uniform(-4e9, 2e9) - random.uniform(0, 10 ** random.uniform(0, 10.5), 50)
    times = times // 86400 * 86400 if seed % 2 else times
    chart = volume(np.append(times, np.nan), np.arange(51) % 5 == 0)
    assert (sum(bar.count for bar in chart.bars), sum(bar.marked for bar in chart.bars), chart.undated) == (50, 10, 1)
    days = iter(sorted(map(day_of, times)))
    assert all(bar.since <= next(days) <= bar.until for bar in chart.bars for _ in range(bar.count))
    assert len(Axis(times).edges) <= MOST_BARS + 3
    for layout, ticks in chart.ticks.items():
        assert 1 <= len(ticks) <= MOST_TICKS[layout]


def test_weeks_start_on_mondays():
    chart = volume(1.7e9 + 86400.0 * np.arange(400))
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


def test_a_lane_is_as_thick_as_the_root_of_its_stories():
    days = 86400.0 * np.array([0, 4, 4, 4, 4, 9])
    chart = lanes([days, np.array([np.nan]), days[-1:]], [Feed(0, 2, days[1], days[-1])])
    points = [tuple(map(float, curve.split()[-1].split(","))) for curve in chart.lanes[0].outline.split("C")[1:]]
    assert [(x, y) for x, y in points if y > 0] == [(5, 0.5), (45, 1), (95, 0.5)]
    assert chart.lanes[1] is None
    assert list(vars(chart.curves[0]).values()) == pytest.approx([40, 100 / 6, 90, 500 / 6], abs=0.001)


@pytest.mark.parametrize("seed", range(40))
def test_the_lines_of_a_branch_map_are_unbroken_and_never_share_a_track(seed):
    random, steps = np.random.default_rng(seed), []
    for at in range(40):
        parent = steps[random.integers(at)] if at else None
        branch = at if parent and random.random() < 0.2 else parent.branch if parent else 0
        after = [Lead(parent.event, f"E{at}", 1, [])] if parent else []
        fields = {"event": f"E{at}", "start": None, "headline": "", "source": None}
        steps.append(Step(size=int(random.integers(1, 99)), branch=branch, after=after, **fields))
    knots = branch_map(steps, 15)
    assert len(knots) == 15
    coming_down = []
    for knot in knots:
        assert sorted(knot.passing + [knot.track] * knot.arrives) == sorted(coming_down)
        coming_down = knot.passing + knot.forks + [knot.track] * knot.goes_on
        assert len({knot.track, *knot.passing, *knot.forks}) == 1 + len(knot.passing + knot.forks)
    assert not coming_down


def test_messages_lose_their_sentences_about_the_terminal():
    said = "No chain -- none -- fits. Try a larger --length. Or run `storygraph detect`. Sorry."
    assert plain(said) == "No chain -- none -- fits. Sorry."


def test_paragraphs():
    assert paragraphs("One\nwrapped.\n    Two.") == ["One\nwrapped.", "Two."]
    assert paragraphs("One.\nTwo.") == paragraphs("One.\n\nTwo.\n") == ["One.", "Two."]


def test_only_web_addresses_are_links():
    others = ["javascript:go()", " javascript:go()//http://a", "data:text/html,x", "file:///a", "//news.example", None]
    assert is_web_address("HTTPS://news.example/a") and not any(map(is_web_address, others))
