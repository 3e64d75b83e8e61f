"""The evidence that two groups of stories report one event, and the fitted weights that turn it into log-odds."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from storygraph.events.blend.profiles import FIGURES, LGT, RARE, TEXT, Profiles

Signals = dict[str, np.ndarray]
Weights = dict[str, float]  # one for each signal, and "bias"
BURST_DAYS = 3.0
APART_DAYS = 5.0
EVENT_WEEKS, COST_PER_WEEK = 5, 0.4


@cache
def fitted_weights() -> dict[str, Weights]:
    """For "merging", "novelty" and "online". benchmarks/fit_weights.py writes them."""
    return json.loads((files("storygraph.events.blend") / "weights.json").read_text())


def log_odds(weights: Weights, signals: Signals) -> np.ndarray:
    return np.asarray(sum(weights[name] * value for name, value in signals.items())) + weights["bias"]


def chance(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(odds, -30, 30)))


@dataclass
class Groups:
    """Stories in groups, and what is known about each group."""

    members: np.ndarray  # the rows of each group in turn
    sizes: np.ndarray
    squares: np.ndarray  # groups x 4: each sum's product with itself
    day: np.ndarray  # the mean; NaN if no member is dated
    variance: np.ndarray  # of the days
    weeks: np.ndarray  # how many different weeks its stories fall in
    figures: np.ndarray
    has_text: np.ndarray
    crowding: np.ndarray  # how similar its stories are to all their neighbours
    closeness: np.ndarray  # to their two nearest
    routine: np.ndarray  # and to those from other times

    @classmethod
    def of(cls, profiles: Profiles, rows: np.ndarray, group: np.ndarray, around: np.ndarray) -> "Groups":
        """`group` and `around`, from `surroundings`, go with `rows`. Call `measure` before comparing groups."""
        sizes, days = np.bincount(group), profiles.days[rows]
        dated = np.bincount(group, ~np.isnan(days))
        day = np.bincount(group, np.nan_to_num(days)) / np.where(dated > 0, dated, np.nan)
        week = np.nan_to_num(days // 7).astype(np.int64) & 0xFFFFF
        return cls(
            members=rows[np.argsort(group, kind="stable")],
            sizes=sizes,
            squares=np.zeros((len(sizes), 4), np.float32),
            day=day,
            variance=np.bincount(group, np.nan_to_num(days - day[group]) ** 2) / np.maximum(dated, 1),
            weeks=np.bincount(np.unique(group << 20 | week) >> 20),
            figures=np.bincount(group, profiles.figures[rows]) / sizes,
            has_text=np.bincount(group, profiles.has_text[rows]) > 0,
            crowding=np.bincount(group, around[:, 0]) / sizes,
            closeness=np.bincount(group, around[:, 1]) / sizes,
            routine=np.bincount(group, around[:, 2]) / sizes,
        )

    def measure(self, profiles: Profiles, which: np.ndarray) -> None:
        self.squares[which] = profiles.products(self.members, self.sizes, which, which)


def surroundings(profiles: Profiles, rows: np.ndarray, neighbours: np.ndarray, similarities: np.ndarray) -> np.ndarray:
    """Each row's crowding, closeness and routine, as in `Groups`."""
    apart = np.abs(profiles.days[rows, None] - profiles.days[neighbours]) > APART_DAYS
    return np.column_stack([part.mean(axis=1) for part in (similarities, similarities[:, :2], similarities * apart)])


def pair_signals(
    profiles: Profiles, groups: Groups, one: np.ndarray, other: np.ndarray, closest: np.ndarray
) -> Signals:
    """`closest` is the similarity of each pair's two most similar stories. It is quickest if `one` is the larger."""

    def both(values: np.ndarray) -> np.ndarray:
        return np.sqrt(values[one] * values[other])

    n = groups.sizes
    products = profiles.products(groups.members, n, one, other)
    lgt, figures = (products[:, channel] / (both(groups.squares[:, channel]) + 1e-9) for channel in (LGT, FIGURES))
    # Mean similarity within a group. A lone story has none, so its nearest neighbours stand in for one pair.
    within = (np.maximum(groups.squares[:, TEXT] - n, 0) + 2 * groups.closeness) / (n * (n - 1) + 2)
    # The root mean square of the days between one group's stories and the other's.
    gap = np.sqrt((groups.day[one] - groups.day[other]) ** 2 + groups.variance[one] + groups.variance[other])
    delay = np.log1p(np.nan_to_num(gap))
    rare_share = products[:, RARE] / (products[:, TEXT] + 1e-9)
    have_text = groups.has_text[one] & groups.has_text[other]
    return {
        "closest stories": np.log(closest + 0.02),
        "LGT similarity": np.log(lgt + 0.03),
        "tightness": np.log(both(within + 0.3 * groups.closeness + 0.01)),
        "smaller size": np.log(np.minimum(n[one], n[other])),
        "shared rare words": np.log(rare_share + 0.01) * have_text,
        "routine headlines": both(groups.routine) * ~have_text,
        "different figures": both(groups.figures) * (1 - np.sqrt(figures)),
        "same burst": np.nan_to_num(np.exp(-gap / BURST_DAYS)),
        "delay in a crowd": delay * both(groups.crowding),
    }


def subject_penalty(groups: Groups, larger: np.ndarray, smaller: np.ndarray) -> np.ndarray:
    """Log-odds against joining what is only one subject. These are rules, so that no fit can undo them.

    What is in the news week after week is a subject. And several stories together, weeks later, are a new development.
    """
    sprawl = np.maximum(groups.weeks[larger] + groups.weeks[smaller] - EVENT_WEEKS, 0)
    weeks_apart = np.fmax(np.abs(groups.day[larger] - groups.day[smaller]) / 7, 1)
    return COST_PER_WEEK * sprawl + np.log(groups.sizes[smaller]) * np.log(weeks_apart)
