"""How numerical work runs: compiled serial kernels, spread over threads."""

import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code on disk.

    Kernels are serial and release the GIL, because concurrent `parallel=True` calls abort the
    process under numba's workqueue layer. Full fastmath is left off because it hides NaN.
    """
    compiled = numba.njit(nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")(
        function
    )
    try:
        compiled.enable_caching()
    except RuntimeError:
        logging.getLogger(__name__).debug("No writable folder for %s.", function.__name__)
    else:
        # numba watches only a kernel's own file, and would keep an outdated callee from another.
        compiled._cache._cache_file._source_stamp = _source_stamp(
            Path(function.__code__.co_filename).parent
        )
    return cast(Function, compiled)


@cache
def _source_stamp(folder: Path) -> bytes:
    """A kernel calls only kernels of its own folder or the one above."""
    sources = sorted([*folder.glob("*.py"), *folder.parent.glob("*.py")])
    return sha256(b"".join(path.read_bytes() for path in sources)).digest()


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply `function` to `items` on all cores. An error or Ctrl-C drops the items not begun.

    The calling thread takes its share, so `function` can report progress from it.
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

    with one_blas_thread, ThreadPoolExecutor(CORES) as pool:
        others = [pool.submit(work) for _ in range(min(CORES, len(waiting)) - 1)]
        work()
    for other in others:
        other.result()
    return results


class _OneBlasThread(ContextDecorator):
    """Holds BLAS to one thread while any caller is inside, since our own threads fill the cores.

    The setting is global, so callers are counted and the last one out restores it.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._callers = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit = _blas_libraries("scipy.linalg" in sys.modules).limit(limits=1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()


@cache
def _blas_libraries(with_scipy: bool) -> Any:
    """Looked up again once scipy, which brings a BLAS of its own, has been imported."""
    return ThreadpoolController().select(user_api="blas")


class _Compilations(event.Listener):  # type: ignore[misc]
    """Announces the first compilation, and keeps the time that all of them take."""

    def __init__(self) -> None:
        # numba compiles under one lock, so only nesting has to be counted.
        self._depth = 0
        self._spent_and_since: tuple[float, float | None] = (0.0, None)

    def on_start(self, _: object) -> None:
        spent = self._spent_and_since[0]
        if not self._depth:
            if not spent:
                logging.getLogger(__name__).info(
                    "Compiling for this machine; later runs skip this."
                )
            self._spent_and_since = spent, perf_counter()
        self._depth += 1

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._spent_and_since = perf_counter() - self.clock(), None

    def clock(self) -> float:
        """Seconds on a clock that stands still while compiling, for time limits."""
        spent, since = self._spent_and_since
        return (since or perf_counter()) - spent


_compilations = _Compilations()
event.register("numba:compile", _compilations)
working_clock = _compilations.clock
