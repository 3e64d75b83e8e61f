"""Cutting bytes at white space and numbering the distinct pieces, without making a Python object for each piece."""

import numpy as np

LONGEST_SHARED = 32  # bytes: longer chunks seldom recur, so each counts as distinct
_SPACE = ord(" ")  # control codes come before it, and separate chunks too
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)  # masks, by how many bytes they keep
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: the top bits of a product depend on all of a key's


def number_chunks(text: bytes) -> tuple[list[bytes], np.ndarray]:
    """The distinct chunks of a text, and which of them each of its chunks is.

    >>> distinct, numbers = number_chunks(b"to be, or not to be,")
    >>> [distinct[number] for number in numbers], len(distinct)
    ([b'to', b'be,', b'or', b'not', b'to', b'be,'], 4)
    """
    text = b" " + text + b" " * 8
    filled = np.frombuffer(text, np.uint8) > _SPACE
    edges = np.flatnonzero(filled[1:] != filled[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    twins = _twins(_keys(text, starts, ends - starts))
    chosen = np.flatnonzero(twins == np.arange(len(twins)))
    numbers = np.empty(len(twins), np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return [text[start:end] for start, end in zip(starts[chosen].tolist(), ends[chosen].tolist())], numbers[twins]


def _keys(text: bytes, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A 64-bit key for each chunk: its bytes if it has eight at most, else their hash."""
    eight_from = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    keys = eight_from[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]
    longer = np.flatnonzero(lengths > 8)
    for done in range(8, LONGEST_SHARED, 8):
        more = eight_from[starts[longer] + done] & _FIRST_BYTES[np.minimum(lengths[longer] - done, 8)]
        keys[longer] = _mixed(_mixed(keys[longer])) ^ more
        longer = longer[lengths[longer] > done + 8]
    keys[longer] = longer.astype(np.uint64) << 8  # no short chunk begins with a zero byte
    return keys


def _twins(keys: np.ndarray) -> np.ndarray:
    """For each key, the place of one equal key, the same for all of them.

    Keys claim slots in a table, and those that lose theirs to another key try again. This is faster than sorting.
    """
    twins, waiting, keys = np.empty(len(keys), np.int32), np.arange(len(keys), dtype=np.int32), keys * _SCATTER
    while len(waiting):
        bits = max(len(waiting).bit_length() - 3, 8)  # most keys recur, and a small table stays in the cache
        slots, table = (keys >> np.uint64(64 - bits)).view(np.int64), np.zeros(1 << bits, np.int32)
        table[slots] = np.arange(len(keys), dtype=np.int32)
        twins[waiting] = waiting[table][slots]
        lost = np.flatnonzero(keys[table][slots] != keys)
        waiting, keys = waiting[lost], _mixed(keys[lost])
    return twins


def _mixed(keys: np.ndarray) -> np.ndarray:
    """Other keys, which are equal only where these are."""
    return (keys ^ keys >> np.uint64(32)) * _SCATTER
