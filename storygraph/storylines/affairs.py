"""Which threads are affairs, as against standing subjects and routine series, and how much each matters."""

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import numbered
from storygraph.model.fitted import Signals, chance, fitted_weights, log_odds
from storygraph.model.sparse import entry_rows, with_data
from storygraph.storylines.profiles import Profiles, cut_to, lengths, summed
from storygraph.storylines.threads import find_threads

FEWEST_STORIES = 4
ONE_OFF = 0.9  # a thread with more than this share of its stories in one event is that event and a stray
BAR, KEPT_BAR = 0.45, 0.2  # the chance that makes a thread an affair, and that keeps a storyline one
NEARLY = 0.7  # a thread's least share of the chance of an affair that it takes in
LONG_STORIES, LONG_DAYS, LONG_CHANCE = 15, 7, 0.9  # an event that runs on, and the chance that it is given
PROSE = 0.04  # it has a smaller share of figures than this, or it is a series of market reports
DOUBT_POWER = 3
MAIN_TERMS = 10
UNSEEN = 3  # stories taken to use each term elsewhere, since in a small store any word is some thread's own
NO_NAMES, SOME_NAMES = 0.06, 0.15  # as parts of a profile's unit length
LARGE_EVENT, FAST_PACE = (
    10,
    80,
)  # in stories, and stories a day. More than these shows only that many outlets are collected


def find_affairs(profiles: Profiles, is_kept: np.ndarray, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each event's affair, numbered from 1, or 0; and the chance that its affair is one.

    An affair is the loosest thread that passes for one and is nearly as likely as any inside it. So an earthquake
    that stops oil exports is not lost in the standing subject of oil. A thread that is made of affairs, as a campaign
    is of its debates, is at least as likely as they are on average. `is_kept` marks the events that are in storylines
    now: a storyline that a reader has seen should sink in the ranking rather than vanish. `days` is how long each
    event ran: a large one that runs on, as a bombing does into its manhunt, is an affair even alone.
    """
    affair, chances = np.zeros(len(profiles), np.int64), np.zeros(len(profiles))
    best = np.zeros(len(profiles))  # for each event, the highest chance of any thread that it has been in
    for level, threads in enumerate(find_threads(profiles)):
        stories = np.bincount(threads, profiles.sizes)
        is_enough = (stories >= FEWEST_STORIES) & (_greatest(threads, profiles.sizes) <= ONE_OFF * stories)
        if not len(rows := np.flatnonzero(is_enough[threads])):
            continue
        some, thread = profiles.take(rows), numbered(threads[rows].tolist())
        own = chance(log_odds(fitted_weights(__package__)["affair"], signals(some, thread)))
        likely = np.maximum(own, _mean(some, thread, best[rows]))[thread]
        bar = np.where(_mean(some, thread, is_kept[rows]) > 0.5, KEPT_BAR, BAR)
        passes = likely > np.maximum(bar, NEARLY * _greatest(thread, chances[rows]))[thread]
        affair[rows[passes]], chances[rows[passes]] = 1 + level * len(profiles) + thread[passes], likely[passes]
        best[rows] = np.maximum(best[rows], likely)
    runs_on = (profiles.sizes >= LONG_STORIES) & (days >= LONG_DAYS) & (profiles.traits["figures"] < PROSE)
    alone = np.flatnonzero(runs_on & (affair == 0))
    affair[alone], chances[alone] = -1 - alone, LONG_CHANCE
    return numbered([0, *affair.tolist()])[1:], chances


def importance(stories: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Coverage, discounted by the doubt that it is all one affair."""
    return stories * chances**DOUBT_POWER


def signals(profiles: Profiles, thread: np.ndarray) -> Signals:
    """For each thread. None depends on the other threads."""
    stories = np.bincount(thread, profiles.sizes)
    days = np.nan_to_num(profiles.starts, nan=np.fmax.reduce(np.append(profiles.starts, 0)))
    spread = np.sqrt(_mean(profiles, thread, (days - _mean(profiles, thread, days)[thread]) ** 2))
    names, words = profiles.matrix(), profiles.matrix()
    names.data *= profiles.entries["is_name"]
    words.data -= names.data
    same_names, has_names = _agreement(profiles, thread, names), _mean(profiles, thread, lengths(names)) > SOME_NAMES
    return {
        "own words": _own_words(profiles, thread),
        "same names": same_names,
        "other names": 1.0 * has_names * (same_names < NO_NAMES),  # like incidents, such as fires in two towns
        "same words": _agreement(profiles, thread, words),
        "events": np.log(np.bincount(thread)),
        "event size": _mean(profiles, thread, np.log(np.minimum(profiles.sizes, LARGE_EVENT))),
        "peak": np.log(_greatest(thread, profiles.sizes) / stories),
        "pace": np.log1p(np.minimum(stories / (1 + spread), FAST_PACE)),
        "wording": np.sqrt(_mean(profiles, thread, profiles.traits["wording"])),
        "figures": _mean(profiles, thread, profiles.traits["figures"]),
    }


def _greatest(thread: np.ndarray, values: np.ndarray) -> np.ndarray:
    """In each thread, of a value for each event."""
    greatest = np.zeros(thread.max(initial=-1) + 1, values.dtype)
    np.maximum.at(greatest, thread, values)
    return greatest


def _mean(profiles: Profiles, thread: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Over each thread's stories, of a value for each event."""
    return np.bincount(thread, profiles.sizes * values) / np.bincount(thread, profiles.sizes)


def _own_words(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """Of all the stories that use a thread's main terms, the share that are in it."""
    main = cut_to(summed(thread, profiles.matrix(), profiles.masses), MAIN_TERMS)
    weights = with_data(main, (main.data / lengths(main)[entry_rows(main)]) ** 2)
    inside = summed(thread, profiles.matrix("stories"))
    shares = with_data(inside, inside.data / (np.maximum(profiles.df[inside.indices], inside.data) + UNSEEN))
    return (weights * shares).sum(axis=1)


def _agreement(profiles: Profiles, thread: np.ndarray, vectors: csr_array) -> np.ndarray:
    """The root of the mean product of two different events in each thread."""
    mass = profiles.masses
    with_itself = np.bincount(thread, (mass * lengths(vectors)) ** 2)
    pairs = np.bincount(thread, mass) ** 2 - np.bincount(thread, mass**2)
    return np.sqrt(np.maximum(lengths(summed(thread, vectors, mass)) ** 2 - with_itself, 0) / np.maximum(pairs, 1))
