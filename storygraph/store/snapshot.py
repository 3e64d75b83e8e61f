"""One state of a store's columns: read lazily, and written as chunks named by their content.

Stories mostly arrive in order, so most columns only grow, and an update writes little more than their last chunks.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from storygraph.errors import NotReady
from storygraph.model.corpus import Corpus
from storygraph.model.header import Header
from storygraph.store.protocol import Store

if TYPE_CHECKING:
    from storygraph.model.analysis import Analysis

Columns = TypeVar("Columns")
CHUNK_BYTES = 1 << 18
_SPARSE_PARTS = ("data", "indices", "indptr")


class Snapshot:
    """Use it inside the store's `reading` or `writing` block. Its arrays are read-only."""

    def __init__(self, store: Store, header: Header) -> None:
        self.store, self.header = store, header
        self._loaded: dict[tuple[str, ...], bytes] = {}

    @property
    def is_analysed(self) -> bool:
        """Whether `detect` has ever run. Some stories may still be pending."""
        return "analysis.keys" in self.header.columns

    @cached_property
    def corpus(self) -> Corpus:
        if not self.header.totals.stories:
            raise NotReady(f"{self.store.address} holds no stories. Load some with `storygraph ingest FILE`.")
        return _lazy(Corpus, lambda name: self.column(f"corpus.{name}"))

    @cached_property
    def analysis(self) -> "Analysis":
        """On the rows and terms of `corpus`."""
        from storygraph.model.analysis import Analysis, Lattice

        corpus, columns = self.corpus, self.header.columns
        if not self.is_analysed:
            raise NotReady("The stories are not analysed yet. Run `storygraph detect` first.")
        lattice = _lazy(Lattice, lambda name: self.column(f"analysis.lattice.{name}"))
        analysis = _lazy(Analysis, lambda name: lattice if name == "lattice" else self.column(f"analysis.{name}"))
        return analysis if columns["analysis.keys"] == columns["corpus.keys"] else analysis.aligned(corpus)

    def column(self, name: str) -> Any:
        entry = self.header.columns[name]
        if entry["type"] == "sparse":
            from scipy.sparse import csr_array

            return csr_array(tuple(self.column(f"{name}.{part}") for part in _SPARSE_PARTS), tuple(entry["shape"]))
        keys = tuple(entry["chunks"])
        if keys not in self._loaded:  # matrices with the same entries share their indices
            self._loaded[keys] = b"".join(self.store.chunks(keys))
        content = self._loaded[keys]
        if entry["type"] == "json":
            return json.loads(content)
        return np.frombuffer(content, entry["type"]).reshape(entry["shape"])

    def save(self, header: Header, **groups: object) -> None:
        """Make `header` current, with the columns of `corpus=` or `analysis=` replaced; None drops a group."""
        columns = {name: entry for name, entry in self.header.columns.items() if name.split(".")[0] not in groups}
        held = self.header.chunk_keys()
        for group, value in groups.items():
            for name, entry, content in _flatten(group, value) if value is not None else ():
                pieces = [content[at : at + CHUNK_BYTES] for at in range(0, len(content), CHUNK_BYTES)]
                keys = [sha256(piece).hexdigest()[:32] for piece in pieces]
                self.store.put_chunks({key: bytes(piece) for key, piece in zip(keys, pieces) if key not in held})
                held.update(keys)
                columns[name] = {**entry, "chunks": keys}
        self.store.put_header(replace(header, columns=columns))


def _flatten(name: str, value: Any) -> Iterator[tuple[str, dict[str, Any], memoryview]]:
    """Each column's name, description and bytes."""
    if is_dataclass(value):
        for field in fields(value):
            yield from _flatten(f"{name}.{field.name}", getattr(value, field.name))
    elif isinstance(value, np.ndarray):
        content = np.ascontiguousarray(value).reshape(-1).view(np.uint8)
        yield name, {"type": value.dtype.str, "shape": list(value.shape)}, content.data
    elif isinstance(value, list | int):
        yield name, {"type": "json"}, memoryview(json.dumps(value, separators=(",", ":")).encode())
    else:
        yield name, {"type": "sparse", "shape": [int(size) for size in value.shape]}, memoryview(b"")
        for part in _SPARSE_PARTS:
            yield from _flatten(f"{name}.{part}", getattr(value, part))


def _lazy(kind: type[Columns], load: Callable[[str], Any]) -> Columns:
    """An instance of a dataclass whose fields are loaded on first use."""

    def missing(self: object, name: str) -> Any:
        if name not in kind.__annotations__:
            raise AttributeError(name)
        setattr(self, name, load(name))
        return getattr(self, name)

    return object.__new__(type(kind.__name__, (kind,), {"__getattr__": missing}))
