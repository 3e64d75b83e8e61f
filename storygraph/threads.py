"""Work on several cores. Threads run together only inside kernels, NumPy and SQLite, which let go of Python's lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = int(os.environ.get("NUMBA_NUM_THREADS") or _CORES)
LARGE_BATCH = 1000  # stories. The work on fewer is mostly Python, at which threads only take turns


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, on all cores. Callers fix the items themselves, so results never depend on the cores."""
    items = list(items)
    if len(items) == 1 or THREADS == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))


@contextmanager
def second_thread(is_worthwhile: bool = True) -> Iterator[Callable[..., Future[Any]]]:
    """Gives `aside(job, *arguments)`. Such jobs run in turn while the block goes on, or at once if that is no gain.

    The block ends when they are all done, and raises their errors. If it fails, those not yet begun are dropped.
    """
    if THREADS == 1 or not is_worthwhile:
        yield _at_once
        return
    pool, jobs = ThreadPoolExecutor(1), list[Future[Any]]()

    def aside(job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        jobs.append(pool.submit(job, *arguments))
        return jobs[-1]

    try:
        yield aside
        for job in jobs:
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _at_once(job: Callable[..., Result], *arguments: Any) -> Future[Result]:
    done = Future[Result]()
    done.set_result(job(*arguments))
    return done
