"""`digest`: what each event brought within some days."""

from dataclasses import asdict
from datetime import date

import numpy as np

from storygraph.errors import NotReady, require
from storygraph.model.kind import Kind
from storygraph.model.storyline import storyline_id
from storygraph.model.timeline import Covered, Digest, Entry, News
from storygraph.model.vectors import highest
from storygraph.store.layout.developments import KIND, STRAIGHTNESS
from storygraph.store.layout.events import EVENT, FIRST, SIZE, START
from storygraph.store.layout.stories import KEY, OUTLET, TIME, day_keys
from storygraph.store.layout.storylines import NAME, STORYLINE
from storygraph.store.snapshot import Snapshot
from storygraph.timelines.coverage import EPOCH
from storygraph.workspace.finding.views import within
from storygraph.workspace.telling.subjects import of_stories
from storygraph.workspace.telling.timelines import main_entries, own_entry, require_analysis

ENTRIES, STORYLINES = 10, 5
SURELY_A_REPORT = 0.7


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
    require_analysis(snapshot)
    require(
        {
            "--days must be at least 1": days is None or days >= 1,
            "--limit must not be negative": limit is None or limit >= 0,
            "Give either --days or --since": not (days and since),
        }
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
    events, entries, notices = _ranked(snapshot, news), list[News](), list[News]()
    for number in events.tolist():
        if limit in (len(entries), len(notices)):
            break
        own = news[event[news] == number]
        is_new, outlets = within(snapshot[START][[number]], *span)[0], set(snapshot[OUTLET].get(own)) - {""}
        told = News(**asdict(_told(snapshot, own)), new=bool(is_new), size=len(own), outlets=len(outlets))
        (notices if _are_notices(snapshot, own, told) else entries).append(told)
    listed, storylines = (entries + notices)[:limit], _most_covered(snapshot, event[news])
    return Digest(span[0].isoformat(), span[1].isoformat(), listed, len(numbers), len(events), storylines)


def _are_notices(snapshot: Snapshot, stories: np.ndarray, told: Entry) -> bool:
    """Whether they only just passed for reports, and have texts without a sentence, as dividends do."""
    if told.sentence or snapshot[STRAIGHTNESS][stories].max() > SURELY_A_REPORT:
        return False
    return all(story.text.strip() for story in snapshot.stories(stories))


def _most_covered(snapshot: Snapshot, events: np.ndarray) -> list[Covered]:
    """From each story's event. An affair can fill a day with small events, of which none is listed."""
    lines = snapshot[STORYLINE][events]
    sizes = np.bincount(lines[lines > 0])
    main = highest(sizes, STORYLINES)
    return list(map(Covered, map(storyline_id, main.tolist()), snapshot[NAME].get(main), sizes[main].tolist()))


def _ranked(snapshot: Snapshot, stories: np.ndarray) -> np.ndarray:
    """The events that have a report among these stories, by how many of them they have. Comment alone is no news."""
    events, which = np.unique(snapshot[EVENT][stories], return_inverse=True)
    reported = np.bincount(which, snapshot[KIND][stories] == Kind.REPORT) > 0
    order = np.lexsort((snapshot[KEY][snapshot[FIRST][events]], -snapshot[SIZE][events], -np.bincount(which)))
    return events[order[reported[order] | (not reported.any())]]


def _told(snapshot: Snapshot, stories: np.ndarray) -> Entry:
    """The main news of one event's stories."""
    if len(stories) > 1 and (found := main_entries(snapshot, of_stories(stories), 1)):
        return found[0]
    return own_entry(snapshot, int(stories[snapshot[STRAIGHTNESS][stories].argmax()]))
