"""A collection's series as sensors: each with its own times and values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from corrset import limits
from corrset.collection import Array, Collection, Readings, TimeRange
from corrset.errors import CorrsetError
from corrset.notes import Note
from corrset.readers.clock import parse_range, time_text
from corrset.sde.options import ModelOptions


@dataclass(frozen=True, eq=False)
class Sensor:
    """Times rise strictly, and values are finite."""

    name: str
    times: Array
    values: Array

    @cached_property
    def usual_gap(self) -> float:
        """The mean gap, with outages cut short."""
        gaps = np.diff(self.times)
        return float(np.minimum(gaps, 5 * np.quantile(gaps, 0.9)).mean())

    def during(self, start: float, end: float) -> Self:
        """The readings from `start` up to, but without, `end`."""
        first, last = np.searchsorted(self.times, [start, end])
        return replace(self, times=self.times[first:last], values=self.values[first:last])


def sensors_of(collection: Collection, options: ModelOptions) -> tuple[list[Sensor], list[Note]]:
    """Readings where there are any, else rows, whose times are then 0, 1, 2 and so on."""
    limits.SENSORS.check(len(collection), collection.name)
    notes = []
    if collection.readings is not None:
        series = [_read(collection.readings, position) for position in range(len(collection))]
        merged = len(collection.readings.times) - sum(len(times) for times, _ in series)
        if collection.readings.bands is not None:
            notes.append(Note("Readings left out, outside each series' fullest band", merged))
    else:
        rows = np.asarray(collection.rows, dtype=np.float64)
        series = [(np.flatnonzero(np.isfinite(row)) * 1.0, row[np.isfinite(row)]) for row in rows]
    prices = collection.quantity == "price" and not options.keep_prices
    if prices and all((values > 0).all() for _, values in series):
        series = [(times, np.log(values)) for times, values in series]
        notes.append(Note("Prices fitted by their logarithms"))
    named = zip(collection.ids, series, strict=True)
    sensors = [Sensor(str(name), times, values) for name, (times, values) in named]
    return sensors, [note for note in notes if note.count != 0]


def _read(readings: Readings, position: int) -> tuple[Array, Array]:
    span = readings.span(position)
    times, values = readings.times[span], readings.values[span]
    if readings.bands is None or not len(times):
        return times, values
    bands = readings.bands.codes[span] + 1
    fullest = bands == np.bincount(bands).argmax()
    return times[fullest], values[fullest]


def span_of(sensors: Sequence[Sensor]) -> tuple[float, float]:
    """The times of the first and the last reading."""
    ends = [sensor.times[[0, -1]] for sensor in sensors if len(sensor.times)]
    if not ends:
        raise CorrsetError("There are no readings to fit.")
    return float(np.min(ends)), float(np.max(ends))


def range_with_readings(
    collection: Collection, sensors: list[Sensor], between: TimeRange | None, name: str
) -> tuple[float, float]:
    """The ends of the time range that the option `name` gives. It must hold some readings."""
    if between is None:
        between = (None, None)
    start, end = parse_range(collection, between, name)
    first, last = (time_text(collection, time) for time in span_of(sensors))
    if not any(len(sensor.during(start, end).times) for sensor in sensors):
        raise CorrsetError(
            f"There are no readings from {_shown(between[0], 'the start')} to "
            f"{_shown(between[1], 'the end')}. The data run from {first} to {last}."
        )
    return start, end


def range_setting(collection: Collection, ends: tuple[float, float]) -> list[str | None]:
    """A parsed time range as text that reproduces it."""
    return [time_text(collection, time) if np.isfinite(time) else None for time in ends]


def _shown(time: Any, otherwise: str) -> str:
    return otherwise if time is None else str(time)
