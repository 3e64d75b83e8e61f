"""Where each mark of a chart goes. The templates draw them as SVG.

Across, places are percentages, so a chart fills any width while its text keeps its size. Labels are packed for the
least width that a layout is shown at, and only gain room beyond it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from textwrap import shorten

import numpy as np

from storygraph.model.chain import Chain, Step
from storygraph.model.describe import Event
from storygraph.web.axis import Axis, day_of

LEAST_WIDTHS = {"wide": 880, "narrow": 300}  # pixels; style.css shows one layout or the other
MOST_TICKS = {"wide": 9, "narrow": 4}
LANES, LARGEST_RADIUS, LABEL_PIXELS = 9, 12, 310
MOST_WORDS = 14
ACTIVE = 0.02  # a word that is never more active than this is left out


@dataclass(frozen=True)
class Bar:
    x: float
    width: float
    stories: int
    firsts: int
    since: date
    until: date


@dataclass(frozen=True)
class Bubble:
    event: Event
    x: float
    end: float
    radius: float
    lane: int
    label: str
    leftward: bool  # its label ends at the bubble, for want of room on the right


@dataclass(frozen=True)
class Timeline:
    period: str  # that one bar covers
    bars: list[Bar]
    tallest: int
    undated: int
    ticks: dict[str, list[tuple[float, str]]]  # by layout, as are the bubbles
    bubbles: dict[str, list[Bubble]]


def timeline(times: np.ndarray, first: np.ndarray, events: Sequence[Event] = ()) -> Timeline | None:
    """Stories over time, under as many of `events` as there is room for. None if no story has a date."""
    dated = ~np.isnan(times)
    if not dated.any():
        return None
    axis = Axis(times[dated])
    stories, firsts = (np.histogram(times[chosen], axis.edges)[0].tolist() for chosen in (dated, dated & first))
    bars = [
        Bar(axis.place(start), axis.place(end) - axis.place(start), count, new, day_of(start), day_of(end - 1))
        for start, end, count, new in zip(axis.edges, axis.edges[1:], stories, firsts)
        if count
    ]
    bubbles = {layout: _bubbles(axis, events, width) for layout, width in LEAST_WIDTHS.items()}
    return Timeline(axis.bar.name, bars, max(stories), int((~dated).sum()), _ticks(axis), bubbles)


@dataclass(frozen=True)
class Route:
    """A chain's dated steps along time."""

    ticks: dict[str, list[tuple[float, str]]]
    stops: dict[str, list[tuple[float, int, int, Step]]]  # place, lane, number of the step, step


def route(chain: Chain) -> Route | None:
    dated = [
        (datetime.fromisoformat(step.published).timestamp(), number, step)
        for number, step in enumerate(chain.stories, 1)
        if step.published
    ]
    if len(dated) < 2:
        return None
    axis, stops = Axis(np.array([seconds for seconds, _, _ in dated])), {}
    for layout, width in LEAST_WIDTHS.items():
        lanes, half = _Lanes(len(dated)), 100 * 12 / width
        places = [(axis.place(seconds), number, step) for seconds, number, step in dated]
        stops[layout] = [(x, lanes.take(x - half, x + half) or 0, number, step) for x, number, step in places]
    return Route(_ticks(axis), stops)


def activations(chain: Chain) -> dict[str, list[float]]:
    """How active the most active words are on each link, ordered so that the chart steps down as the story moves."""
    words = dict.fromkeys(word for link in chain.links for word, level in link.active.items() if level > ACTIVE)
    levels = {word: [link.active.get(word, 0.0) for link in chain.links] for word in words}
    # Each link's leading word comes first, so that no link of a long chain looks bare.
    leading = {next(iter(link.active), None) for link in chain.links}
    kept = sorted(levels, key=lambda word: (word not in leading, -sum(levels[word])))[: max(MOST_WORDS, len(leading))]
    kept.sort(key=lambda word: np.average(range(len(chain.links)), weights=levels[word]).round(6))
    return {word: levels[word] for word in kept}


class _Lanes:
    """Rows in which spans do not overlap."""

    def __init__(self, count: int) -> None:
        self._taken: list[list[tuple[float, float]]] = [[] for _ in range(count)]

    def take(self, left: float, right: float) -> int | None:
        for lane, taken in enumerate(self._taken):
            if all(right <= start or end <= left for start, end in taken):
                taken.append((left, right))
                return lane
        return None


def _ticks(axis: Axis) -> dict[str, list[tuple[float, str]]]:
    return {layout: axis.ticks(most) for layout, most in MOST_TICKS.items()}


def _bubbles(axis: Axis, events: Sequence[Event], width: int) -> list[Bubble]:
    """Events choose their lanes in the order given."""
    lanes, bubbles, pixel = _Lanes(LANES), [], 100 / width
    largest = max((event.size for event in events), default=1)
    for event in events:
        if not (event.start and event.end) or event.size < largest**0.4:  # a gap is no reason to feature a minor one
            continue
        x, end = axis.place(event.start.timestamp()), axis.place(event.end.timestamp())
        radius = round(max(3, LARGEST_RADIUS * (event.size / max(largest, 6)) ** 0.5), 1)
        room = max(LABEL_PIXELS, (end - x) / pixel)
        label = _fitted(event.headline, min(room, max(x, 100 - x) / pixel) - radius - 6)
        reach = (radius + 6 + _pixels(label)) * pixel
        leftward = x + reach > 100
        left, right = (x - reach, x + radius * pixel) if leftward else (x - radius * pixel, x + reach)
        if (lane := lanes.take(left, max(right, end) + 12 * pixel)) is not None:
            bubbles.append(Bubble(event, x, end, radius, lane, label, leftward))
    return bubbles


def _fitted(text: str, pixels: float) -> str:
    text = " ".join(text[:80].split())
    if _pixels(text) <= pixels:
        return text
    letters = max(2, int(len(text) * pixels / _pixels(text)))
    whole_words = shorten(text, letters, placeholder="…")
    return whole_words if len(whole_words) > letters / 2 else text[: letters - 1] + "…"


def _pixels(text: str) -> float:
    """A generous guess at a label's width, since the reader's font is unknown."""
    return sum(13 if letter > "\u2e80" else 8.4 if letter.isupper() else 6.3 for letter in text)
