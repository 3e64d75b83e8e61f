"""Whether a chain can be trusted, in words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from storygraph.model.chain import Link, Step, Verdict

TIED, FIRMLY_TIED = 0.5, 0.75  # the chance that two ends are related: under the first no chain is offered


def verdict(steps: Sequence[Step], links: Sequence[Link], subjects: Sequence[str], tie: float) -> tuple[Verdict, str]:
    """`subjects` says what each link rests on."""
    weakest = int(np.argmin([(link.chance or 0) - link.weak for link in links]))
    link, dated = links[weakest], [place for place, step in enumerate(steps) if step.published]
    backwards = [one for one, other in pairwise(dated) if other == one + 1 and steps[one].day > steps[other].day]
    doubts = []
    if backwards:
        doubts.append(f"It goes back in time {_between(steps, backwards[0])}.")
    if len({step.id for step in steps}) < len(steps):
        doubts.append("It tells a story twice.")
    if tie < FIRMLY_TIED:
        doubts.append(
            f"{'Few' if tie >= TIED else 'Hardly any'} stories speak of both its ends, so they may be separate affairs."
        )
    if link.concept:
        rests = f"rests on {subjects[weakest]}" + (", and the two stories have little else in common" * link.weak)
    else:
        rests = "lies in no concept: " + (
            f"the stories share only words such as {subjects[weakest]}" if link.words else "the stories share no word"
        )
    which = "Its only link" if len(links) == 1 else f"Its weakest link, {_between(steps, weakest)},"
    return "doubtful" if doubts or link.weak else "sound", " ".join([*doubts, f"{which} {rests}."])


def _between(steps: Sequence[Step], link: int) -> str:
    one, other = (f"step {place + 1} ({steps[place].day})" for place in (link, link + 1))
    return f"from {one} to {other}"
