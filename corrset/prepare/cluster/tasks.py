"""Run tasks on a Dask cluster, and say so when it cannot run them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from corrset.errors import CorrsetError
from corrset.progress import Progress

CONNECT_SECONDS = 10.0
QUIET_SECONDS = 2.0
# Long enough for a cluster that starts its workers only when there is work.
WORKER_SECONDS = 300.0


def connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorrsetError(f"{address}: no Dask scheduler answers there ({error}).") from error


def run_tasks(
    client: Client,
    function: Callable[..., Any],
    tasks: Sequence[Iterable[Any]],
    stage: str,
    progress: Progress,
) -> list[Any]:
    """The results in order. Dask itself hands a lost worker's tasks to the others."""
    # Wrapped, so that Dask does not search the arguments for tasks of its own.
    futures = [
        client.submit(partial(function, *task), key=f"{function.__name__}-{uuid4()}")
        for task in tasks
    ]
    finished: SimpleQueue[Any] = SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    results: dict[str, Any] = {}
    try:
        progress(stage, 0, len(futures))
        while len(results) < len(futures):
            try:
                future = finished.get(timeout=QUIET_SECONDS)
            except Empty:
                _require_a_worker(client)
            else:
                results[future.key] = future.result()
                progress(stage, len(results), len(futures))
    except (KilledWorker, CancelledError, OSError) as error:
        raise CorrsetError(
            f"The cluster failed ({error}). Check that its workers have corrset, the files and "
            "enough memory; the same command then resumes."
        ) from error
    return [results[future.key] for future in futures]


def _require_a_worker(client: Client) -> None:
    if client.status != "running":
        raise ConnectionError("its scheduler has gone")
    if client.nthreads():
        return
    address = client.scheduler.address
    logging.getLogger(__name__).warning(
        "The cluster has no workers. Waiting up to %g seconds for one.", WORKER_SECONDS
    )
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError as error:
        raise CorrsetError(
            f"No worker joined the cluster. Start one with `dask worker {address}`; "
            "the same command then resumes."
        ) from error
