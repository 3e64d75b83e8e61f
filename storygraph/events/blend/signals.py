"""The evidence that two groups of stories report one event. Fitted weights turn it into log-odds.

The signals are means over stories, or ratios of similarities, so that more coverage of an event hardly changes them.
"""

from dataclasses import dataclass

import numpy as np

from storygraph.events.blend.neighbours import STRANGERS, Neighbours
from storygraph.events.blend.profiles import FIGURES, OUTLET, PLAIN, RARE, TEXT, Profiles
from storygraph.model.fitted import Signals

# A story's traits. CLOSENESS is its similarity to its two nearest stories, and CROWDING to its ten nearest.
STORIES, DATED, DAY, LOG_LENGTH, FIGURE_SHARE, HAS_TEXT, CLOSENESS, CROWDING = range(8)
FULL_LENGTH = 150  # terms, beyond which a longer story is no better evidence
LOOSEST_HEADLINES, LOOSEST_TEXTS = 0.08, 0.25  # a looser group gets no easier to join, or it would swallow a subject


def traits(profiles: Profiles, neighbours: Neighbours) -> np.ndarray:
    """Traits x stories. Only the rows of `neighbours` get the last two, so only a joining group's are ever read."""
    stories, around = profiles.stories, np.zeros((2, len(profiles)))
    around[:, neighbours.rows] = neighbours.mean_of_best(2), neighbours.mean_of_best(10)
    dates = np.ones(len(profiles)), ~np.isnan(stories.days), np.nan_to_num(stories.days)
    return np.vstack([*dates, np.log(stories.length + 5), stories.figures, stories.has_text, around])


@dataclass(frozen=True)
class Groups:
    """Sums over the stories of each group. They add up, so a story can be taken out of its group again."""

    totals: np.ndarray  # traits x groups
    squares: np.ndarray  # groups x 5: each sum's products with itself

    @property
    def sizes(self) -> np.ndarray:
        return self.totals[STORIES]

    def mean(self, trait: int) -> np.ndarray:
        return self.totals[trait] / self.sizes

    @property
    def day(self) -> np.ndarray:
        """The mean, or NaN if no member is dated."""
        return self.totals[DAY] / np.where(self.totals[DATED] > 0, self.totals[DATED], np.nan)

    def __getitem__(self, chosen: np.ndarray) -> "Groups":
        return Groups(self.totals.take(chosen, axis=1), self.squares.take(chosen, axis=0))

    def without(self, part: "Groups", products: np.ndarray) -> "Groups":
        """`products` are between the parts and the whole groups."""
        return Groups(
            np.maximum(self.totals - part.totals, 0), np.maximum(self.squares - 2 * products + part.squares, 0)
        )


def pair_signals(one: Groups, other: Groups, products: np.ndarray, closest: np.ndarray) -> Signals:
    """Each `other` group would join its `one`, which is the larger or the earlier."""
    closeness = other.mean(CLOSENESS)
    # A rule, so that no fit can join a template's notices.
    most_similar = np.where(closest <= STRANGERS, 2 * STRANGERS, 1)

    def both(trait: int) -> np.ndarray:
        return np.sqrt(one.mean(trait) * other.mean(trait))

    def cosine(channel: int) -> np.ndarray:
        lengths = np.sqrt(one.squares[:, channel] * other.squares[:, channel] + 1e-8)
        return np.clip(products[:, channel] / lengths, 0, most_similar)

    def tightness(side: Groups) -> np.ndarray:
        """Mean similarity within a group. A lone story has none, so nearest neighbours stand in for one pair."""
        n, least = side.sizes, LOOSEST_HEADLINES + (LOOSEST_TEXTS - LOOSEST_HEADLINES) * side.mean(HAS_TEXT)
        return np.maximum((side.squares[:, TEXT] - n + 2 * closeness) / (n * (n - 1) + 2), least)

    days_later, bare, few = other.day - one.day, 1 - both(HAS_TEXT), np.minimum(one.sizes, other.sizes) ** -0.5
    rare_share = np.clip(products[:, RARE] / (np.abs(products[:, TEXT]) + 1e-9), 0, 1)
    delay = np.log1p(np.fmax(np.abs(days_later), 0))
    return {
        "similar words": cosine(TEXT),
        "similar rare words": cosine(RARE),
        "similar repeated words": np.log(cosine(PLAIN) + 0.03),
        "closest stories": np.log((closest + 0.02) / (closeness + 0.02)),
        "different figures": both(FIGURE_SHARE) * (1 - np.sqrt(cosine(FIGURES))),
        "tightness": np.log(tightness(one) * tightness(other)) / 2,
        "few stories": few,
        "few headlines": few * bare,
        "same outlet": products[:, OUTLET] / (one.sizes * other.sizes),
        "length": np.minimum((one.mean(LOG_LENGTH) + other.mean(LOG_LENGTH)) / 2, np.log(FULL_LENGTH)),
        "bare headlines": bare,
        "undated": np.isnan(days_later),
        "delay": delay,
        "delay despite rare words": delay * np.log(rare_share + 0.05),
        "delay in a crowd": delay * other.mean(CROWDING),
        "delayed burst": delay * (1 - 1 / np.where(days_later < 0, one.sizes, other.sizes)),
    }
