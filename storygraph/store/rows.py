"""One page of rows of bytes. It is cut up only where it is read, since a question often wants one row of it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np


class Rows:
    def __init__(self, lengths: np.ndarray, content: bytes) -> None:
        self.lengths, self.content = lengths, content

    @cached_property
    def ends(self) -> list[int]:
        return [0, *accumulate(self.lengths.tolist())]

    def cut(self, rows: Iterable[int]) -> list[bytes]:
        content, ends = self.content, self.ends
        return [content[ends[row] : ends[row + 1]] for row in rows]

    def replaced(self, new: dict[int, bytes]) -> "Rows":
        """With other contents for these ascending rows."""
        if len(new) == len(self.lengths):
            return Rows(np.fromiter(map(len, new.values()), "<u4"), b"".join(new.values()))
        content, ends, lengths = self.content, self.ends, self.lengths.copy()
        lengths[list(new)] = list(map(len, new.values()))
        parts = [b""] * (2 * len(new) + 1)
        parts[1::2] = new.values()
        parts[::2] = [content[ends[one + 1] : ends[other]] for one, other in pairwise([-1, *new, len(lengths)])]
        return Rows(lengths, b"".join(parts))
