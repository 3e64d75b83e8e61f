"""What a timeline has told so far, and how each story stands to that."""

import numpy as np

from storygraph.model.fitted import Signals
from storygraph.timelines.days import Calendar
from storygraph.timelines.turning import ALIKE

FOLLOWED_UP, RETOLD = 2.0, 3.0  # days over which each fades
WAKE = 4  # days after an entry in which its event brings mostly reactions
LITTLE = 0.05  # stories


class Told:
    """Every array has a value for each story of the coverage."""

    def __init__(self, calendar: Calendar) -> None:
        self.coverage = coverage = calendar.coverage
        self.gaps = calendar.happened - calendar.happened[:, None]
        # At [i, j], how far story j retells story i.
        self.retells = coverage.likeness * np.exp(-np.abs(self.gaps) / RETOLD) * coverage.follows
        np.fill_diagonal(self.retells, ALIKE)
        self.following = self.retells @ coverage.mass
        self.explained = np.zeros(len(coverage.rows))  # how far each story retells some entry
        self.follows_up = np.zeros(len(coverage.rows))
        self.in_a_wake = np.zeros(len(coverage.rows), bool)
        self.same_news = np.zeros(len(coverage.rows), bool)

    def add(self, story: int) -> None:
        coverage, gaps = self.coverage, self.gaps[story]
        event, development = coverage.analysis.event[coverage.rows], coverage.analysis.development[coverage.rows]
        self.explained = np.maximum(self.explained, self.retells[story])
        self.follows_up += np.exp(-np.abs(gaps) / FOLLOWED_UP) * ((event == event[story]) & (gaps >= 0))
        self.in_a_wake |= (event == event[story]) & (gaps >= 0) & (gaps <= WAKE)
        self.same_news |= (development == development[story]) & (development >= 0)
        self.same_news[story] = True

    def signals(self) -> Signals:
        """A report's following is the stories that retell it. A reaction has none but that of what it reacts to."""
        explained = np.flatnonzero(self.explained)
        lost = np.minimum(self.retells[:, explained], self.explained[explained]) @ self.coverage.mass[explained]
        return {
            "follows up an entry": self.follows_up,
            "its following is its own": np.log((self.following - lost + LITTLE) / (self.following + LITTLE)),
        }
