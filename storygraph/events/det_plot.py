"""DET curves as one SVG picture. Both axes are in normal deviates, as is usual, which spreads out the low rates."""

from collections.abc import Iterator, Sequence
from html import escape
from statistics import NormalDist

from storygraph.events.evaluation import Errors, Evaluation

LEFT, TOP, SIDE = 70, 50, 480
WIDTH, HEIGHT = LEFT + SIDE + 240, TOP + SIDE + 60
FALSE_ALARM_TICKS = (0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 40, 60, 80, 90)  # percentages; the ends are the axis's
MISS_TICKS = (0.2, 0.5, 1, 2, 5, 10, 20, 40, 60, 80, 90, 95, 99)
# Okabe and Ito's colours, which colour-blind readers can tell apart, each with a dash pattern for print.
STYLES = (("#000000", "none"), ("#D55E00", "none"), ("#0072B2", "8 3"), ("#009E73", "2 3"), ("#CC79A7", "8 3 2 3"))


def det_plot(evaluations: Sequence[Evaluation]) -> str:
    """One curve for each of up to five schemes, scored on the same stories."""
    title = f"First story detection on {evaluations[0].stories:,} stories in {evaluations[0].labelled_events:,} events"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="12" role="img">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<text x="{LEFT}" y="30" font-size="16">{title}</text>',
        *_axes(),
        *_curves(evaluations),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _axes() -> Iterator[str]:
    for tick in FALSE_ALARM_TICKS:
        x = _x(tick / 100)
        yield f'<path d="M{x} {TOP}v{SIDE}" stroke="#e4e4e4"/>'
        yield _text(x, TOP + SIDE + 18, f"{tick:g}", "middle")
    for tick in MISS_TICKS:
        y = _y(tick / 100)
        yield f'<path d="M{LEFT} {y}h{SIDE}" stroke="#e4e4e4"/>'
        yield _text(LEFT - 8, y + 4, f"{tick:g}", "end")
    yield f'<rect x="{LEFT}" y="{TOP}" width="{SIDE}" height="{SIDE}" fill="none" stroke="#888"/>'
    yield _text(LEFT + SIDE / 2, TOP + SIDE + 42, "False alarms: old stories called first (%)", "middle")
    label = _text(-TOP - SIDE / 2, 26, "Misses: first stories called old (%)", "middle")
    yield f'<g transform="rotate(-90)">{label}</g>'


def _curves(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    """Each curve with its two marks, and a legend."""
    x, y = LEFT + SIDE + 24, TOP + 10
    yield _text(WIDTH - 20, y, "least cost", "end")
    for found, (colour, dashes) in zip(evaluations, STYLES):
        y += 22
        pen = f'fill="none" stroke="{colour}" stroke-width="1.8" stroke-dasharray="{dashes}"'
        points = dict.fromkeys("{},{}".format(*_point(errors)) for errors in found.curve)
        yield f'<polyline points="{" ".join(points)}" {pen}/>'
        yield _mark(*_point(found.in_use), colour, "white")
        yield _mark(*_point(found.best), colour, colour)
        yield f'<path d="M{x} {y - 4}h36" {pen}/>'
        yield _text(x + 44, y, found.scheme)
        yield _text(WIDTH - 20, y, f"{found.best.cost:.3f}", "end")
    yield _mark(x + 18, y + 32, "#555", "#555") + _text(x + 44, y + 36, "best threshold")
    yield _mark(x + 18, y + 54, "#555", "white") + _text(x + 44, y + 58, "threshold in use")
    yield _text(x, y + 92, "Lower left is better. Rates past")
    yield _text(x, y + 108, "an axis's end lie on the frame.")


def _point(errors: Errors) -> tuple[float, float]:
    return _x(errors.false_alarm), _y(errors.miss)


def _x(false_alarm: float) -> float:
    return round(LEFT + SIDE * _along(false_alarm, FALSE_ALARM_TICKS), 1)


def _y(miss: float) -> float:
    return round(TOP + SIDE * (1 - _along(miss, MISS_TICKS)), 1)


def _along(rate: float, ticks: Sequence[float]) -> float:
    """How far along an axis a rate lies, from 0 to 1."""
    deviate, low, high = NormalDist().inv_cdf, ticks[0] / 100, ticks[-1] / 100
    return (deviate(min(max(rate, low), high)) - deviate(low)) / (deviate(high) - deviate(low))


def _mark(x: float, y: float, outline: str, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4.5" stroke="{outline}" stroke-width="1.8" fill="{fill}"/>'


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
