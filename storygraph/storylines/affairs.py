"""Which threads are affairs, as against standing subjects and routine series, and how much each matters."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import numbered
from storygraph.model.fitted import Signals, chance, fitted_weights, log_odds
from storygraph.model.groups import greatest
from storygraph.model.sparse import entry_rows, with_data
from storygraph.model.vectors import row_lengths, unit_rows
from storygraph.storylines.agglomeration import UPHEAVAL_DAYS
from storygraph.storylines.profiles import Profiles, cut_to, summed
from storygraph.storylines.threads import find_threads

FEWEST_STORIES, FEWEST_DAYS = 4, 1  # like events within a day are a round of market reports, not a development
ONE_OFF = 0.9  # a thread with more than this share of its stories in one event is that event and a stray
BAR, KEPT_BAR = 0.25, 0.15  # the chance that makes a thread an affair, and that keeps a storyline one
NEARLY = 0.5  # a thread's least share of the chance of an affair that it takes in
LONG_STORIES, LONG_DAYS, LONG_CHANCE = 15, 7, 0.9  # an event that runs on, and the chance that it is given
PROSE = 0.03  # it has a smaller share of figures than this, or it is a series of market reports
DOUBT_POWER = 1.25
MAIN_TERMS = 10
UNSEEN = 3  # stories taken to use each term elsewhere, since in a small store any word is some thread's own
MUCH_WORDING = 0.04  # more than this shows only that such a word is the subject, as in strikes of any kind
LARGE_EVENT = 10  # more stories than this show only that many outlets are collected


def find_affairs(profiles: Profiles, is_kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each event's affair, numbered from 1, or 0; and the chance that its affair is one.

    An affair is the loosest thread that passes for one and is nearly as likely as any inside it, so that a takeover is
    not lost in the standing subject of cars. A thread that is made of affairs, as a campaign is of its debates, is at
    least as likely as they are on average. `is_kept` marks the events that are in storylines now: a storyline that a
    reader has seen should sink in the ranking rather than vanish. A large event that runs on, as a bombing does into
    its manhunt, is an affair even alone.
    """
    affair, chances = np.zeros(len(profiles), np.int64), np.zeros(len(profiles))
    best = np.zeros(len(profiles))  # for each event, the highest chance of any thread that it has been in
    for level, threads in enumerate(find_threads(profiles)):
        if not len(rows := np.flatnonzero(is_enough(profiles, threads)[threads])):
            continue
        some, thread = profiles.take(rows), np.unique(threads[rows], return_inverse=True)[1]
        own = chance(log_odds(fitted_weights(__package__)["affair"], signals(some, thread, profiles.is_long)))
        likely = np.maximum(own, _mean(some, thread, best[rows]))[thread]
        bar = np.where(_mean(some, thread, is_kept[rows]) > 0.5, KEPT_BAR, BAR)
        passes = likely > np.maximum(bar, NEARLY * greatest(chances[rows], thread, len(own)))[thread]
        affair[rows[passes]], chances[rows[passes]] = 1 + level * len(profiles) + thread[passes], likely[passes]
        best[rows] = np.maximum(best[rows], likely)
    runs_on = (profiles.sizes >= LONG_STORIES) & (profiles.days >= LONG_DAYS) & (profiles.traits["figures"] < PROSE)
    alone = np.flatnonzero(runs_on & (affair == 0))
    affair[alone], chances[alone] = -1 - alone, LONG_CHANCE
    affair[affair != 0] = 1 + numbered(affair[affair != 0].tolist())
    return affair, chances


def is_enough(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """For each thread, whether it has enough stories for a storyline, enough of them outside one event, and time."""
    stories = np.bincount(thread, profiles.sizes)
    is_spread = greatest(profiles.sizes, thread, len(stories)) <= ONE_OFF * stories
    return (stories >= FEWEST_STORIES) & is_spread & (_duration(profiles, thread) >= FEWEST_DAYS)


def importance(profiles: Profiles, affair: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """For each affair: its coverage in all and at its height, discounted by the doubt that it is all one affair."""
    stories = np.bincount(affair, profiles.sizes)
    return np.sqrt(stories * _busiest_day(profiles, affair)) * _mean(profiles, affair, chances) ** DOUBT_POWER


def signals(profiles: Profiles, thread: np.ndarray, is_long: bool) -> Signals:
    """For each thread. None depends on the other threads. `is_long` is said of all the events."""
    stories = np.bincount(thread, profiles.sizes)
    names, words = profiles.matrix(), profiles.matrix()
    names.data *= profiles.entries["is_name"]
    words.data -= names.data
    return {
        "own words": _own_words(profiles, thread),
        "same names": _agreement(profiles, thread, names),
        "same words": _agreement(profiles, thread, words),
        "events": np.log(np.bincount(thread)),
        "event size": _mean(profiles, thread, np.log(np.minimum(profiles.sizes, LARGE_EVENT))),
        "peak": np.log(greatest(profiles.sizes, thread, len(stories)) / stories),
        "upheaval": _upheaval(profiles, thread) * is_long,
        "wording": np.sqrt(np.minimum(_mean(profiles, thread, profiles.traits["wording"]), MUCH_WORDING)),
        "figures": np.log(0.005 + _mean(profiles, thread, profiles.traits["figures"])),
    }


def _mean(profiles: Profiles, thread: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Over each thread's stories, of a value for each event."""
    return np.bincount(thread, profiles.sizes * values) / np.bincount(thread, profiles.sizes)


def _duration(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """The days from each thread's first story to its last. Infinite if one of its events is undated."""
    first, last = np.full(thread.max(initial=-1) + 1, np.inf), np.full(thread.max(initial=-1) + 1, -np.inf)
    np.minimum.at(first, thread, np.nan_to_num(profiles.starts, nan=-np.inf))
    np.maximum.at(last, thread, np.nan_to_num(profiles.starts + profiles.days, nan=np.inf))
    return last - first


def _busiest_day(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """The most stories that each thread has in events that began on one day."""
    days, day = np.unique(np.floor(profiles.starts), return_inverse=True)
    by_day = csr_array((profiles.sizes, (thread, day)), (thread.max(initial=-1) + 1, len(days)))
    return greatest(by_day.data, entry_rows(by_day), by_day.shape[0])


def _upheaval(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """How far each thread is many unlike events on the same two days. One with an undated event is not."""
    days, mass = profiles.starts, profiles.masses
    spread = np.sqrt(_mean(profiles, thread, (days - _mean(profiles, thread, days)[thread]) ** 2))
    likeness = row_lengths(summed(thread, profiles.matrix(), mass)) / np.bincount(thread, mass)
    return np.nan_to_num(np.exp(-spread / UPHEAVAL_DAYS)) * -np.log(likeness)


def _own_words(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """Of all the stories that use a thread's main terms, the share that are in it."""
    main = cut_to(summed(thread, profiles.matrix(), profiles.masses), MAIN_TERMS)
    weights = with_data(main, unit_rows(main).data ** 2)
    inside = summed(thread, profiles.matrix("stories"))
    shares = with_data(inside, inside.data / (np.maximum(profiles.df[inside.indices], inside.data) + UNSEEN))
    return (weights * shares).sum(axis=1)


def _agreement(profiles: Profiles, thread: np.ndarray, vectors: csr_array) -> np.ndarray:
    """The root of the mean product of two different events in each thread."""
    mass = profiles.masses
    with_itself = np.bincount(thread, (mass * row_lengths(vectors)) ** 2)
    pairs = np.bincount(thread, mass) ** 2 - np.bincount(thread, mass**2)
    return np.sqrt(np.maximum(row_lengths(summed(thread, vectors, mass)) ** 2 - with_itself, 0) / np.maximum(pairs, 1))
