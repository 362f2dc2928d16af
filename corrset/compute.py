"""How numerical work runs: compiled serial kernels, spread over threads."""

import logging
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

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
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(function, items))


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("Compiling for this machine; later runs start sooner.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _announce_compiling()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileListener())
