"""Each story's most similar stories. Only groups that such a link joins are ever compared."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.events.blend.profiles import Profiles, day_ranges
from storygraph.events.nearest import nearest_between
from storygraph.model.groups import greatest
from storygraph.model.pairs import paired, unpaired

SAME_DAY, OTHER_DAYS = 10, 5  # sought apart, so that a busy day cannot hide what went before it
BUDGET, SPARE = 1000, 8  # for one search: the postings read, and the extra stories scored in full
STRANGERS = 0.125  # the most that two stories count as similar if neither mentions the other's subject


@dataclass(frozen=True)
class Links:
    """Pairs of stories, or of groups, and the similarity of their closest stories."""

    one: np.ndarray
    other: np.ndarray
    closest: np.ndarray

    def __getitem__(self, chosen: np.ndarray | slice) -> "Links":
        return Links(self.one[chosen], self.other[chosen], self.closest[chosen])

    def __add__(self, more: "Links") -> "Links":
        return Links(np.r_[self.one, more.one], np.r_[self.other, more.other], np.r_[self.closest, more.closest])

    def between(self, group: np.ndarray) -> "Links":
        return Links(group[self.one], group[self.other], self.closest)

    def distinct(self) -> "Links":
        """Each pair once, in order, with its greatest similarity."""
        pairs, which = np.unique(paired(self.one, self.other), return_inverse=True)
        return Links(*unpaired(pairs), greatest(self.closest.astype(np.float32), which, len(pairs)))


@dataclass(frozen=True)
class Neighbours:
    """For some ascending rows, other stories padded with -1, and their similarities."""

    rows: np.ndarray
    others: np.ndarray
    similarities: np.ndarray

    @classmethod
    def of(cls, profiles: Profiles, rows: np.ndarray) -> "Neighbours":
        """From each story's own day and from earlier ones."""
        begins, ends = (limit[rows] for limit in day_ranges(profiles.stories.days))
        own_day = cls.between(profiles, rows, SAME_DAY, begins, ends)
        before = cls.between(profiles, rows, OTHER_DAYS, np.zeros_like(rows), begins)
        return cls(rows, np.c_[own_day.others, before.others], np.c_[own_day.similarities, before.similarities])

    @classmethod
    def between(
        cls, profiles: Profiles, rows: np.ndarray, most: int, since: np.ndarray, until: np.ndarray
    ) -> "Neighbours":
        """The most similar in each story's own range of rows, best first."""
        return cls(rows, *nearest_between(profiles.text, rows, most, since, until, profiles.index, BUDGET, spare=SPARE))

    def mean_of_best(self, count: int) -> np.ndarray:
        return np.sort(self.similarities)[:, -count:].mean(axis=1)

    def links(self, profiles: Profiles) -> Links:
        """From each row in turn. Notices from one template share most words, but not what each is about."""
        is_found = self.others >= 0
        one, other = self.rows.repeat(is_found.sum(axis=1)), self.others[is_found].astype(np.int64)
        closest = self.similarities[is_found]
        strangers = np.flatnonzero(closest > STRANGERS)
        for reader, writer in ((one, other), (other, one)):
            subject = profiles.stories.subject[writer]
            if len(strangers := strangers[subject[strangers] >= 0]):
                strangers = strangers[profiles.text[reader[strangers], subject[strangers]] == 0]
        closest[strangers] = STRANGERS
        return Links(one, other, closest)


def centroid_links(profiles: Profiles, rows: np.ndarray, group: np.ndarray) -> Links:
    """Between the first rows of large groups, whose stories may have no neighbour outside their own group."""
    rows = rows[np.bincount(group[rows], minlength=len(group))[group[rows]] > OTHER_DAYS]
    _, first, which = np.unique(group[rows], return_index=True, return_inverse=True)
    sums = csr_array((np.ones(len(rows), np.float32), (which, rows)), (len(first), len(profiles))) @ profiles.text
    sums.data /= np.sqrt((sums * sums).sum(axis=1)).repeat(np.diff(sums.indptr))
    every = np.arange(len(first))
    others, cosines = nearest_between(sums, every, OTHER_DAYS, 0 * every, 0 * every + len(first), None, BUDGET)
    one, place = np.nonzero(others >= 0)
    return Links(rows[first[one]], rows[first[others[one, place]]], cosines[one, place])
