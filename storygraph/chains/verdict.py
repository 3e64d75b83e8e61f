"""Whether a chain can be trusted, in words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from storygraph.chains.reasons import ended
from storygraph.model.chain import Link, Step, Verdict

TIED, FIRMLY_TIED = 0.5, 0.75  # the chance that two ends are related: under the first no chain is offered


def verdict(steps: Sequence[Step], links: Sequence[Link], subjects: Sequence[str], tie: float) -> tuple[Verdict, str]:
    """The verdict and its reason. `subjects` says what each link rests on."""
    weakest = min(range(len(links)), key=lambda place: (not links[place].weak, links[place].chance))
    which = "Its only link" if len(links) == 1 else f"Its weakest link, {_between(steps, weakest)},"
    doubts = list(_doubts(steps, tie))
    reason = " ".join([*doubts, ended(f"{which} {_grounds(links[weakest], subjects[weakest])}")])
    return "doubtful" if doubts or links[weakest].weak else "sound", reason


def _doubts(steps: Sequence[Step], tie: float) -> Iterator[str]:
    for place, (one, other) in enumerate(pairwise(steps)):
        if one.published and other.published and one.day > other.day:
            yield f"It goes back in time {_between(steps, place)}."
            break
    if len({step.id for step in steps}) < len(steps):
        yield "It tells a story twice."
    if tie < FIRMLY_TIED:
        yield f"{'Few' if tie >= TIED else 'Hardly any'} stories speak of both its ends, which may be separate affairs."


def _grounds(link: Link, subjects: str) -> str:
    if link.concept:
        return f"rests on {subjects}" + (", and the two stories have little else in common" if link.weak else "")
    return f"lies in no concept: the stories share {f'only words such as {subjects}' if subjects else 'no word'}"


def _between(steps: Sequence[Step], link: int) -> str:
    one, other = (f"step {place + 1} ({steps[place].day})" for place in (link, link + 1))
    return f"from {one} to {other}"
