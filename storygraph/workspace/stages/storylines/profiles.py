"""Events' profiles in the store, and finding the events that are like some others."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import distinct, offsets, places_of, rank_in_group
from storygraph.model.days import DAY
from storygraph.model.groups import group_of
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import DF, END, EVENT, FIRST, SIZE, START
from storygraph.store.layout.stories import KEY
from storygraph.store.layout.words import TERM_KEY
from storygraph.store.snapshot import Snapshot
from storygraph.store.window import Window
from storygraph.storylines.profiles import Profiles, cut_to, profile, shared

INDEXED_TERMS = 8
SEASON_DAYS, SEASONS = 120, 2**16  # an event looks in its own season and the two beside it, so look-ups stay bounded
NEIGHBOURS = 12  # for each event


class Loaded(NamedTuple):
    profiles: Profiles
    events: np.ndarray  # the number of each row
    terms: np.ndarray  # and of each column


def save(snapshot: Snapshot, window: Window, events: np.ndarray) -> None:
    """Profile these ascending events from their stories in the window, and let go of those that are gone."""
    is_gone = snapshot[SIZE][events] == 0
    snapshot[layout.PROFILE].erase(events[is_gone])
    event = snapshot[EVENT][window.corpus.numbers]
    rows = np.flatnonzero(np.isin(event, events[~is_gone]))
    if not len(rows):
        return
    events, event = np.unique(event[rows], return_inverse=True)
    ends, entries, traits = profile(window.corpus, window.analysis, rows, event)
    widths, seen = np.diff(ends), np.bincount(event)
    entries["term"] = window.corpus.terms[entries["term"]]
    unseen = np.repeat(snapshot[SIZE][events] / seen, widths)  # a window holds only part of a very large event
    entries["stories"] = np.minimum(entries["stories"] * unseen, np.iinfo(np.uint16).max)

    snapshot[layout.PROFILE].put(events, widths, entries)
    snapshot[layout.PROFILE_TRAITS][events] = traits
    postings = _postings(snapshot, events)
    posting, holders = snapshot[layout.BY_TERM].find(postings.key)
    is_new = np.bincount(posting, holders == events[postings.event[posting]], len(postings.key)) == 0
    snapshot[layout.BY_TERM].add(postings.key[is_new], events[postings.event[is_new]])


def load(snapshot: Snapshot, events: np.ndarray) -> Loaded:
    """Those of these distinct events that exist. Rows and columns are in orders that no order of arrival changes."""
    events = snapshot[EVENT][snapshot.in_order(snapshot[FIRST][events[snapshot[SIZE][events] > 0]])]
    widths, entries = snapshot[layout.PROFILE].get(events)
    terms = distinct(entries["term"])
    terms = terms[np.argsort(snapshot[TERM_KEY][terms])]
    entries["term"] = places_of(entries["term"], terms)
    traits, sizes, starts, ends = (snapshot[column][events] for column in (layout.PROFILE_TRAITS, SIZE, START, END))
    df, population = snapshot[DF][terms], snapshot.notes["counted"]
    stored = Profiles(offsets(widths), entries, traits, sizes, starts / DAY, (ends - starts) / DAY, df, population)
    return Loaded(shared(stored), events, terms)


def neighbours(snapshot: Snapshot, events: np.ndarray) -> np.ndarray:
    """The other events that share most of each one's heaviest terms, where few others do."""
    own = _postings(snapshot, events)
    keys, which = np.unique(own.key + np.array([[-1], [0], [1]]), return_inverse=True)
    key, found = snapshot[layout.BY_TERM].find(keys)
    kept = ~np.isin(found, events) & (snapshot[SIZE][found] > 0)
    others, other = np.unique(found[kept], return_inverse=True)
    holders = csr_array((np.ones(len(other), bool), (key[kept], other)), (len(keys), len(others)))
    worth = np.tile(own.weight, 3) / np.log(2 + holders.sum(axis=1))[which.ravel()]
    asked = csr_array((worth, (np.tile(own.event, 3), which.ravel())), (len(events), len(keys)))
    by_key = np.argsort(snapshot[KEY][snapshot[FIRST][others]])  # which settles ties
    return others[by_key[distinct(cut_to((asked @ holders[:, by_key]).astype(np.float32), NEIGHBOURS).indices)]]


class Postings(NamedTuple):
    key: np.ndarray
    event: np.ndarray  # its place among the events asked for
    weight: np.ndarray


def _postings(snapshot: Snapshot, events: np.ndarray) -> Postings:
    widths, entries = snapshot[layout.PROFILE].get(events)
    event = group_of(widths)
    kept = (rank_in_group(event) < INDEXED_TERMS) & (snapshot[layout.PROFILE_TRAITS][events]["routine"] < 1)[event]
    season = np.nan_to_num(snapshot[START][events] // (SEASON_DAYS * DAY)).astype(np.int64) + SEASONS // 2
    keys = entries["term"][kept].astype(np.int64) * SEASONS + season[event[kept]]
    return Postings(keys, event[kept], entries["weight"][kept].astype(float))
