"""Slow work runs on its own thread, once however many ask, and stops when nobody wants it."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, cast

from cachetools import TTLCache

from corrset.errors import CorrsetError

Result = TypeVar("Result")

# Long enough for every panel to hear of a failure, short enough to try a mended file again.
FAILURE_SECONDS = 3


class Store(Protocol):
    """Where finished results are kept. None stands for "not there"."""

    def get(self, key: str, /) -> Any: ...
    def set(self, key: str, value: Any, /) -> Any: ...


class FaultError(CorrsetError):
    """A failure that is corrset's own, and not the visitor's."""


class Abandoned(Exception):  # noqa: N818
    """Raised inside a job that nobody waits for any more."""


@dataclass(eq=False)
class Job:
    """Work under way, and what can be shown of it meanwhile."""

    stage: str
    wanted: Callable[[], bool]
    fraction: float | None = None
    partial: Any = None
    started: float = field(default_factory=time.monotonic)
    outcome: Future[Any] = field(default_factory=Future)

    def progress(self, stage: str, done: int, total: int) -> None:
        self._stop_if_abandoned()
        self.stage, self.fraction = stage, done / total if total else None

    def watch(self, partial: Any) -> None:
        self._stop_if_abandoned()
        self.partial = partial

    def _stop_if_abandoned(self) -> None:
        if not self.wanted():
            raise Abandoned


class Pending(Exception):  # noqa: N818
    """The result is not there yet; ask again."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Jobs:
    """The jobs under way, by the key of their result."""

    def __init__(self) -> None:
        self._running: dict[str, Job] = {}
        self._failures: TTLCache[str, CorrsetError] = TTLCache(256, FAILURE_SECONDS)
        self._lock = threading.Lock()

    def result(
        self, key: str, store: Store, job: Job, compute: Callable[[Job], Result], patience: float
    ) -> Result:
        """The stored result, or else `compute`'s. Raises Pending after `patience` seconds."""
        with self._lock:
            if (stored := store.get(key)) is not None:
                return cast(Result, stored)
            if failure := self._failures.get(key):
                raise copy(failure)
            if self._running.setdefault(key, job) is job:
                work = (key, store, job, compute)
                threading.Thread(target=self._run, args=work, daemon=True).start()
            job = self._running[key]
        if not wait([job.outcome], patience).done or isinstance(job.outcome.exception(), Abandoned):
            raise Pending(job)
        return cast(Result, job.outcome.result())

    def _run(self, key: str, store: Store, job: Job, compute: Callable[[Job], Any]) -> None:
        try:
            value = compute(job)
            with self._lock:
                store.set(key, value)
                del self._running[key]
            job.outcome.set_result(value)
        except Exception as error:
            failure = error if isinstance(error, Abandoned) else explained(error)
            with self._lock:
                del self._running[key]
                if not isinstance(failure, Abandoned):
                    # A copy, because the traceback would keep the job's arrays alive.
                    self._failures[key] = copy(failure)
            job.outcome.set_exception(failure)


def explained(error: Exception) -> CorrsetError:
    """What to tell a visitor about `error`. The details of a fault stay in the server's log."""
    if isinstance(error, CorrsetError):
        return error
    if isinstance(error, MemoryError):
        return CorrsetError("The server has too little memory for this. Try less data.")
    logging.getLogger("corrset").error("A request failed.", exc_info=error)
    return FaultError("Something went wrong inside corrset. The server's log has the details.")
