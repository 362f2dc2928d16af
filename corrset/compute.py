"""How numerical work runs: compiled serial kernels, spread over threads."""

import logging
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from threading import Lock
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
    return cast(Function, compiled)


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply `function` to `items` on all cores. An error or Ctrl-C drops the items not begun."""
    items = list(items)
    if len(items) <= 1:
        return [function(item) for item in items]
    with one_blas_thread, ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(function, items))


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


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("Compiling for this machine; later runs start sooner.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _announce_compiling()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileListener())
