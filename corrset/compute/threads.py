"""The one pool of threads, and the limit that keeps BLAS from competing with it."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from functools import cache
from threading import Lock, Thread
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Threads are started only when needed. Spare ones let a quick query run beside several long ones.
POOL_THREADS = 16 * CORES


def submit(function: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Run `function` in the pool, with the caller's context variables."""

    def work() -> Result:
        with one_blas_thread():
            return function(*arguments)

    return _pool(os.getpid()).submit(copy_context().run, work)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, because a forked child does not inherit its parent's threads."""
    return ThreadPoolExecutor(POOL_THREADS, thread_name_prefix="corrset")


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply `function` to `items` on all cores. An error or Ctrl-C drops the items not begun.

    The calling thread takes its share, so `function` can report progress from it, and a full
    pool only slows the work down.
    """
    waiting = deque(enumerate(items))
    results: list[Any] = [None] * len(waiting)

    def work() -> None:
        try:
            while True:
                try:
                    place, item = waiting.popleft()
                except IndexError:
                    return
                results[place] = function(item)
        finally:
            waiting.clear()

    with one_blas_thread():
        helpers = [submit(work) for _ in range(min(CORES, len(waiting)) - 1)]
        try:
            work()
        finally:
            started = [helper for helper in helpers if not helper.cancel()]
            wait(started)
    for helper in started:
        helper.result()
    return results


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread, since our own threads fill the cores. Also a decorator.

    Some BLAS builds have one limit for the process, and others have one for each thread.
    """
    with _process_limit:
        blas = _blas_libraries("scipy.linalg" in sys.modules)
        threaded = [each.filepath for each in blas.lib_controllers if each.num_threads != 1]
        with blas.select(filepath=threaded).limit(limits=1) if threaded else nullcontext():
            yield


class _ProcessLimit:
    """Counts its callers: the first one in sets the limit, and the last one out restores it.

    threadpoolctl lets the thread that set a limit own it for as long as that thread lives, and
    ignores all others. So the limit is set and restored by threads that end at once.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._callers = 0
        self._limits: list[Any] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                blas = _blas_libraries("scipy.linalg" in sys.modules)
                _in_own_thread(lambda: self._limits.append(blas.limit(limits=1)))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            while not self._callers and self._limits:
                _in_own_thread(self._limits.pop(0).restore_original_limits)


def _in_own_thread(action: Callable[[], None]) -> None:
    thread = Thread(target=action)
    thread.start()
    thread.join()


_process_limit = _ProcessLimit()


@cache
def _blas_libraries(with_scipy: bool) -> Any:
    """Looked up again once scipy, which brings a BLAS of its own, has been imported."""
    return ThreadpoolController().select(user_api="blas")
