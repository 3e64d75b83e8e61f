"""The stories that a timeline is drawn from: those of a storyline, a name, any words, or one side of a happening."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from storygraph.developments.periods import split_period
from storygraph.model.arrays import positions
from storygraph.model.groups import greatest
from storygraph.model.sets import unique
from storygraph.model.sparse import entries_by_column
from storygraph.store import storylines
from storygraph.store.layout.events import EVENT, MEMBERS
from storygraph.store.layout.stories import TIME
from storygraph.store.layout.storylines import EVENTS, NAME, STORIES, STORYLINE
from storygraph.store.layout.words import POSTINGS
from storygraph.store.names import name_stories
from storygraph.store.snapshot import Snapshot
from storygraph.timelines.coverage import gists
from storygraph.workspace.finding.candidates import candidates
from storygraph.workspace.finding.matching import matches
from storygraph.workspace.finding.names import find_name
from storygraph.workspace.finding.naming import event_number, known_event, no_match
from storygraph.workspace.telling.storylines import known_storyline, storyline_number

ENOUGH_OF_THE_WORDS = 0.75  # some story must hold this much of a question
BEST_MATCHES = 5  # they show what a sure match scores
GOOD_MATCH, GOOD_STORYLINE = 0.5, 0.35  # of a story, and on average
ANY_PART = 0.6  # what is left of a match that has none of the words of the event asked about
LIKELY = 0.7  # the best match of a story that only an edge or shared words bring in
SAMPLE, KEY_WORDS = 60, 8  # so many stories give so many words to look for
FULL_STRENGTH = 0.6  # an edge passes on its strength's share of this
FAINT, MOST_STEPS = 0.2, 6  # where a walk along the edges ends

Matched = tuple[np.ndarray, np.ndarray]  # stories, and how surely each is about the subject, from 0 to 1


@dataclass
class Subject:
    title: str
    numbers: np.ndarray  # of its stories, each once
    match: np.ndarray  # how surely each is about it, from 0 to 1
    is_archive: bool = False  # every story belongs, whether or not it resembles the others


def dated(snapshot: Snapshot, words: str) -> tuple[str, date | None, date | None]:
    """Words without the date that they end in, and its first and last day. In "Expo 2030" the year is no date."""
    rest, period = split_period(words, snapshot.header.language)
    if not period or period.every_year or not period.holds(snapshot[TIME].all()).any():
        return words, None, None
    return rest, period.first.astype("datetime64[D]").item(), period.last.astype("datetime64[D]").item()


def named(snapshot: Snapshot, words: str) -> Subject:
    """What a person types after `timeline`."""
    if not (words := words.strip()):
        numbers = snapshot.all_stories()
        return Subject("The whole archive", numbers, np.ones(len(numbers)), is_archive=True)
    if storyline_number(words):
        return of_storyline(snapshot, known_storyline(snapshot, words))
    if event_number(words):
        return of_stories(snapshot[MEMBERS].one(known_event(snapshot, words)), words.upper())
    found = matches(snapshot, words)
    if found.coverage.max(initial=0) < ENOUGH_OF_THE_WORDS:
        raise no_match(snapshot, words, candidates(snapshot, words))
    parts = [(found.numbers, np.minimum(found.scores / found.scores[:BEST_MATCHES].mean(), 1))]
    if (name := find_name(snapshot, words)) is not None:  # under any of its spellings
        mentioning, about = name_stories(snapshot, name)
        parts.append((mentioning, np.where(about, LIKELY, GOOD_MATCH)))
    return _with_kin(snapshot, words, parts)


def of_stories(numbers: np.ndarray, title: str = "") -> Subject:
    return Subject(title, numbers, np.ones(len(numbers)))


def of_storyline(snapshot: Snapshot, number: int) -> Subject:
    """A storyline takes in some strays, so its stories match by how fully they hold its key words."""
    members = storylines.members(snapshot, number)
    match = _own_words(members, _alike(snapshot, members))
    return Subject(snapshot[NAME].get([number])[0], members, match**2)


def around(snapshot: Snapshot, story: int, forward: bool) -> Subject:
    """A story's event and storyline, what LEADS_TO reaches from them, forward or back, and what shares their words.

    The words matter because many an event is in no storyline, and a lone story has no edges.
    """
    event = int(snapshot[EVENT][story])
    kin = snapshot[EVENTS].one(snapshot[STORYLINE][event])
    reached = _reached(snapshot, [event, *kin.tolist()], forward)
    linked = _members(snapshot, np.array(list(reached)), np.array(list(reached.values())))
    alike, *like_its_kin = (
        _alike(snapshot, snapshot[MEMBERS].get(events)[1]) for events in ([event], kin) if len(events)
    )
    found = _with_kin(snapshot, "", [linked, alike, *like_its_kin])
    # A storyline can be wide, so the part of it that shares the event's own words counts most.
    found.match *= ANY_PART + (1 - ANY_PART) * _own_words(found.numbers, alike)
    return found


def storyline_name(snapshot: Snapshot, story: int) -> str | None:
    return snapshot[NAME].get([snapshot[STORYLINE][snapshot[EVENT][story]]])[0] or None


def _reached(snapshot: Snapshot, events: list[int], forward: bool) -> dict[int, float]:
    """These events, and those that edges lead to, each with the strength of the best way there."""
    reached, frontier = dict.fromkeys(events, 1.0), events
    for _ in range(MOST_STEPS):
        edges, before = (
            (storylines.edges_out_of if forward else storylines.edges_into)(snapshot, frontier),
            dict(reached),
        )
        near, far = (edges.source, edges.target) if forward else (edges.target, edges.source)
        for start, end, strength in zip(near.tolist(), far.tolist(), edges.strength.tolist()):
            if (reach := before[start] * min(strength / FULL_STRENGTH, LIKELY)) > reached.get(end, FAINT):
                reached[end] = reach
        frontier = [event for event, reach in reached.items() if reach > before.get(event, 0)]
    return reached


def _alike(snapshot: Snapshot, stories: np.ndarray) -> Matched:
    """Stories that hold the key words of these, each by how nearly it holds them as much as these do."""
    sample = stories[:: 1 + len(stories) // SAMPLE]
    window = snapshot.window(sample)
    analysis = window.analysis
    elsewhere = 1 - entries_by_column(analysis.counts) / (analysis.df + 1)  # a word that only these have finds nothing
    worth = gists(analysis, window.rows_of(sample)).sum(axis=0) * elsewhere
    best = np.argsort(-worth, kind="stable")[:KEY_WORDS]
    term, postings = snapshot[POSTINGS].find(window.corpus.terms[best])
    numbers, story = np.unique(postings["story"], return_inverse=True)
    held = np.bincount(
        story, worth[best][term] * (postings["count"] / (postings["count"] + 1.0) + 0.3 * postings["in_title"])
    )
    return numbers, LIKELY * np.minimum(held * len(sample) / (held[np.isin(numbers, sample)].sum() + 1e-9), 1)


def _own_words(stories: np.ndarray, alike: Matched) -> np.ndarray:
    """From 0 to 1, for each of these stories."""
    return np.append(alike[1] / LIKELY, 0)[positions(stories, alike[0])]


def _with_kin(snapshot: Snapshot, title: str, parts: list[Matched]) -> Subject:
    """These stories, the rest of the good matches' events, and the storylines that match well as a whole."""
    numbers, match = _best_of(parts)
    event = snapshot[EVENT][numbers]
    events = unique(event[match > GOOD_MATCH])
    lines, which = np.unique(snapshot[STORYLINE][event], return_inverse=True)
    mean = np.bincount(which, match) / np.maximum(snapshot[STORIES][lines], 1)
    sizes, kin = snapshot[EVENTS].get(lines[mean > GOOD_STORYLINE])
    kin_match = np.repeat(mean[mean > GOOD_STORYLINE], sizes)
    others = _members(snapshot, np.append(events, kin), np.append(np.zeros(len(events)), kin_match))
    return Subject(title, *_best_of([(numbers, match), others]))


def _members(snapshot: Snapshot, events: np.ndarray, match: np.ndarray) -> Matched:
    sizes, members = snapshot[MEMBERS].get(events)
    return members, np.repeat(match, sizes)


def _best_of(parts: list[Matched]) -> Matched:
    """Each story of these lists once, with its best match."""
    numbers, which = np.unique(np.concatenate([numbers for numbers, _ in parts]), return_inverse=True)
    return numbers, greatest(np.concatenate([match for _, match in parts], dtype=float), which, len(numbers))
