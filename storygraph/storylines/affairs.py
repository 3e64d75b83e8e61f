"""Which threads are affairs, as against standing subjects and routine series, and how much each matters."""

import numpy as np

from storygraph.model.fitted import Signals, Weights, chance, fitted_weights, log_odds
from storygraph.model.sparse import entry_rows, with_data
from storygraph.storylines.profiles import Profiles, cut_to, lengths, summed
from storygraph.storylines.threads import by_appearance, find_threads, masses, timing

MAIN_TERMS = 10
FEWEST = 4  # stories in an affair, which also needs two events
BAR, KNOWN_BAR = 0.5, 0.2  # the chance that makes a thread an affair, and that keeps it one
DOUBT_POWER = 3


def signals(profiles: Profiles, thread: np.ndarray) -> Signals:
    """For each thread. None depends on the other threads, or much on the store's size."""
    stories, events = np.bincount(thread, profiles.sizes), np.bincount(thread)
    mass, vectors = masses(profiles), profiles.matrix()
    sums = summed(thread, vectors, mass)
    main = cut_to(sums, MAIN_TERMS)
    owner, share = entry_rows(main), main.data**2
    share /= np.bincount(owner, share)[owner]

    def agreement(kept: np.ndarray) -> np.ndarray:
        """The mean product of two different events, over some of their terms."""
        some = with_data(vectors, vectors.data * kept)
        own = np.bincount(thread, mass**2 * lengths(some) ** 2)
        pairs = np.bincount(thread, mass) ** 2 - np.bincount(thread, mass**2)
        return np.maximum(lengths(summed(thread, some, mass)) ** 2 - own, 0) / np.maximum(pairs, 1)

    holders = summed(thread, profiles.matrix("stories"))[owner, main.indices] if len(owner) else share
    is_name = profiles.entries["is_name"]
    return {
        "stories": np.log(stories),
        "stories per event": np.log(stories / events),
        "own words": np.bincount(owner, share * holders / np.maximum(profiles.df[main.indices], holders), len(stories)),
        "same names": np.sqrt(agreement(is_name)),
        "same words": np.sqrt(agreement(~is_name)),
        "spread": np.log1p(np.nan_to_num(timing(profiles, thread)[1])),
    } | {name: np.bincount(thread, profiles.sizes * profiles.trait(name)) / stories for name in ("opinion", "figures")}


def find_affairs(
    profiles: Profiles, known: np.ndarray, weights: Weights | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each event's affair, numbered from 1, or 0; and the chance that its affair is one.

    Events with the same positive `known` stay together. A looser thread replaces the affairs inside it only if it is
    worth more than they are, so an earthquake that stops oil exports is not lost in the standing subject of oil.
    """
    weights = weights or fitted_weights(__package__)["affair"]
    affair, chances = np.zeros(len(profiles), np.int64), np.zeros(len(profiles))
    for level, thread in enumerate(find_threads(profiles, known)):
        rows = np.flatnonzero(
            (np.bincount(thread) > 1)[thread] & (np.bincount(thread, profiles.sizes) >= FEWEST)[thread]
        )
        if not len(rows):
            continue
        some, thread = profiles.take(rows), by_appearance(thread[rows])
        likely = chance(log_odds(weights, signals(some, thread)))
        bar = KNOWN_BAR if level == 0 else BAR
        inner_worth = np.bincount(thread, some.sizes * chances[rows] ** 2)
        wins = ((likely > bar) & (np.bincount(thread, some.sizes) * likely**2 >= inner_worth))[thread]
        affair[rows[wins]], chances[rows[wins]] = 1 + level * len(profiles) + thread[wins], likely[thread[wins]]
    return by_appearance(np.append(0, affair))[1:], chances


def importance(stories: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Coverage, discounted by doubt that it is all one affair."""
    return stories * chances**DOUBT_POWER
