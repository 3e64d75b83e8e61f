"""A map of a storyline: its largest events down the page, an event a row, on a line for each branch."""

from collections import Counter
from dataclasses import dataclass, field

from storygraph.model.storyline import Step
from storygraph.web.charts.axis import Rows

MOST_EVENTS, LEAST_OF_A_BRANCH = 20, 3


@dataclass
class Knot:
    """What one row draws. Lines run down numbered tracks."""

    step: Step
    track: int = 0
    arrives: bool = False  # a line comes down its track
    goes_on: bool = False
    forks: list[int] = field(default_factory=list)  # tracks that branch off here
    passing: list[int] = field(default_factory=list)


def branch_map(steps: list[Step], most: int = MOST_EVENTS) -> list[Knot]:
    """`steps` are in time order, and so are the rows. Each branch has its largest events, however small they are."""
    by_size, taken = sorted(steps, key=lambda step: -step.size), Counter[int]()
    is_spare = {}
    for step in by_size:
        taken[step.branch] += 1
        is_spare[step.event] = taken[step.branch] > LEAST_OF_A_BRANCH
    largest = {step.event for step in sorted(by_size, key=lambda step: is_spare[step.event])[:most]}
    knots = [Knot(step) for step in steps if step.event in largest]
    nearest, tracks = _nearest_above(steps, knots), Rows(len(knots))
    for branch in sorted({knot.step.branch for knot in knots}):
        line = [row for row, knot in enumerate(knots) if knot.step.branch == branch]
        origin = nearest[knots[line[0]].step.event]
        top = line[0] if origin is None else origin
        track = tracks.take(top, line[-1] + 1) or 0
        for row, knot in enumerate(knots[top : line[-1] + 1], top):
            if row in line:
                knot.track, knot.arrives, knot.goes_on = track, row > top, row < line[-1]
            else:
                (knot.forks if row == origin else knot.passing).append(track)
    return knots


def _nearest_above(steps: list[Step], knots: list[Knot]) -> dict[str, int | None]:
    """For each event, the row of the nearest drawn event that led to it, directly or through events left out."""
    rows, nearest = {knot.step.event: row for row, knot in enumerate(knots)}, dict[str, int | None]()
    for step in steps:
        parent = next((lead.source for lead in step.after if lead.source in nearest), "")
        nearest[step.event] = rows.get(parent, nearest.get(parent))
    return nearest
