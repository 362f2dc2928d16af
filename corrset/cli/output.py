"""Results go to stdout; notes and progress go to stderr."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from corrset.progress import Progress

QUIET_SECONDS = 0.5


def print_json(result: Mapping[str, Any]) -> None:
    """Print `result`, which may hold NumPy arrays. NaN becomes null."""
    import orjson

    # As bytes, because JSON is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(orjson.dumps(result, default=lambda array: array.tolist()) + b"\n")


def print_notes(notes: Iterable[object]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A Progress that draws a bar for each stage that lasts long enough to wait for."""
    from tqdm import tqdm

    bars: list[Any] = []

    def show(stage: str, done: int, total: int) -> None:
        if not bars or bars[0].desc != stage:
            close()
            bars.append(tqdm(desc=stage, delay=QUIET_SECONDS, leave=False))
        bars[0].total = total
        bars[0].update(done - bars[0].n)

    def close() -> None:
        if bars:
            bars.pop().close()

    try:
        yield show
    finally:
        close()
