"""A time axis, cut at round moments of the calendar in UTC."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from storygraph.model.days import DAY
from storygraph.model.views import moment

HOUR, YEAR = 3600, 365.25 * DAY
_SECONDS = {"h": HOUR, "D": DAY, "M": YEAR / 12, "Y": YEAR}
# Where NumPy's count of each unit is shifted to, so that weeks start on Mondays and decades on round years.
_ORIGIN = {"h": 0, "D": 4, "M": 0, "Y": -1970}
_EARLIEST, _LATEST = -62135596800, 253402300799  # what a datetime can hold


@dataclass(frozen=True)
class Period:
    unit: str  # NumPy's code
    count: int
    name: str = ""  # only a period with a name is used for bars

    @property
    def seconds(self) -> float:
        return _SECONDS[self.unit] * self.count

    def edges(self, start: float, end: float) -> np.ndarray:
        """The bounds, in seconds, of the periods that cover these two moments."""
        low, high = np.floor([start, end]).astype("int64").astype("M8[s]").astype(f"M8[{self.unit}]").astype("int64")
        low -= (low - _ORIGIN[self.unit]) % self.count
        edges = np.arange(low, high + self.count + 1, self.count).astype(f"M8[{self.unit}]").astype("M8[s]")
        return edges.astype("int64").clip(_EARLIEST, _LATEST)


PERIODS = [
    Period("h", 1, "hour"),
    Period("h", 3),
    Period("h", 6, "six hours"),
    Period("h", 12),
    Period("D", 1, "day"),
    Period("D", 2),
    Period("D", 7, "week"),
    Period("D", 14),
    Period("M", 1, "month"),
    Period("M", 2),
    Period("M", 3, "quarter"),
    Period("M", 6),
    Period("Y", 1, "year"),
    *(Period("Y", count) for count in (2, 5)),
    Period("Y", 10, "decade"),
    *(Period("Y", count) for count in (20, 50)),
    Period("Y", 100, "century"),
    *(Period("Y", count) for count in (500, 5000)),
]
MOST_BARS = 260
LEAST_WIDTHS = {"wide": 880, "narrow": 260}  # pixels; charts.css shows one layout or the other
MOST_TICKS = {"wide": 9, "narrow": 4}

Ticks = dict[str, list[tuple[float, str]]]  # for each layout, places and labels


class Axis:
    """Spans whole bars around `times`, none of which is NaN. A place on it is a percentage of its width."""

    def __init__(self, times: np.ndarray, most_bars: int = MOST_BARS) -> None:
        start, end = float(times.min()), float(times.max())
        has_hours = bool((times % DAY).any())
        self._periods = [period for period in PERIODS if has_hours or period.unit != "h"]
        most = {"h": most_bars / 4}  # hours suit only a story of a few days
        self.bar = next(p for p in self._periods if p.name and end - start <= p.seconds * most.get(p.unit, most_bars))
        margin = max(0, (8 * self.bar.seconds - (end - start)) / 2)  # a lone bar is not to fill the chart
        self.edges = self.bar.edges(start - margin, end + margin)

    def place(self, seconds: float) -> float:
        return round(float(np.clip(100 * (seconds - self.edges[0]) / (self.edges[-1] - self.edges[0]), 0, 100)), 3)

    def ticks(self, share: float = 1) -> Ticks:
        """`share` is how much of the chart's width the axis has."""
        return {layout: self._ticks(most * share) for layout, most in MOST_TICKS.items()}

    def _ticks(self, most: float) -> list[tuple[float, str]]:
        """The first label, and any that starts a year, names the year."""
        start, end = self.edges[0], self.edges[-1]
        period = next(p for p in self._periods if p.seconds >= self.bar.seconds and end - start <= p.seconds * most)
        ticks, year = [], None
        for seconds in period.edges(start, end).tolist():
            if start <= seconds < end - (end - start) / most / 1.5 and (at := moment(seconds)):
                label = {"Y": "", "M": f"{at:%b}"}.get(period.unit, f"{at.day} {at:%b}")
                if at.hour:
                    label = f"{at:%H:%M}"
                elif at.year != year:
                    label, year = f"{label} {at.year}".strip(), at.year
                ticks.append((self.place(seconds), label))
        return ticks


class Rows:
    """Rows in which spans do not overlap."""

    def __init__(self, count: int) -> None:
        self._taken: list[list[tuple[float, float]]] = [[] for _ in range(count)]

    def take(self, left: float, right: float) -> int | None:
        for row, taken in enumerate(self._taken):
            if all(right <= start or end <= left for start, end in taken):
                taken.append((left, right))
                return row
        return None


def day_of(seconds: float) -> date:
    return date.fromordinal(date(1970, 1, 1).toordinal() + int(seconds // DAY))
