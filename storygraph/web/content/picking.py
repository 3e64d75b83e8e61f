"""Stories to offer for an end of a chain, or to add to one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from storygraph.model.views import StoryView
from storygraph.store.layout.developments import BROKE
from storygraph.store.layout.events import EVENT, FIRST
from storygraph.store.layout.stories import COPY_OF, TIME
from storygraph.store.snapshot import Snapshot
from storygraph.web.content.stories import by_id
from storygraph.web.listing import Scope
from storygraph.workspace.finding import searching
from storygraph.workspace.finding.candidates import candidates
from storygraph.workspace.finding.looking import event_numbers
from storygraph.workspace.finding.matching.filters import Filters
from storygraph.workspace.finding.views import views, within
from storygraph.workspace.loading.identity import stories_named
from storygraph.workspace.telling import timelines

OFFERED, MOST_OFFERED = 6, 60
Basis = Literal["named", "unknown address", "sure", "doubtful", "leads to it", "came of it", "large"]


@dataclass(frozen=True)
class Offer:
    stories: list[StoryView]
    basis: Basis  # why these
    has_more: bool = False

    @property
    def best(self) -> StoryView | None:
        """The story that may be chosen without asking, if there is one."""
        return self.stories[0] if self.stories and self.basis in ("named", "sure") else None


def matching(snapshot: Snapshot, scope: Scope, most: int = OFFERED) -> Offer:
    """The story with that id or address. Or else the happenings that the words may mean, then any story with them."""
    if story := stories_named([scope.words], snapshot).get(scope.words):
        return Offer(list(by_id(snapshot, [story.id]).values()), "named")
    if "://" in scope.words or scope.words.startswith("www."):
        return Offer([], "unknown address")
    found = candidates(snapshot, scope.words)
    happenings = found.numbers[within(snapshot[TIME][found.numbers], **scope.days)][:OFFERED]
    is_sure = not found.is_doubtful and found.numbers[0] in happenings
    others = searching.results(snapshot, scope.words, Filters(**scope.days)).numbers
    others = others[(snapshot[COPY_OF][others] < 0) & ~np.isin(others, happenings)]
    return _offer(snapshot, np.append(happenings, others), "sure" if is_sure else "doubtful", most)


def suggested(snapshot: Snapshot, scope: Scope, other_end: StoryView | None, is_start: bool, most: int) -> Offer:
    """What led to the other end or came of it. Failing that, the reports that broke the largest events."""
    if other_end and other_end.event and other_end.published:
        side = timelines.before if is_start else timelines.after
        if entries := side(snapshot, other_end.id, length=most + 1, **scope.days).entries:
            numbers = snapshot.numbers_of(dict.fromkeys(entry.story for entry in entries))
            return _offer(snapshot, numbers, "leads to it" if is_start else "came of it", most)
    events = event_numbers(snapshot, **scope.days)[: most + 1]
    broke = snapshot[BROKE][events]
    return _offer(snapshot, np.where(broke >= 0, broke, snapshot[FIRST][events]), "large", most)


def _offer(snapshot: Snapshot, numbers: np.ndarray, basis: Basis, most: int) -> Offer:
    numbers = numbers[snapshot[EVENT][numbers] > 0]  # a chain cannot use a story that is not analysed
    return Offer(list(views(snapshot, numbers[:most])), basis, len(numbers) > most and most < MOST_OFFERED)
