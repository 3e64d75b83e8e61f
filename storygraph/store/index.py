"""Numbers by key, in sorted segments. Adding writes a new segment, and segments of like size are merged.

So an addition costs what it adds, times the few merges that it ever takes part in, whatever the size of the index.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from storygraph.model.arrays import run_starts, spans
from storygraph.model.groups import group_of
from storygraph.model.pairs import paired
from storygraph.model.sets import unique
from storygraph.store.tables import Numbers, Table

ENTRIES_PER_PAGE = 2048  # about: a key's entries stay together
MERGED_AT_ONCE = 4
TIER_WIDTH = 8  # an addition does not set off the merge of a segment more than this many times its size
LARGEST_SEGMENT = 3_000_000  # entries, which bounds the memory and the time of one merge


class Segment(NamedTuple):
    number: int
    pages: int
    entries: int  # as first written
    lowest: int  # of the numbers in its entries
    highest: int


class Leaf(NamedTuple):
    """One page of a segment: ascending distinct keys, and the entries of key k from ends[k] to ends[k + 1]."""

    keys: np.ndarray
    ends: np.ndarray
    entries: np.ndarray


class Index(Table):
    """An entry is a number or, with a structured dtype, a record whose first field is the number."""

    def __init__(self, name: str, dtype: DTypeLike = "<i4") -> None:
        super().__init__(name)
        self.dtype = np.dtype(dtype)
        self._opaque = np.dtype((np.void, self.dtype.itemsize))  # NumPy moves records many times faster as bytes

    def find(self, keys: Numbers, among: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Every entry of these keys, in no set order: the position of its key in `keys`, and the entry.

        If only entries `among` some numbers matter, segments that have none are not read. Others may still be found.
        """
        keys = np.asarray(keys).astype(np.uint64)
        which, entries = [np.empty(0, np.int64)], [np.empty(0, self._opaque)]
        for _, leaf, asked in self._leaves(self._segments if among is None else self._holding(among), keys):
            wanted = keys[asked]
            starts = leaf.ends[leaf.keys.searchsorted(wanted)]
            lengths = leaf.ends[leaf.keys.searchsorted(wanted, "right")] - starts  # 0 for a key that is not there
            if np.count_nonzero(lengths):
                which.append(asked.repeat(lengths))
                entries.append(leaf.entries.take(spans(starts, lengths)))
        return np.concatenate(which), np.concatenate(entries).view(self.dtype)

    def lookup(self, keys: Numbers) -> np.ndarray:
        """For keys that have one entry at most: each one's number, or -1."""
        which, entries = self.find(keys)
        numbers = np.full(len(keys), -1, np.int32)
        numbers[which] = self._numbers(entries)
        return numbers

    def add(self, keys: Numbers, entries: np.ndarray) -> None:
        if not len(keys):
            return
        segments = self._segments
        number = segments[-1].number + 1 if segments else 0
        parts = [(np.asarray(keys).astype(np.uint64), np.ascontiguousarray(entries, self.dtype).view(self._opaque))]
        while _is_merge_due(sizes := [segment.entries for segment in segments], sum(len(k) for k, _ in parts)):
            kept = len(sizes) - MERGED_AT_ONCE + 1
            parts = [part for segment in segments[kept:] for part in self._take_out(segment)] + parts
            segments = segments[:kept]
        written = self._write(number, *map(np.concatenate, zip(*parts)))
        self.snapshot.segments[self.name] = [list(segment) for segment in [*segments, written]]

    def discard(self, keys: Numbers, numbers: Numbers) -> None:
        """Take out the entries with these pairs of key and number. Their pages are rewritten, so nothing lingers."""
        if not len(keys):
            return
        keys, numbers = np.asarray(keys).astype(np.uint64), np.asarray(numbers, np.int64)
        for page_key, leaf, asked in self._leaves(self._holding(numbers), keys):
            asked = asked[np.isin(keys[asked], leaf.keys)]
            owners = group_of(np.diff(leaf.ends))
            held = paired(owners, self._numbers(leaf.entries.view(self.dtype)))
            kept = ~np.isin(held, paired(leaf.keys.searchsorted(keys[asked]), numbers[asked]))
            if not kept.all():
                self.snapshot.pages.save(page_key, _leaf(leaf.keys[owners[kept]], leaf.entries[kept]), _encode, 0)

    def clear(self) -> None:
        for key in self.page_keys():
            self.snapshot.pages.drop(key)
        self.snapshot.segments.pop(self.name, None)

    def page_keys(self) -> list[str]:
        return [key for segment in self._segments for key in (self._fence_key(segment), *self._leaf_keys(segment))]

    @property
    def _segments(self) -> list[Segment]:
        return [Segment(*segment) for segment in self.snapshot.segments.get(self.name, [])]

    def _holding(self, numbers: np.ndarray) -> list[Segment]:
        """The segments that may have entries with these numbers."""
        return [s for s in self._segments if ((s.lowest <= numbers) & (numbers <= s.highest)).any()]

    def _fence_key(self, segment: Segment) -> str:
        """The page that holds the first key of each leaf."""
        return f"{self.name}/{segment.number}"

    def _leaf_keys(self, segment: Segment, places: list[int] | None = None) -> list[str]:
        return [f"{self.name}/{segment.number}.{p}" for p in (range(segment.pages) if places is None else places)]

    def _leaves(self, segments: list[Segment], keys: np.ndarray) -> Iterator[tuple[str, Leaf, np.ndarray]]:
        """Each leaf that may hold some of the keys: its page's key, itself, and the positions of those in `keys`."""
        pages, order = self.snapshot.pages, np.argsort(keys)
        ascending = keys[order]
        fences = pages.load(list(map(self._fence_key, segments)), lambda content: np.frombuffer(content, "<u8"))
        page_keys, asked = list[str](), list[np.ndarray]()
        for segment, fence in zip(segments, fences):
            ends = np.append(ascending.searchsorted(fence), len(keys))
            places = np.flatnonzero(np.diff(ends)).tolist()
            page_keys += self._leaf_keys(segment, places)
            asked += (order[ends[place] : ends[place + 1]] for place in places)
        return zip(page_keys, pages.stream(page_keys, self._decode), asked)

    def _take_out(self, segment: Segment) -> list[tuple[np.ndarray, np.ndarray]]:
        leaves = self.snapshot.pages.load(self._leaf_keys(segment), self._decode)
        for key in (self._fence_key(segment), *self._leaf_keys(segment)):
            self.snapshot.pages.drop(key)
        return [(leaf.keys.repeat(np.diff(leaf.ends)), leaf.entries) for leaf in leaves]

    def _write(self, number: int, keys: np.ndarray, entries: np.ndarray) -> Segment:
        order = np.argsort(keys, kind="stable")
        keys, entries = keys[order], entries.take(order)
        cuts = unique(keys.searchsorted(keys[::ENTRIES_PER_PAGE]))
        numbers = self._numbers(entries.view(self.dtype))
        segment = Segment(number, len(cuts), len(keys), int(numbers.min()), int(numbers.max()))
        self.snapshot.pages.save(self._fence_key(segment), keys[cuts], np.ndarray.tobytes, 0)
        for page_key, (start, end) in zip(self._leaf_keys(segment), pairwise([*cuts.tolist(), len(keys)])):
            leaf = _leaf(keys[start:end], entries[start:end].copy())
            self.snapshot.pages.save(page_key, leaf, _encode, sum(part.nbytes for part in leaf))
        return segment

    def _numbers(self, entries: np.ndarray) -> np.ndarray:
        return entries[self.dtype.names[0]] if self.dtype.names else entries

    def _decode(self, content: memoryview) -> Leaf:
        size = int.from_bytes(content[:8], "little")
        keys, ends = np.frombuffer(content, "<u8", size, 8), np.frombuffer(content, "<i4", size + 1, 8 + 8 * size)
        return Leaf(keys, ends, np.frombuffer(content[8 + keys.nbytes + ends.nbytes :], self._opaque))


def _is_merge_due(sizes: list[int], new: int) -> bool:
    """Whether the newest segments, with the one to be written, are of one size tier."""
    tier = [*sizes, new][-MERGED_AT_ONCE:]
    is_even = tier[0] <= min(sum(tier[1:]), TIER_WIDTH * new)
    return len(tier) == MERGED_AT_ONCE and is_even and sum(tier) <= LARGEST_SEGMENT


def _leaf(keys: np.ndarray, entries: np.ndarray) -> Leaf:
    starts = run_starts(keys)
    return Leaf(keys[starts], np.append(starts, len(keys)).astype("<i4"), entries)


def _encode(leaf: Leaf) -> bytes:
    return b"".join([len(leaf.keys).to_bytes(8, "little"), *(part.tobytes() for part in leaf)])
