"""Events with hindsight, in four steps: group each day, follow the days, expel strays, and mend split events.

The first two steps do nearly all the work, and see nothing beyond a story's own day. That is why a store that is fed
a day at a time comes out much the same as one that is built at once.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from storygraph.events.blend.judging import Judge, Observer
from storygraph.events.blend.merging import follow_day_by_day, merge_in_rounds
from storygraph.events.blend.neighbours import OTHER_DAYS, STRANGERS, Links, Neighbours, centroid_links
from storygraph.events.blend.profiles import Profiles, day_ranges
from storygraph.events.blend.signals import traits
from storygraph.model.analysis import PENDING
from storygraph.model.arrays import distinct, places_of
from storygraph.model.fitted import Weights

CAUTION = 0.4  # added to the bar within a day, since later steps can mend a split but not a merge
STRAY = 1.0  # how far below the bar a story's log-odds against the rest of its event must be for it to leave
SETTLED = 6  # a smaller event does not show what it is about well enough to have strays


@dataclass(frozen=True)
class Found:
    group: np.ndarray  # of every row, named by one of its rows. A known event is named by a known one
    neighbours: Neighbours  # of the new rows


def find_events(
    profiles: Profiles,
    new: np.ndarray,
    event: np.ndarray,
    weights: dict[str, Weights],
    bar: float,
    observe: Observer | None = None,
) -> Found:
    """Group the `new` rows. `event` is every story's known event, which it keeps, or else PENDING."""
    neighbours, (day, day_ends) = Neighbours.of(profiles, new), day_ranges(profiles.stories.days)
    judge = Judge(profiles, traits(profiles, neighbours), weights, bar, observe)
    is_known, is_new = event != PENDING, places_of(np.arange(len(event)), new) >= 0
    group = np.where(is_known, _first_rows(event), np.arange(len(event)))

    links = neighbours.links(profiles)
    if len(late := new[day_ends[new] <= np.flatnonzero(is_known).max(initial=-1)]):
        later = Neighbours.between(profiles, late, OTHER_DAYS, day_ends[late], np.full(len(late), len(event)))
        links += (later_links := later.links(profiles))[is_known[later_links.other]]
    links = links[np.argsort(links.one, kind="stable")]
    links = links[(is_new | is_known)[links.other] & (links.closest > STRANGERS)]

    is_within_day = is_new[links.other] & (day[links.one] == day[links.other])
    _merge(replace(judge, bar=bar + CAUTION), "same day", group, new, links[is_within_day])
    group = follow_day_by_day(judge, group, links[~is_within_day], day[links.one[~is_within_day]])
    _expel_strays(judge, group, links, is_new)
    is_open = ~is_known[group]  # known events never merge
    links += centroid_links(profiles, new[is_open[new]], group)
    _merge(judge, "later", group, new[is_open[new]], links[is_open[links.one] & is_open[links.other]])
    return Found(group, neighbours)


def _merge(judge: Judge, rule: str, group: np.ndarray, rows: np.ndarray, links: Links) -> None:
    """Merge the groups of these rows, in place."""
    if len(rows):
        names = distinct(group[rows])
        place = places_of(group, names)
        group[rows] = names[merge_in_rounds(partial(judge.pairs, rule, rows), place[rows], links.between(place))]


def _expel_strays(judge: Judge, group: np.ndarray, links: Links, is_new: np.ndarray) -> None:
    """Set apart, in place, the new stories that rode in with a group, or that their event has since left behind."""
    inner = links[(group[links.one] == group[links.other]) & (np.bincount(group)[group[links.one]] >= SETTLED)]
    inner += Links(inner.other, inner.one, inner.closest)
    inner = inner[is_new[inner.other]]
    if len(inner.one):
        place = places_of(group, distinct(group[inner.one]))
        rows, members = np.flatnonzero(place >= 0), Links(place[inner.one], inner.other, inner.closest).distinct()
        strays = members.other[judge.belonging(rows, place[rows], members) < -STRAY]
        group[strays] = len(group) + strays
        is_led_by_stray = np.isin(group, strays)
        group[is_led_by_stray] = _first_rows(group)[is_led_by_stray]
        group[strays] = strays


def _first_rows(labels: np.ndarray) -> np.ndarray:
    """The first row that has each row's label."""
    _, first, which = np.unique(labels, return_index=True, return_inverse=True)
    return first[which]
