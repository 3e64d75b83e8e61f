"""Values by permanent number, cut into pages so that reading or writing a few touches only a few.

A table is declared once, in `layout`, and used as `snapshot[TABLE]`. Its name says what is numbered: "story.time"
has a value for each story. A number that was never given a value, or is negative, has the table's empty one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, starmap
from operator import ne
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
from numpy.typing import DTypeLike

from storygraph.model.arrays import offsets, pieces, run_starts
from storygraph.store.rows import Rows

if TYPE_CHECKING:
    from storygraph.store.snapshot import Snapshot

Numbers = np.ndarray | Sequence[int]
DECLARED: dict[str, "Table"] = {}


class Table:
    snapshot: "Snapshot"  # set on the copy that `snapshot[table]` gives

    def __init__(self, name: str) -> None:
        self.name, self.numbering = name, name.partition(".")[0]
        DECLARED[name] = self

    def clear(self) -> None:
        """Empty the whole table."""
        raise NotImplementedError

    def page_keys(self) -> list[str]:
        raise NotImplementedError


class Paged(Table):
    """Page p holds the numbers from p * `rows`. The header counts the pages, so that a lost one is noticed."""

    rows: int

    def clear(self) -> None:
        self.snapshot.touch(self, np.arange(min(self._extent * self.rows, self.snapshot.size(self.numbering))))
        for key in self.page_keys():
            self.snapshot.pages.drop(key)
        self.snapshot.extents.pop(self.name, None)

    def page_keys(self) -> list[str]:
        return [f"{self.name}/{place}" for place in range(self._extent)]

    @property
    def _extent(self) -> int:
        return self.snapshot.extents.get(self.name, 0)

    def _load(self, places: list[int], stream: bool = False) -> Iterator[Any]:
        extent = self._extent
        keys = [f"{self.name}/{place}" for place in places if 0 <= place < extent]
        pages = self.snapshot.pages
        stored = pages.stream(keys, self._decode) if stream else iter(pages.load(keys, self._decode))
        return (next(stored) if 0 <= place < extent else self._blank() for place in places)

    def _save(self, place: int, page: Any, growth: int) -> None:
        for skipped in range(self._extent, place):
            self.snapshot.pages.save(f"{self.name}/{skipped}", self._blank(), self._encode, 0)
        self.snapshot.pages.save(f"{self.name}/{place}", page, self._encode, growth)
        self.snapshot.extents[self.name] = max(self._extent, place + 1)

    def _blank(self) -> Any:
        raise NotImplementedError

    def _decode(self, content: memoryview) -> Any:
        raise NotImplementedError

    def _encode(self, page: Any) -> bytes:
        raise NotImplementedError


class Column(Paged):
    """A value of fixed width for each number. Index it like an array, with one number or many."""

    rows = 2048

    def __init__(self, name: str, dtype: DTypeLike, empty: float = 0) -> None:
        super().__init__(name)
        self.dtype, self.empty = np.dtype(dtype), empty

    def __getitem__(self, numbers: Any) -> Any:
        if not np.size(numbers):
            return self._blank()[:0]
        _, values, at = self._gather(numbers)
        return values[at]

    def __setitem__(self, numbers: Any, new: Any) -> None:
        if not np.size(numbers):
            return
        numbers = np.atleast_1d(numbers)
        places, values, at = self._gather(numbers)
        before = values[at]
        values[at] = new
        changed = (_bytes_by_row(values[at]) != _bytes_by_row(before)).any(axis=1)  # as bytes, NaN equals NaN
        self.snapshot.touch(self, numbers[changed])
        for slot in np.flatnonzero(np.bincount(at[changed] // self.rows)).tolist():
            page = values[slot * self.rows : (slot + 1) * self.rows].copy()
            self._save(places[slot], page, page.nbytes * (places[slot] >= self._extent))

    def all(self) -> np.ndarray:
        """The value of every number given out so far. For questions: an update must not read a whole table."""
        size = self.snapshot.size(self.numbering)
        return np.concatenate([*self._load(list(range(size // self.rows + 1)))])[:size]

    def _gather(self, numbers: Any) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The pages that hold these numbers, their values end to end, and where each number is among those."""
        place, offset = np.divmod(np.asarray(numbers, np.int64), self.rows)
        lowest = place.min()
        is_used = np.bincount((place - lowest).ravel()) > 0
        places = (lowest + np.flatnonzero(is_used)).tolist()
        slot = (np.cumsum(is_used) - 1)[place - lowest]
        return places, np.concatenate([*self._load(places)]), slot * self.rows + offset

    def _blank(self) -> np.ndarray:
        return np.full((self.rows, *self.dtype.shape), self.empty, self.dtype.base)

    def _decode(self, content: memoryview) -> np.ndarray:
        return np.frombuffer(content, self.dtype)

    def _encode(self, page: np.ndarray) -> bytes:
        return page.tobytes()


class Blobs(Paged):
    """Any bytes for each number. A page is each row's length, as a uint32, and then the rows."""

    def __init__(self, name: str, rows: int = 64) -> None:
        super().__init__(name)
        self.rows = rows

    def erase(self, numbers: Numbers) -> None:
        self._write_rows(numbers, [b""] * len(numbers))

    def _read(self, numbers: Numbers) -> list[bytes]:
        order = np.argsort(numbers)
        found: list[bytes] = []
        for _, page, rows, _ in self._by_page(np.take(numbers, order)):
            found += page.cut(rows)
        return found if (np.diff(order) == 1).all() else [found[at] for at in np.argsort(order).tolist()]

    def _write(self, numbers: Numbers, lengths: np.ndarray, content: bytes) -> None:
        """`content` is the rows end to end. Where a number comes twice, its last row counts."""
        numbers, ends = np.asarray(numbers, np.int64), offsets(lengths)
        if (np.diff(numbers) <= 0).any():
            numbers, from_end = np.unique(numbers[::-1], return_index=True)
            order = len(lengths) - 1 - from_end
            content = b"".join([content[a:b] for a, b in zip(ends[order].tolist(), ends[order + 1].tolist())])
            lengths, ends = lengths[order], offsets(lengths[order])
        for place, page, rows, part in self._by_page(numbers):
            rewritten = page.replaced(rows, lengths[part], content[ends[part.start] : ends[part.stop]])
            if not rewritten.equals(page):
                self._save(place, rewritten, len(rewritten.content) - len(page.content))
                if self.snapshot.store.shows_graph:
                    self.snapshot.touch(self, numbers[part][list(map(ne, page.cut(rows), rewritten.cut(rows)))])

    def _write_rows(self, numbers: Numbers, rows: list[bytes]) -> None:
        self._write(numbers, np.fromiter(map(len, rows), np.int64, len(rows)), b"".join(rows))

    def _by_page(self, ascending: np.ndarray) -> Iterator[tuple[int, Rows, np.ndarray, slice]]:
        """Each page's place, the page, the rows of it that are among these numbers, and where among them they are."""
        places, rows = np.divmod(ascending.astype(np.int64), self.rows)
        starts = run_starts(places)
        used = places[starts].tolist()
        parts = list(starmap(slice, pairwise([*starts.tolist(), len(rows)])))
        return zip(used, self._load(used, stream=True), map(rows.__getitem__, parts), parts)

    def _blank(self) -> Rows:
        return Rows(np.zeros(self.rows, "<u4"), b"")

    def _decode(self, content: memoryview) -> Rows:
        return Rows(np.frombuffer(content, "<u4", self.rows).copy(), content[4 * self.rows :].tobytes())

    def _encode(self, page: Rows) -> bytes:
        return page.lengths.tobytes() + page.content


class Lists(Blobs):
    """An array of any length for each number. Several travel as their lengths, and their values end to end."""

    def __init__(self, name: str, dtype: DTypeLike, rows: int = 64) -> None:
        super().__init__(name, rows)
        self.dtype = np.dtype(dtype)

    def get(self, numbers: Numbers) -> tuple[np.ndarray, np.ndarray]:
        rows = self._read(numbers)
        lengths = np.fromiter(map(len, rows), np.int64, len(rows)) // self.dtype.itemsize
        return lengths, np.frombuffer(bytearray().join(rows), self.dtype)

    def one(self, number: int) -> np.ndarray:
        return self.get([number])[1]

    def put(self, numbers: Numbers, lengths: Numbers, values: np.ndarray) -> None:
        sizes = np.asarray(lengths, np.int64) * self.dtype.itemsize
        self._write(numbers, sizes, np.asarray(values, self.dtype).tobytes())


class Texts(Blobs):
    """A short text for each number, in UTF-8."""

    def get(self, numbers: Numbers) -> list[str]:
        return list(map(bytes.decode, self._read(numbers)))

    def put(self, numbers: Numbers, texts: Iterable[str]) -> None:
        self._write_rows(numbers, list(map(str.encode, texts)))


class Records(Blobs):
    """A JSON value for each number, or None."""

    def get(self, numbers: Numbers) -> list[Any]:
        return [orjson.loads(row) if row else None for row in self._read(numbers)]

    def one(self, number: int) -> Any:
        return self.get([number])[0]

    def put(self, values: Mapping[int, Any]) -> None:
        dumps = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)
        for some in pieces(sorted(values), 256):  # orjson leaves much spare room in each row that it makes
            self._write_rows(some, [b"" if values[number] is None else dumps(values[number]) for number in some])


def packed(dtype: DTypeLike, **fields: Any) -> np.ndarray:
    """A structured array, for Lists or an Index, from a column for each field."""
    values = np.empty(len(next(iter(fields.values()))), dtype)
    for name, column in fields.items():
        values[name] = column
    return values


def _bytes_by_row(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values).view(np.uint8).reshape(len(values), -1)
