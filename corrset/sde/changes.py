"""Find the sensors, and the links, whose relations changed."""

import math
from collections import defaultdict
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from corrset.collection import Collection, TimeRange
from corrset.compute import one_blas_thread
from corrset.errors import CorrsetError
from corrset.limits import TIMELINE_WINDOWS
from corrset.notes import Note
from corrset.progress import Progress, silent
from corrset.readers.clock import format_times
from corrset.readers.memory import as_collection
from corrset.sde.compare.monitor import Monitor, Span, labelled
from corrset.sde.compare.results import Changes, ChangeTimeline
from corrset.sde.options import ModelOptions
from corrset.sde.sensors.screening import TooLittleDataError
from corrset.sde.sensors.series import range_setting, range_with_readings, sensors_of, span_of

FALSE_ALARM_RATE = 0.01
DEFAULT_BASELINE_SHARE = 1 / 4
DEFAULT_WINDOW_SHARE = 1 / 8


@one_blas_thread()
def find_changes(
    data: Any,
    *,
    before: TimeRange,
    after: TimeRange,
    progress: Progress = silent,
    **model_options: bool,
) -> Changes:
    """Rank the sensors and links whose relations differ between two periods.

    A period is (start, end): it holds its start but not its end, and None leaves an end open.
    The alarm's threshold is calibrated on `before`, which should be normal operation.
    `data` and `model_options` are those of `estimate_precision`.
    """
    options, collection = ModelOptions(**model_options), as_collection(data)
    sensors, notes = sensors_of(collection, options)
    first = range_with_readings(collection, sensors, before, "before")
    second = range_with_readings(collection, sensors, after, "after")
    if max(first[0], second[0]) < min(first[1], second[1]):
        raise CorrsetError("The periods before and after overlap. End one where the other starts.")
    monitor = Monitor(collection, sensors, first, [second], options, progress)
    changes = monitor.compare(second, FALSE_ALARM_RATE)
    periods = {
        "before": range_setting(collection, first),
        "after": range_setting(collection, second),
    }
    notes += [*monitor.notes(), *labelled("Second period", changes.notes)]
    return replace(changes, notes=tuple(notes), settings=periods | asdict(options))


@one_blas_thread()
def change_timeline(
    data: Any,
    *,
    before: TimeRange | None = None,
    between: TimeRange | None = None,
    window: Any = None,
    step: Any = None,
    progress: Progress = silent,
    **model_options: bool,
) -> ChangeTimeline:
    """Score sliding windows, across the period `between`, against the period `before`.

    By default `before` is the first quarter of the time, a `window` is an eighth of it, and the
    `step` is half a window. Lengths are numbers on the data's clock or, for dates, such as "12h".
    """
    options, collection = ModelOptions(**model_options), as_collection(data)
    sensors, notes = sensors_of(collection, options)
    shown = range_with_readings(collection, sensors, between, "between")
    start, end = span_of([sensor.during(*shown) for sensor in sensors])
    first = (start, start + DEFAULT_BASELINE_SHARE * (end - start))
    if before is not None:
        first = range_with_readings(collection, sensors, before, "before")
    length = _length(collection, window, "window", DEFAULT_WINDOW_SHARE * (end - start))
    stride = _length(collection, step, "step", length / 2)
    windows = _windows(start, end, length, stride)

    def report(stage: str, done: int, total: int) -> None:
        progress("Comparing windows", len(results) + len(failures), len(windows))

    results: dict[int, Changes] = {}
    failures: list[TooLittleDataError] = []
    monitor = Monitor(collection, sensors, first, windows, options, report)
    for index, period in enumerate(windows):
        try:
            results[index] = monitor.compare(period, FALSE_ALARM_RATE / len(windows))
        except TooLittleDataError as error:
            failures.append(error)
    if not results:
        raise CorrsetError(f"No window can be compared; try longer ones. {failures[0]}")

    threshold = float(np.median([changes.threshold for changes in results.values()]))
    rescaled = {index: c.scores * threshold / c.threshold for index, c in results.items()}
    scores = pd.DataFrame(rescaled).T.reindex(range(len(windows)))
    scores = scores[[sensor.name for sensor in sensors if sensor.name in scores]]
    starts, ends = (_labels(collection, times, stride) for times in zip(*windows, strict=True))
    periods = {
        "before": range_setting(collection, first),
        "between": range_setting(collection, shown),
    }
    return ChangeTimeline(
        scores=scores.set_axis(ends.rename("end")),
        starts=starts.rename("start"),
        threshold=threshold,
        before=next(iter(results.values())).before,
        notes=(*notes, *monitor.notes(), *_window_notes(list(results.values()), len(windows))),
        settings=periods | {"window": length, "step": stride} | asdict(options),
    )


def _length(collection: Collection, value: Any, name: str, default: float) -> float:
    if value is None:
        return default
    try:
        length = float(value)
    except (TypeError, ValueError):
        length = math.nan
        if collection.time_kind == "datetime":
            length = pd.to_timedelta(value, errors="coerce").total_seconds()
    if not 0 < length < math.inf:
        example = "12h or 30min" if collection.time_kind == "datetime" else "500"
        raise CorrsetError(f"{name} must be a length of time, such as {example}, not {value!r}.")
    return length


def _windows(start: float, end: float, length: float, stride: float) -> list[Span]:
    """Counted back from the end, so that the newest readings are always in one.

    The first may begin a little before the data, as when eight days lack their first minute.
    """
    if not 0 < length <= end - start:
        raise CorrsetError("The window is longer than the data. Give a shorter one.")
    count = (end - start - length) / stride + 1
    TIMELINE_WINDOWS.check(count, "This step")
    ends = np.nextafter(end, np.inf) - stride * np.arange(int(count + 0.05))[::-1]
    return [(float(time - length), float(time)) for time in ends]


def _labels(collection: Collection, times: tuple[float, ...], stride: float) -> pd.Index:
    """Times without the digits that the distance between windows makes meaningless."""
    if collection.time_kind == "datetime" and stride >= 1800:
        return pd.Index(format_times(collection, 60 * np.round(np.divide(times, 60))))
    digits = max(0, 2 - math.floor(math.log10(stride)))
    return pd.Index(format_times(collection, np.round(times, digits)))


def _window_notes(results: list[Changes], windows: int) -> list[Note]:
    """The windows' notes, each kind told once."""
    kinds = defaultdict(list)
    for note in (note for changes in results for note in changes.notes):
        kinds[note.kind].append(note)
    notes = [Note("windows had too little data to be scored", windows - len(results))]
    for text, same in kinds.items():
        ids = tuple(dict.fromkeys(name for note in same for name in note.ids))
        most = max(note.count or 0 for note in same)
        counted = f"Up to {most:,} {text}" if most else text
        notes.append(Note(f"In {len(same):,} of {windows:,} windows. {counted}", ids=ids))
    return [note for note in notes if note.count != 0]
