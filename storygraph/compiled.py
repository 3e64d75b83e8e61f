"""Kernels: functions that numba compiles once, and loads from its cache in later runs."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels call only kernels in their own file, or the cache goes stale."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no writable cache folder: compile on every run instead
        compiled._cache = _Cache(function)  # as `enable_caching` does
        _sweep(compiled.stats.cache_path)
    return compiled


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba's own would first import its whole compiler, which is slow. A kernel needs only its runtime."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


@cache
def _sweep(folder: str) -> None:
    """A crash or a full disk can leave empty cache files, on which numba would fail in every later run."""
    for path in Path(folder).glob("*.nb[ic]"):
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


class _CompileNotice(event.Listener):
    def on_start(self, event: event.Event) -> None:
        _announce_compiling()

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def _announce_compiling() -> None:
    logging.getLogger("storygraph").info("Compiling for this machine. This happens once and takes a little while.")


event.register("numba:compile", _CompileNotice())
