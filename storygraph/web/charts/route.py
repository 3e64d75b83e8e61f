"""The numbered steps of a chain or a timeline, along time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from storygraph.web.charts.axis import LEAST_WIDTHS, Axis, Rows, Ticks

RADIUS = 12  # pixels


@dataclass(frozen=True)
class Stop:
    x: float
    row: int
    number: int  # from 1, counting undated steps too


@dataclass(frozen=True)
class Route:
    ticks: Ticks
    stops: dict[str, list[Stop]]  # by layout


def route(moments: Iterable[str | None]) -> Route | None:
    """`moments` are ISO 8601, in UTC. None if fewer than two are known."""
    dated = {
        number: datetime.fromisoformat(moment).replace(tzinfo=UTC).timestamp()
        for number, moment in enumerate(moments, 1)
        if moment
    }
    if len(dated) < 2:
        return None
    axis, stops = Axis(np.array(list(dated.values()))), {}
    places = {number: axis.place(seconds) for number, seconds in dated.items()}
    for layout, width in LEAST_WIDTHS.items():
        rows, half = Rows(len(dated)), 100 * RADIUS / width
        stops[layout] = [Stop(x, rows.take(x - half, x + half) or 0, number) for number, x in places.items()]
    return Route(axis.ticks(), stops)
