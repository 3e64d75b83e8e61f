"""Lists of stories, and one story with why it is new or old."""

from collections.abc import Iterable

import numpy as np

from storygraph.model.kind import Kind
from storygraph.model.storyline import FirstReport
from storygraph.model.views import StoryView
from storygraph.store.described import could_be_earlier
from storygraph.store.layout.developments import DEVELOPMENT, KIND
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.web.charts.volume import volume
from storygraph.web.content.timelines import both_sides
from storygraph.web.listing import PAGE_SIZE, Page, Scope, Values
from storygraph.workspace.finding import looking, searching, showing
from storygraph.workspace.finding.matching.filters import Filters
from storygraph.workspace.finding.views import views
from storygraph.workspace.telling.subjects import storyline_name


def stories(snapshot: Snapshot, scope: Scope, page: int = 1, size: int = PAGE_SIZE) -> Values:
    """The best matches first, or without words the newest."""
    if scope.words:
        numbers, notes = searching.results(snapshot, scope.words, Filters(scope.since, scope.until))
    else:
        numbers, notes = newest_first(snapshot, looking.story_numbers(snapshot, **scope.days)), []
    return listing(snapshot, numbers, page, size) | {"notes": notes}


def story(snapshot: Snapshot, name: str) -> Values:
    why = showing.explain(snapshot, name)
    story = why.story
    found = {"why": why, "story": story, "copies": list(by_id(snapshot, why.copies[:PAGE_SIZE]).values())}
    if not story.event:
        return found | {"event": None}
    (number,) = snapshot.numbers_of([story.id])
    earlier = story.copy_of or story.development
    return found | {
        "event": looking.event(snapshot, story.event),
        "storyline_name": storyline_name(snapshot, number),
        "sides": both_sides(snapshot, story),
        "other": by_id(snapshot, [earlier])[earlier] if earlier and earlier != story.id else None,
        "tied": _tied(snapshot, number),
    }


def listing(snapshot: Snapshot, numbers: np.ndarray, page: int, size: int = PAGE_SIZE) -> Values:
    paging = Page(len(numbers), page, size)
    chart = volume(snapshot[TIME][numbers], snapshot[DEVELOPMENT][numbers] == numbers)
    return {"stories": list(views(snapshot, numbers[paging.part])), "paging": paging, "chart": chart}


def with_stories(snapshot: Snapshot, reports: list[FirstReport]) -> list[tuple[FirstReport, StoryView]]:
    return list(zip(reports, by_id(snapshot, (report.story for report in reports)).values()))


def newest_first(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    return numbers[np.argsort(-snapshot[TIME][numbers], kind="stable")]


def by_id(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, StoryView]:
    return {view.id: view for view in views(snapshot, snapshot.numbers_of(dict.fromkeys(ids)))}


def _tied(snapshot: Snapshot, number: int) -> int:
    """If the story is among the reports of a development that may have come first, how many others are."""
    report, members = snapshot[DEVELOPMENT][number], snapshot[MEMBERS].one(snapshot[EVENT][number])
    rivals = members[(snapshot[DEVELOPMENT][members] == report) & (snapshot[KIND][members] == Kind.REPORT)]
    tied = rivals[could_be_earlier(snapshot, np.full(len(rivals), report), rivals)]
    return len(tied) if number == report or number in tied else 0
