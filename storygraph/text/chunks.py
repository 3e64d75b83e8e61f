"""Cutting bytes at white space and numbering the distinct pieces, without making a Python object for each piece."""

from collections.abc import Iterable
from itertools import chain, islice

import numpy as np

from storygraph.model.arrays import offsets
from storygraph.model.pairs import scattered
from storygraph.threads import second_thread

LONGEST_SHARED = 32  # bytes: longer chunks seldom recur, so each counts as distinct
_SPACE = ord(" ")  # control codes come before it, and separate chunks too
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)  # masks, by how many bytes they keep


def number_chunks(texts: Iterable[bytes]) -> tuple[bytes, list[np.ndarray]]:
    r"""The distinct chunks of some texts, one a line, and for each text which of them each of its chunks is.

    A text of a few megabytes is cut up while the next is being made.

    >>> distinct, numbers = number_chunks([b"to be, or not", b"to be,"])
    >>> [distinct.split()[number] for number in numbers[0]], distinct.count(b"\n")
    ([b'to', b'be,', b'or', b'not'], 4)
    """
    texts = iter(texts)
    if len(opening := list(islice(texts, 2))) == 1:
        distinct, numbers = _numbered(opening[0])
        return distinct, [numbers]
    with second_thread() as aside:
        jobs = [aside(_numbered, text) for text in chain(opening, texts)]
    parts = [job.result() for job in jobs]
    distinct, shared = _numbered(b"".join(own for own, _ in parts))
    firsts = offsets(np.array([own.count(b"\n") for own, _ in parts]))
    return distinct, [shared[first:].take(numbers) for first, (_, numbers) in zip(firsts, parts)]


def _numbered(text: bytes) -> tuple[bytes, np.ndarray]:
    codes = np.frombuffer(b"".join([b" ", text, b" " * 8]), np.uint8)
    filled = codes > _SPACE
    edges = np.flatnonzero(filled[1:] != filled[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    twins = _twins(_keys(codes, starts, ends - starts))
    chosen = np.flatnonzero(twins == np.arange(len(twins), dtype=np.int32))
    numbers = np.empty(len(twins), np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return _as_lines(codes, starts[chosen], ends[chosen]), numbers.take(twins)


def _as_lines(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> bytes:
    """These ascending chunks. The space after each becomes its line feed."""
    stretches = np.diff(np.column_stack([starts, ends + 1]).ravel(), prepend=0, append=len(codes))
    lines = codes[(np.arange(len(stretches)) % 2 == 1).repeat(stretches)]
    lines[lines <= _SPACE] = ord("\n")
    return lines.tobytes()


def _keys(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A 64-bit key for each chunk: its bytes if it has eight at most, else their hash."""
    eight_from = np.ndarray(len(codes) - 7, "<u8", codes, strides=(1,))
    keys = eight_from[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]
    longer = np.flatnonzero(lengths > 8)
    for done in range(8, LONGEST_SHARED, 8):
        more = eight_from[starts[longer] + done] & _FIRST_BYTES[np.minimum(lengths[longer] - done, 8)]
        keys[longer] = scattered(scattered(keys[longer])) ^ more
        longer = longer[lengths[longer] > done + 8]
    keys[longer] = longer.astype(np.uint64) * 256  # their own places, after a zero byte, which no chunk has
    return keys


def _twins(keys: np.ndarray) -> np.ndarray:
    """For each key, the place of one equal key, the same for all of them.

    Keys claim slots in a table, and those that lose theirs to another key try again. This is faster than sorting.
    """
    twins, waiting, keys = np.empty(len(keys), np.int32), np.arange(len(keys), dtype=np.int32), scattered(keys)
    while len(waiting):
        bits = max(len(waiting).bit_length() - 3, 8)  # most keys recur, and a small table stays in the cache
        slots, table = (keys >> np.uint64(64 - bits)).view(np.int64), np.zeros(2**bits, np.int32)  # by the top bits
        table[slots] = np.arange(len(keys), dtype=np.int32)
        twins[waiting] = waiting.take(table).take(slots)
        lost = np.flatnonzero(keys.take(table).take(slots) != keys)
        waiting, keys = waiting[lost], scattered(keys[lost])
    return twins
