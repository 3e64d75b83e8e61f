"""How many stories or events there were over time, under the main events."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from unicodedata import east_asian_width

import numpy as np

from storygraph.model.days import DAY
from storygraph.model.views import Event
from storygraph.web.charts.axis import LEAST_WIDTHS, Axis, Rows, Ticks, day_of

ROWS, LARGEST_RADIUS, LABEL_PIXELS = 9, 12, 330
LABEL_INDENT = 17  # pixels from a bubble's centre, as in charts.css


@dataclass(frozen=True)
class Bar:
    x: float
    width: float
    count: int
    marked: int
    since: date
    until: date


@dataclass(frozen=True)
class Bubble:
    event: Event
    x: float
    end: float
    radius: float
    row: int
    label_width: float  # the browser cuts the label to it, whatever the font or script
    leftward: bool  # its label ends at the bubble, for want of room on the right


@dataclass(frozen=True)
class Volume:
    period: str  # that one bar covers
    whole_days: bool  # so a filter by days can give exactly one bar's items
    bars: list[Bar]
    tallest: int
    undated: int
    ticks: Ticks
    bubbles: dict[str, list[Bubble]]  # by layout


def volume(times: np.ndarray, marked: np.ndarray | bool = False, events: Sequence[Event] = ()) -> Volume | None:
    """Items over time, under as many of `events` as there is room for. None if no item has a date."""
    dated = ~np.isnan(times)
    if not dated.any():
        return None
    axis = Axis(times[dated])
    counts, marks = (np.histogram(times[chosen], axis.edges)[0].tolist() for chosen in (dated, dated & marked))
    bars = [
        Bar(axis.place(start), axis.place(end) - axis.place(start), count, mark, day_of(start), day_of(end - 1))
        for start, end, count, mark in zip(axis.edges, axis.edges[1:], counts, marks)
        if count
    ]
    bubbles = {layout: _bubbles(axis, events, width) for layout, width in LEAST_WIDTHS.items()}
    return Volume(axis.bar.name, axis.bar.seconds >= DAY, bars, max(counts), int((~dated).sum()), axis.ticks(), bubbles)


def _bubbles(axis: Axis, events: Sequence[Event], width: int) -> list[Bubble]:
    """Events choose their rows in the order given."""
    rows, bubbles, pixel = Rows(ROWS), [], 100 / width
    largest = max((event.size for event in events), default=1)
    for event in events:
        if not (event.start and event.end) or event.size < largest**0.4:  # a gap is no reason to feature a minor one
            continue
        x, end = axis.place(event.start.timestamp()), axis.place(event.end.timestamp())
        radius = round(max(3, LARGEST_RADIUS * (event.size / max(largest, 6)) ** 0.5), 1)
        wanted = min(LABEL_INDENT + _pixels(event.headline), max(LABEL_PIXELS, (end - x) / pixel)) * pixel
        reach = round(min(wanted, max(x, 100 - x)), 3)
        leftward = reach > round(100 - x, 3)
        left, right = (x - reach, x + radius * pixel) if leftward else (x - radius * pixel, x + reach)
        if (row := rows.take(left, max(right, end) + 12 * pixel)) is not None:
            bubbles.append(Bubble(event, x, end, radius, row, reach, leftward))
    return bubbles


def _pixels(text: str) -> float:
    """A guess at a label's width, since the reader's font is unknown."""
    return sum(13 if east_asian_width(letter) in "WF" else 8.4 if letter.isupper() else 6.3 for letter in text)
