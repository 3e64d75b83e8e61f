"""A large archive's history is made of its peaks: the few days in which one matter was covered most."""

from collections import Counter
from datetime import date
from typing import NamedTuple

import numpy as np

from storygraph.model.kind import Kind
from storygraph.model.vectors import highest
from storygraph.store.layout.developments import KIND
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.stories import TIME, day_keys
from storygraph.store.layout.storylines import IMPORTANCE, STORIES, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.timelines.coverage import EPOCH
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling.subjects import Subject, of_stories, of_storyline

PEAK_DAYS = 3
SAME_MATTER, SAME_PEAK = 0.7, 0.4  # what is left of a peak's claim for each entry that its matter has, or it itself
CONTENDERS = 50  # peaks for each entry


class Peak(NamedTuple):
    subject: Subject  # a storyline or a one-off event
    entries: int
    since: date
    until: date


def main_peaks(snapshot: Snapshot, entries: int, since: date | None, until: date | None) -> list[Peak]:
    """The peaks between two days among which so many entries are shared. Those of one matter never overlap."""
    matter, day, claim = _claims(snapshot, since, until)
    contenders = highest(claim, CONTENDERS * entries)
    matter, day, claim, shares = matter[contenders], day[contenders], claim[contenders], Counter[int]()
    while shares.total() < entries and claim.any():
        best = int(claim.argmax())
        shares[best] += 1
        is_kin, apart = matter == matter[best], np.abs(day - day[best])
        claim[is_kin] *= np.select([apart == 0, apart <= PEAK_DAYS], [SAME_PEAK, 0], SAME_MATTER)[is_kin]
    peaks = []
    for at, share in shares.items():
        own = of_storyline(snapshot, matter[at]) if matter[at] > 0 else of_stories(snapshot[MEMBERS].one(-matter[at]))
        first = max(day[at] - 1, (since or date.min).toordinal())  # news often comes out on the day after
        last = min(day[at] + PEAK_DAYS - 1, (until or date.max).toordinal())
        peaks.append(Peak(own, share, date.fromordinal(first), date.fromordinal(last)))
    return peaks


def _claims(snapshot: Snapshot, since: date | None, until: date | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each matter and each of its days, its coverage in the PEAK_DAYS from then.

    A matter is a storyline's number, or the negative of a one-off event's.
    """
    times, event = snapshot[TIME].all(), snapshot[EVENT].all()
    is_news = (event > 0) & (snapshot[KIND].all() != Kind.ROUTINE) & ~np.isnan(times) & within(times, since, until)
    event, day = event[is_news].astype(np.int64), day_keys(times[is_news]) + EPOCH
    line, stride = snapshot[STORYLINE][event], date.max.toordinal() + PEAK_DAYS
    cells, sizes = np.unique(np.where(line > 0, line, -event) * stride + day, return_counts=True)
    so_far, (matter, day) = np.append(0, sizes.cumsum()), np.divmod(cells, stride)
    coverage = so_far[cells.searchsorted(cells + PEAK_DAYS)] - so_far[:-1]
    # A storyline's importance is its size, less the doubt that it is one affair.
    line = matter.clip(min=0)
    sureness = np.where(line > 0, snapshot[IMPORTANCE][line] / np.maximum(snapshot[STORIES][line], 1), 1)
    return matter, day, coverage * sureness
