"""The pages that have a little of everything: the home page, which is also the search, and the briefing."""

import numpy as np

from storygraph.model.views import moment
from storygraph.store.layout.stories import TIME
from storygraph.store.snapshot import Snapshot
from storygraph.web.content.events import events
from storygraph.web.content.names import names
from storygraph.web.content.stories import stories
from storygraph.web.content.storylines import storylines
from storygraph.web.content.timelines import told
from storygraph.web.listing import Scope, Values
from storygraph.workspace.finding.looking import story_numbers

LANES, EVENTS, FOUND = 12, 10, 5  # on the home page; a search shows `FOUND` of each kind
CHAPTERS, CHAPTER_LENGTH = 5, 6  # storylines in a briefing, and entries in each one's timeline


def home(snapshot: Snapshot, scope: Scope) -> Values:
    return {
        "lanes": storylines(snapshot, scope, size=FOUND if scope.words else LANES),
        "events": events(snapshot, scope, size=FOUND if scope.words else EVENTS, charted=0),
        "names": names(snapshot, scope, size=FOUND + 1) if scope.words else None,
        "stories": stories(snapshot, scope, size=FOUND) if scope.words else None,
        **_extent(snapshot, scope),
    }


def briefing(snapshot: Snapshot, scope: Scope, min_size: int = 1) -> Values:
    lanes = storylines(snapshot, scope, size=CHAPTERS)
    return {
        "scope": scope,
        "min_size": min_size,
        "lanes": lanes,
        "timelines": [told(snapshot, each.id, scope, CHAPTER_LENGTH) for each in lanes["storylines"]],
        "events": events(snapshot, scope, min_size, charted=0),
        **_extent(snapshot, scope),
    }


def _extent(snapshot: Snapshot, scope: Scope) -> Values:
    """How many stories the scope's days hold, and the first and last of their times."""
    times = snapshot[TIME][story_numbers(snapshot, **scope.days)]
    ends = [moment(end.reduce(times, initial=np.nan)) for end in (np.fmin, np.fmax)]
    return {"story_count": len(times), "extent": ends}
