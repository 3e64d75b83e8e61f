"""Narrowing a search by what is known about stories, beside their words."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date

import numpy as np

from storygraph.errors import NotFound, UsageError
from storygraph.model.arrays import best_of_each
from storygraph.model.groups import group_of
from storygraph.model.kind import Kind, KindName
from storygraph.model.views import topic_id
from storygraph.store.described import topic_count
from storygraph.store.layout import events, stories
from storygraph.store.layout.developments import KIND
from storygraph.store.names import name_stories
from storygraph.store.snapshot import Snapshot
from storygraph.text import languages
from storygraph.workspace.finding.names import known_name
from storygraph.workspace.finding.views import within

LISTED = 8  # outlets in an error


@dataclass(frozen=True)
class Filters:
    since: date | None = None
    until: date | None = None
    outlet: str | None = None  # words of its name
    kind: KindName | None = None
    topic: str | None = None  # the id of the story's largest topic
    name: str | None = None  # which the story mentions
    about: str | None = None  # a name that the story is about
    language: str | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def passed(self, snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
        """Those of these stories that pass, in the same order. A filter that no story could pass is an error."""
        numbers = numbers[within(snapshot[stories.TIME][numbers], self.since, self.until)]
        if self.name:
            numbers = numbers[np.isin(numbers, name_stories(snapshot, known_name(snapshot, self.name))[0])]
        if self.about:
            mentioning, is_about = name_stories(snapshot, known_name(snapshot, self.about))
            numbers = numbers[np.isin(numbers, mentioning[is_about])]
        if self.kind:
            numbers = numbers[_are_of_kind(snapshot, numbers, self.kind)]
        if self.outlet:
            numbers = numbers[_are_from(snapshot, numbers, self.outlet)]
        if self.language:
            wanted = languages.language(self.language).name
            numbers = numbers[[name == wanted for name in snapshot[stories.LANGUAGE].get(numbers)]]
        if self.topic:
            numbers = numbers[_largest_topics(snapshot, numbers) == _known_topic(snapshot, self.topic)]
        return numbers


def _are_of_kind(snapshot: Snapshot, numbers: np.ndarray, label: str) -> np.ndarray:
    if label not in (kinds := {kind.label: kind for kind in Kind}):
        raise UsageError(f"A story's kind is one of {', '.join(kinds)}, not {label!r}.")
    snapshot.require_analysis()
    return (snapshot[KIND][numbers] == kinds[label]) & (snapshot[events.EVENT][numbers] > 0)


def _are_from(snapshot: Snapshot, numbers: np.ndarray, outlet: str) -> np.ndarray:
    is_named = re.compile(rf"(?<!\w){re.escape(outlet.strip())}(?!\w)", re.IGNORECASE).search
    outlets = snapshot[stories.OUTLET].get(numbers)
    if not (named := set(filter(is_named, set(outlets)))):
        known = Counter(filter(None, snapshot[stories.OUTLET].get(snapshot.all_stories())))
        if not any(map(is_named, known)):
            largest = ", ".join(sorted(known, key=lambda name: (-known[name], name))[:LISTED])
            hint = f"The largest: {largest}." if known else "No story names its outlet."
            raise NotFound(f"No outlet is called {outlet!r}. {hint}")
    return np.array([name in named for name in outlets], bool)


def _known_topic(snapshot: Snapshot, wanted: str) -> int:
    snapshot.require_analysis()
    ids = [topic_id(number) for number in range(topic_count(snapshot))]
    if wanted.upper() not in ids:
        raise NotFound(f"There is no topic {wanted!r}. List them with `storygraph topics`.")
    return ids.index(wanted.upper())


def _largest_topics(snapshot: Snapshot, numbers: np.ndarray) -> np.ndarray:
    lengths, entries = snapshot[events.STORY_TOPICS].get(numbers)
    rows, largest = group_of(lengths), np.full(len(numbers), -1)
    best = best_of_each(rows, entries["tokens"])
    largest[rows[best]] = entries["topic"][best]
    return largest
