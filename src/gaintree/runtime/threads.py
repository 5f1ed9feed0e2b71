"""Running kernels side by side. They release the GIL, so plain threads serve."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import copy_context
from functools import cache
from itertools import chain, islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar

from gaintree.errors import GaintreeError

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    # Threads start only as they are needed, so the limit costs nothing.
    return ThreadPoolExecutor(1024, "gaintree")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def in_background(function: Callable[[Item], Result], item: Item) -> "Future[Result]":
    # The context says in which language the other thread reports.
    return _pool().submit(copy_context().run, function, item)


def _wait_for(tasks: "Iterable[Future[Any]]") -> None:
    for task in tasks:
        task.exception()


def side_by_side(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Apply a function to each item on a thread of its own, the first on this one."""
    if len(items) == 1:
        return [function(items[0])]
    others = [in_background(function, item) for item in items[1:]]
    try:
        first = function(items[0])
    finally:
        _wait_for(others)
    return [first, *(other.result() for other in others)]


def share_out(function: Callable[[Item], object], items: Sequence[Item], n_threads: int) -> None:
    """Apply a function to every item, each thread taking the next."""
    take_turns([map(function, [item]) for item in items], n_threads)


def take_turns(jobs: Sequence[Iterator[object]], n_threads: int) -> None:
    """Run every job to its end, each thread taking the next. An error or Ctrl-C stops them all.

    Once fewer jobs wait than there are threads, a job gives way at each yield. Otherwise the last jobs would
    run alone, while the other threads had nothing to do.
    """
    waiting = deque(jobs)

    def work(_: int) -> None:
        try:
            while True:
                try:
                    job = waiting.popleft()
                except IndexError:
                    return
                if any(0 < len(waiting) < n_threads for _ in job):
                    waiting.append(job)
        except BaseException:
            waiting.clear()
            raise

    side_by_side(work, range(max(1, min(n_threads, len(jobs)))))


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], n_threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, but other threads (by default two) work on the next items while the caller uses a result.

    The items are drawn on the caller's thread, so no other is ever left waiting for a pipe.
    """
    remaining = iter(items)
    first = list(islice(remaining, 2))
    n_threads = n_threads or min(2, thread_count(None))
    is_alone = len(first) < 2 or n_threads == 1
    remaining = chain(iter(first), remaining)
    del first  # Items may be large, and these would be kept to the end.
    if is_alone:
        yield from map(function, remaining)
        return
    tasks: deque[Future[Result]] = deque()
    try:
        for item in remaining:
            tasks.append(in_background(function, item))
            if len(tasks) >= n_threads:
                yield tasks.popleft().result()
        while tasks:
            yield tasks.popleft().result()
    finally:
        _wait_for(tasks)


def ranges(count: int, n_parts: int) -> list[tuple[int, int]]:
    """0 to `count`, in parts of nearly equal size."""
    return [(count * part // n_parts, count * (part + 1) // n_parts) for part in range(n_parts)]


def thread_count(n_jobs: int | None) -> int:
    """Threads to use. As in scikit-learn, -1 is every core and -2 all but one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if n_jobs is None:
        return cores
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise GaintreeError("options.not threads", value=repr(n_jobs))
    return int(n_jobs) if n_jobs > 0 else max(1, cores + 1 + n_jobs)
