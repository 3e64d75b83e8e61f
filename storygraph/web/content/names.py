"""Lists of names, and one name."""

import numpy as np

from storygraph.model.vectors import highest
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.storylines import STORYLINE
from storygraph.store.names import name_stories
from storygraph.store.snapshot import Snapshot
from storygraph.web.content.stories import listing, newest_first
from storygraph.web.content.storylines import as_lanes
from storygraph.web.content.timelines import told
from storygraph.web.listing import Page, Scope, Values
from storygraph.workspace.finding.names import describe_names, known_name, name_numbers

NAMES, STORYLINES, STORIES = 48, 5, 10  # on a page
LEAST_SHARE = 0.1  # of the stories that a name has in its first storyline, for another to be shown


def names(snapshot: Snapshot, scope: Scope, page: int = 1, size: int = NAMES) -> Values:
    """Names have no dates, so only the scope's words count."""
    numbers = name_numbers(snapshot, scope.words)
    paging = Page(len(numbers), page, size)
    return {"names": describe_names(snapshot, numbers[paging.part]), "paging": paging}


def name(snapshot: Snapshot, text: str, mentions: bool, page: int) -> Values:
    """Lists the stories about it; or all that mention it, if that is asked or none is about it."""
    number = known_name(snapshot, text)
    (found,), (numbers, is_about) = describe_names(snapshot, [number]), name_stories(snapshot, number)
    mentions = mentions or not is_about.any()
    counts = np.bincount(snapshot[STORYLINE][snapshot[EVENT][numbers[is_about]]], minlength=1)
    counts[0] = 0  # stories in no storyline
    counts[counts < LEAST_SHARE * counts.max()] = 0
    main = highest(counts, STORYLINES)
    return {
        "name": found,
        "mentions": mentions,
        "timeline": told(snapshot, found.text, Scope()),
        "lanes": as_lanes(snapshot, main, Scope()),
        **listing(snapshot, newest_first(snapshot, numbers if mentions else numbers[is_about]), page, STORIES),
    }
