"""Timelines as parts of other pages, which go on without one if it cannot be drawn."""

from storygraph.errors import NotFound, NotReady
from storygraph.model.timeline import Timeline
from storygraph.model.views import StoryView
from storygraph.store.snapshot import Snapshot
from storygraph.web.listing import Scope
from storygraph.workspace.telling import timelines

SIDE_LENGTH = 4


def told(snapshot: Snapshot, subject: str, scope: Scope, length: int | None = None) -> Timeline:
    """The timeline of a storyline or a name, within the scope's days."""
    try:
        return timelines.timeline(snapshot, subject, length=length, **scope.days)
    except (NotFound, NotReady) as refusal:
        return Timeline(subject, [], 0, note=str(refusal))


def both_sides(snapshot: Snapshot, story: StoryView) -> list[Timeline]:
    """What led to an analysed story, and what came next. An undated one has neither."""
    sides = (timelines.before, timelines.after) if story.published else ()
    return [side(snapshot, story.id, length=SIDE_LENGTH) for side in sides]
