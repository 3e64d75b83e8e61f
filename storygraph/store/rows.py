"""One page of rows of bytes. It is cut up only where it is read, since a question often wants one row of it."""

from itertools import accumulate, pairwise

import numpy as np


class Rows:
    __slots__ = "_ends", "content", "lengths"

    def __init__(self, lengths: np.ndarray, content: bytes) -> None:
        self.lengths, self.content = lengths, content
        self._ends: list[int] | None = None

    def equals(self, other: "Rows") -> bool:
        return self.content == other.content and np.array_equal(self.lengths, other.lengths)

    @property
    def ends(self) -> list[int]:
        self._ends = self._ends or [0, *accumulate(self.lengths.tolist())]
        return self._ends

    def cut(self, rows: np.ndarray) -> list[bytes]:
        content, ends = self.content, self.ends
        return [content[ends[row] : ends[row + 1]] for row in rows.tolist()]

    def replaced(self, rows: np.ndarray, lengths: np.ndarray, content: bytes) -> "Rows":
        """With other contents, given end to end, for these ascending rows."""
        all_lengths = self.lengths.copy()
        all_lengths[rows] = lengths
        if not self.content:
            return Rows(all_lengths, content)
        ends, parts = self.ends, [b""] * (2 * len(rows) + 1)
        gaps = pairwise([-1, *rows.tolist(), len(all_lengths)])
        parts[::2] = [self.content[ends[before + 1] : ends[after]] for before, after in gaps]
        parts[1::2] = Rows(lengths, content).cut(np.arange(len(rows)))
        return Rows(all_lengths, b"".join(parts))
