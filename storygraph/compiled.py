"""Compiled kernels and the threads that run them."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

Item = TypeVar("Item")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels call only kernels in their own file, or the cache goes stale."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no writable cache folder: compile on every run instead
        compiled.enable_caching()
        _sweep(compiled.stats.cache_path)
    return compiled


@cache
def _sweep(folder: str) -> None:
    """A crash or a full disk can leave empty cache files, on which numba would fail in every later run."""
    for path in Path(folder).glob("*.nb[ic]"):
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, on all cores. Callers fix the items themselves, so results never depend on the cores."""
    items = list(items)
    if len(items) == 1:
        return [work(items[0])]
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))


class _CompileNotice(event.Listener):
    def on_start(self, event: event.Event) -> None:
        _announce_compiling()

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def _announce_compiling() -> None:
    logging.getLogger("storygraph").info("Compiling for this machine. This happens once and takes a little while.")


event.register("numba:compile", _CompileNotice())
