"""Which threads are affairs, as against standing subjects and routine series, and how much each matters."""

import numpy as np

from storygraph.model.fitted import Signals, chance, fitted_weights, log_odds
from storygraph.model.sparse import entry_rows, with_data
from storygraph.storylines.profiles import Profiles, cut_to, lengths, summed
from storygraph.storylines.threads import by_appearance, find_threads

FEWEST_STORIES, FEWEST_EVENTS = 4, 2
BAR = 0.6  # the chance that makes a thread an affair
DOUBT_POWER = 3
MAIN_TERMS = 10


def find_affairs(profiles: Profiles) -> tuple[np.ndarray, np.ndarray]:
    """Each event's affair, numbered from 1, or 0; and the chance that its affair is one.

    An affair is the loosest thread that passes for one, so an earthquake that stops oil exports is not lost in the
    standing subject of oil. A thread that is made of affairs, as a campaign is of its debates, is as likely as they
    are.
    """
    affair, chances = np.zeros(len(profiles), np.int64), np.zeros(len(profiles))
    for level, threads in enumerate(find_threads(profiles)):
        is_enough = (np.bincount(threads) >= FEWEST_EVENTS) & (np.bincount(threads, profiles.sizes) >= FEWEST_STORIES)
        if not len(rows := np.flatnonzero(is_enough[threads])):
            continue
        some, thread = profiles.take(rows), by_appearance(threads[rows])
        own = chance(log_odds(fitted_weights(__package__)["affair"], signals(some, thread)))
        likely = np.maximum(own, _mean(some, thread, chances[rows]))[thread]
        passes = likely > BAR
        affair[rows[passes]], chances[rows[passes]] = 1 + level * len(profiles) + thread[passes], likely[passes]
    return by_appearance(np.append(0, affair))[1:], chances


def importance(stories: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Coverage, discounted by the doubt that it is all one affair."""
    return stories * chances**DOUBT_POWER


def signals(profiles: Profiles, thread: np.ndarray) -> Signals:
    """For each thread. None depends on the other threads."""
    stories, largest = np.bincount(thread, profiles.sizes), np.zeros(thread.max() + 1)
    np.maximum.at(largest, thread, profiles.sizes)
    days = np.nan_to_num(profiles.starts, nan=np.fmax.reduce(np.append(profiles.starts, 0)))
    spread = np.sqrt(_mean(profiles, thread, (days - _mean(profiles, thread, days)[thread]) ** 2))
    is_name = profiles.entries["is_name"]
    return {
        "own words": _own_words(profiles, thread),
        "same names": _agreement(profiles, thread, is_name),
        "same words": _agreement(profiles, thread, ~is_name),
        "event size": _mean(profiles, thread, np.log(profiles.sizes)),
        "peak": np.log(largest / stories),
        "pace": np.log1p(stories / (1 + spread)),
        "figures": _mean(profiles, thread, np.sqrt(profiles.traits["figures"])),
    }


def _mean(profiles: Profiles, thread: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Over each thread's stories, of a value for each event."""
    return np.bincount(thread, profiles.sizes * values) / np.bincount(thread, profiles.sizes)


def _own_words(profiles: Profiles, thread: np.ndarray) -> np.ndarray:
    """Of all the stories that use a thread's main terms, the share that are in it."""
    main = cut_to(summed(thread, profiles.matrix(), profiles.masses), MAIN_TERMS)
    weights = with_data(main, (main.data / lengths(main)[entry_rows(main)]) ** 2)
    inside = summed(thread, profiles.matrix("stories"))
    shares = with_data(inside, inside.data / np.maximum(profiles.df[inside.indices], inside.data))
    return (weights * shares).sum(axis=1)


def _agreement(profiles: Profiles, thread: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The root of the mean product of two different events in each thread, over the entries that count."""
    vectors, mass = profiles.matrix(), profiles.masses
    vectors.data *= counts
    with_itself = np.bincount(thread, (mass * lengths(vectors)) ** 2)
    pairs = np.bincount(thread, mass) ** 2 - np.bincount(thread, mass**2)
    return np.sqrt(np.maximum(lengths(summed(thread, vectors, mass)) ** 2 - with_itself, 0) / np.maximum(pairs, 1))
