"""The evidence that a story is the first of its event, once the events are known."""

from dataclasses import dataclass

import numpy as np

from storygraph.compiled import kernel
from storygraph.events.blend.neighbours import SAME_DAY, Neighbours
from storygraph.events.blend.profiles import TEXT, Profiles, day_ranges
from storygraph.events.blend.retrospective import Found
from storygraph.model.arrays import offsets
from storygraph.model.fitted import Signals, Weights, chance, log_odds

FADE_DAYS = 10.0  # an earlier story's similarity fades to half over a few times this
# In labelled corpora a story that stands alone is usually a stray, but in real news it is usually an event of its
# own. So the fitted log-odds are raised for each event's first story.
FIRST_STORY_ODDS = 1.5


@dataclass(frozen=True)
class Evidence:
    """For some stories."""

    nearest: np.ndarray  # the most similar earlier story, or -1
    is_first: np.ndarray
    signals: Signals

    @classmethod
    def of(cls, profiles: Profiles, found: Found, neighbours: Neighbours) -> "Evidence":
        """For the rows of `neighbours`. Similarities are also taken relative to what is usual around the story."""
        rows, group = neighbours.rows, found.group[neighbours.rows]
        members = np.flatnonzero(np.isin(found.group, group))
        members = members[np.argsort(found.group[members], kind="stable")]
        sizes = np.bincount(found.group[members])
        so_far, fit, ends = *np.zeros((2, len(profiles))), offsets(sizes)
        so_far[members], fit[members] = _fits(
            profiles.starts, profiles.terms, profiles.values, profiles.vocabulary, members, ends
        )
        usual = np.bincount(found.group, fit)[group] / sizes[group]
        nearest, earlier = _nearest_earlier(profiles, neighbours)
        is_first = members[ends[group]] == rows
        signals = {
            "nearest earlier": earlier,
            "nearest earlier, relative": earlier / (neighbours.mean_of_best(3) + 0.1),
            "like its event so far": so_far[rows] / (usual + 0.1),
            "like its whole event": fit[rows] / (usual + 0.02),
            "event has a following": np.log(sizes[group]) * is_first,
        }
        return cls(nearest, is_first, signals)

    def novelty(self, weights: Weights) -> np.ndarray:
        return chance(log_odds(weights, self.signals) + FIRST_STORY_ODDS * self.is_first)


def _nearest_earlier(profiles: Profiles, neighbours: Neighbours) -> tuple[np.ndarray, np.ndarray]:
    """Each row's most similar earlier story, or -1, and their similarity, both allowing for the time between them."""
    rows, days = neighbours.rows, profiles.stories.days
    is_earlier = neighbours.others < rows[:, None]
    others, similarities = np.where(is_earlier, neighbours.others, -1), neighbours.similarities * is_earlier
    hidden = np.flatnonzero(~is_earlier[:, :SAME_DAY].any(axis=1))  # by later stories of the same day
    sought = Neighbours.between(profiles, rows[hidden], 1, day_ranges(days)[0][rows[hidden]], rows[hidden])
    others[hidden, :1], similarities[hidden, :1] = sought.others, sought.similarities
    similarities = similarities * (0.5 + 0.5 * np.exp(-np.fmax(days[rows, None] - days[others], 0) / FADE_DAYS))
    best = np.arange(len(rows)), similarities.argmax(axis=1)
    return others[best], similarities[best]


@kernel
def _fits(
    starts: np.ndarray, terms: np.ndarray, values: np.ndarray, vocabulary: int, members: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each member's cosine with the sum of its group's earlier members, and with the sum of all the others."""
    so_far, fit, total = np.zeros(len(members)), np.zeros(len(members)), np.zeros(vocabulary)
    for group in range(len(ends) - 1):
        square = 0.0
        for at in range(ends[group], ends[group + 1]):
            product = own = 0.0
            for entry in range(starts[members[at]], starts[members[at] + 1]):
                product, own = product + total[terms[entry]] * values[entry, TEXT], own + values[entry, TEXT] ** 2
                total[terms[entry]] += values[entry, TEXT]
            so_far[at], square = product / np.sqrt(square + 1e-4), square + 2 * product + own
        for at in range(ends[group], ends[group + 1]):
            product = own = 0.0
            for entry in range(starts[members[at]], starts[members[at] + 1]):
                product, own = product + total[terms[entry]] * values[entry, TEXT], own + values[entry, TEXT] ** 2
            fit[at] = (product - own) / np.sqrt(square - 2 * product + own + 1e-4)
        for at in range(ends[group], ends[group + 1]):
            for entry in range(starts[members[at]], starts[members[at] + 1]):
                total[terms[entry]] = 0
    return so_far, fit
