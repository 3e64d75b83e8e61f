"""Lists of events, and one event."""

import numpy as np

from storygraph.errors import UsageError
from storygraph.model.sets import union
from storygraph.store import described
from storygraph.store.layout.events import SIZE, START
from storygraph.store.snapshot import Snapshot
from storygraph.web.charts.volume import volume
from storygraph.web.content.stories import by_id, listing, with_stories
from storygraph.web.content.timelines import both_sides
from storygraph.web.listing import PAGE_SIZE, Page, Scope, Values
from storygraph.workspace.finding import looking
from storygraph.workspace.telling.outlets import first_reports
from storygraph.workspace.telling.subjects import storyline_name

CHARTED = 30  # events offered to the chart, which draws those that fit
ORDERS = ("", "size", "largest", "newest", "oldest")  # with words, "size" counts only the stories that match


def events(
    snapshot: Snapshot,
    scope: Scope,
    min_size: int = 1,
    sort: str = "",
    page: int = 1,
    size: int = PAGE_SIZE,
    charted: int = CHARTED,
) -> Values:
    """The chart has the main events, whatever the order and page of the list."""
    if sort not in ORDERS:
        raise UsageError("Events sort by size, largest, newest or oldest.")
    numbers = looking.event_numbers(snapshot, scope.words, min_size=min_size, **scope.days)
    starts, main = snapshot[START][numbers], numbers[:charted]
    keys = {"largest": -snapshot[SIZE][numbers], "newest": -starts, "oldest": starts}
    if sort in keys:
        numbers = numbers[np.argsort(keys[sort], kind="stable")]
    paging = Page(len(numbers), page, size)
    wanted = union(main, numbers[paging.part])
    found = dict(zip(wanted.tolist(), described.events(snapshot, wanted)))
    listed = [found[number] for number in numbers[paging.part].tolist()]
    tellers = (name for event in listed for name in (event.typical_story, event.broke or event.first_story))
    return {
        "events": listed,
        "tellers": by_id(snapshot, tellers),
        "paging": paging,
        "chart": volume(starts, events=[found[number] for number in main.tolist()]),
    }


def event(snapshot: Snapshot, name: str, page: int = 1, size: int = PAGE_SIZE) -> Values:
    found, members = looking.event(snapshot, name), looking.story_numbers(snapshot, event=name)
    (lead,) = by_id(snapshot, [found.broke or found.first_story]).values()
    return {
        "event": found,
        "lead": lead,
        "storyline_name": storyline_name(snapshot, members[0]),
        "outlets": with_stories(snapshot, first_reports(snapshot, members)),
        "sides": both_sides(snapshot, lead),
        **listing(snapshot, members, page, size),
    }
