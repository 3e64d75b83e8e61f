"""`digest`: what each event brought within some days."""

from dataclasses import asdict
from datetime import date

import numpy as np

from storygraph.errors import NotReady, require
from storygraph.model.kind import Kind
from storygraph.model.timeline import Digest, News
from storygraph.store.layout.developments import DEVELOPMENT, KIND, STRAIGHTNESS
from storygraph.store.layout.events import EVENT, START
from storygraph.store.layout.stories import KEY, OUTLET, TIME, day_keys
from storygraph.store.snapshot import Snapshot
from storygraph.timelines.coverage import EPOCH
from storygraph.workspace.timelines import own_entry
from storygraph.workspace.views import within

ENTRIES = 10


def digest(
    snapshot: Snapshot,
    *,
    days: int | None = None,
    since: date | None = None,
    until: date | None = None,
    limit: int | None = ENTRIES,
) -> Digest:
    """New events and developments in running ones, by their coverage from `since` to `until`.

    `until` is the store's last day unless it is given. In place of `since`, `days` gives the span; the default is 1.
    """
    snapshot.require_analysis()
    require(
        {"--days must be at least 1": days is None or days >= 1, "Give either --days or --since": not (days and since)}
    )
    times, event = snapshot[TIME].all(), snapshot[EVENT].all()
    dated = (event > 0) & ~np.isnan(times)
    if not dated.any():
        raise NotReady("A digest needs dates, and no analysed story has one. `storygraph events` needs none.")
    last = until.toordinal() if until else int(day_keys(times[dated]).max()) + EPOCH
    first = since.toordinal() if since else max(last - (days or 1) + 1, 1)
    require({"--since must not be after --until": first <= last or not until})
    span = date.fromordinal(first), date.fromordinal(max(first, last))
    numbers = np.flatnonzero(dated & within(times, *span))
    news = numbers[snapshot[KIND][numbers] != Kind.ROUTINE]
    tellers, sizes = _tellers(snapshot, news)
    events = event[tellers[:limit]]
    is_new = within(snapshot[START][events], *span).tolist()
    entries = []
    for at, number in enumerate(tellers[:limit].tolist()):
        outlets = set(snapshot[OUTLET].get(news[event[news] == events[at]])) - {""}
        told = asdict(own_entry(snapshot, number))
        entries.append(News(**told, new=is_new[at], size=int(sizes[at]), outlets=len(outlets)))
    return Digest(span[0].isoformat(), span[1].isoformat(), entries, len(numbers), len(tellers))


def _tellers(snapshot: Snapshot, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each event among these stories, the most covered first: the story that tells its news, and how many it has.

    That is the report of its biggest development that broke among them, or failing that its straightest story.
    """
    event = np.unique(snapshot[EVENT][numbers], return_inverse=True)[1]
    development = snapshot[DEVELOPMENT][numbers]
    followers = np.bincount(development[development >= 0], minlength=snapshot.size("story"))[numbers]
    sizes, straightness = np.bincount(event)[event], snapshot[STRAIGHTNESS][numbers]
    order = np.lexsort((snapshot[KEY][numbers], -straightness, -followers, -sizes))
    best = order[np.sort(np.unique(event[order], return_index=True)[1])]
    return numbers[best], sizes[best]
