"""One BLAS thread while any fit runs: its products are too small to share out."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_fits = 0


@cache
def _controller() -> Any:
    # The kernels' BLAS is SciPy's own copy, which must be loaded to be found.
    import_module("scipy.linalg.cython_blas")
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first fit in sets it and the last out lifts it."""
    global _fits
    with _lock:
        if not _fits:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _fits += 1
    try:
        yield
    finally:
        with _lock:
            _fits -= 1
            if not _fits:
                _limit.close()
