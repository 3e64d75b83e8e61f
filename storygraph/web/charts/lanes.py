"""Storylines as lanes over time, each as thick as its coverage, with a curve where one feeds another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

import numpy as np

from storygraph.web.charts.axis import Axis, Ticks

MOST_POINTS = 100  # along a lane; with more, every weekend would be a notch
BESIDE_NAMES = 0.75  # about how much of the width the lanes have
THINNEST = 0.06  # of a lane's height, so that a single story shows


@dataclass(frozen=True)
class Feed:
    """An event of one lane that led to an event of another."""

    source: int
    target: int
    left: float  # when, in seconds
    arrived: float


@dataclass(frozen=True)
class Lane:
    start: float
    end: float
    outline: str  # an SVG path, from 0 to 100 across and from -1 to 1 down


@dataclass(frozen=True)
class Curve:
    """Down is a percentage too, of all the lanes' height."""

    x1: float
    y1: float
    x2: float
    y2: float


@dataclass(frozen=True)
class Lanes:
    period: str
    tallest: int
    ticks: Ticks
    lanes: list[Lane | None]  # None if no story of it has a date
    curves: list[Curve]


def lanes(times: Sequence[np.ndarray], feeds: Sequence[Feed] = ()) -> Lanes | None:
    """`times` has the times of each lane's stories. None if no story has a date."""
    dated = [each[~np.isnan(each)] for each in times]
    if not any(map(len, dated)):
        return None
    axis = Axis(np.concatenate(dated), MOST_POINTS)
    counts = np.array([np.histogram(each, axis.edges)[0] for each in dated])
    # By the square root, a quiet storyline still has a shape beside a loud one.
    heights = np.where(counts, np.sqrt(counts / counts.max()).clip(THINNEST), 0)
    drawn = [_lane(axis, each, row) if len(each) else None for each, row in zip(dated, heights)]
    middles = (100 * (np.arange(len(times)) + 0.5) / len(times)).round(3).tolist()
    curves = [Curve(axis.place(f.left), middles[f.source], axis.place(f.arrived), middles[f.target]) for f in feeds]
    return Lanes(axis.bar.name, int(counts.max()), axis.ticks(BESIDE_NAMES), drawn, curves)


def spans(ends: Sequence[tuple[datetime | None, datetime | None]]) -> Lanes | None:
    """Lanes of one thickness, for storylines of which only the start and the end are known."""
    times = [np.array([moment.timestamp() for moment in pair if moment]) for pair in ends]
    if not (chart := lanes(times)):
        return None
    return replace(chart, tallest=0, lanes=[lane and replace(lane, outline="") for lane in chart.lanes])


def _lane(axis: Axis, times: np.ndarray, heights: np.ndarray) -> Lane:
    first, last = np.flatnonzero(heights)[[0, -1]]
    edges = axis.edges[first : last + 2]
    places = map(axis.place, [edges[0], *(edges[:-1] + edges[1:]) / 2, edges[-1]])
    top = list(zip(places, [0, *heights[first : last + 1], 0]))
    points = [*top, *((x, -y) for x, y in reversed(top))]
    # Each curve is level at both its ends, so the outline is smooth and never overshoots a count.
    curves = (
        f"C{(a + x) / 2:.2f},{b:.2f} {(a + x) / 2:.2f},{y:.2f} {x:.2f},{y:.2f}" for (a, b), (x, y) in pairwise(points)
    )
    return Lane(axis.place(times.min()), axis.place(times.max()), f"M{top[0][0]:.2f},0" + "".join(curves))
