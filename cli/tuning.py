"""Settings of the whole process. A command may make them, where a library may not."""

import atexit
import gc
import os
import sys

BULK_JOBS = ("ingest", "detect")  # they do one heavy job and end
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def tune_process(command: str) -> None:
    # BLAS threads spin while they wait, which slows start-up and takes cores from our own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a million objects that live to the end, and looking for garbage among them is a fifth of a short run.
    gc.set_threshold(2_000_000 if command in BULK_JOBS else 100_000)
    atexit.register(gc.freeze)
    if command in BULK_JOBS:
        sys.setswitchinterval(0.0005)  # a thread that comes back from NumPy waits this long for one that runs Python
        if sys.platform == "linux":
            _reuse_freed_memory()


def _reuse_freed_memory() -> None:
    """By default each large array is new memory from the system, which takes longer to get than to fill."""
    from ctypes import CDLL

    if mallopt := getattr(CDLL(None), "mallopt", None):  # not every C library has it
        mallopt(_TRIM_THRESHOLD, 256 * 2**20)
        mallopt(_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_ARENA_MAX, 1)
