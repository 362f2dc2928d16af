"""Some of a collection's series, as the sensors of a precision matrix."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Collection, Readings

NETWORK_MEMBERS = 40


def as_sensors(collection: Collection, positions: Array) -> Collection:
    """The series at `positions`: at their own time stamps, unless folded shapes are compared."""
    ids, readings = collection.ids[positions], collection.readings
    folded = collection.preparation is not None and collection.preparation.axis_kind == "phase"
    if readings is None or folded:
        assert collection.rows is not None
        rows = collection.rows[positions]
        return Collection(ids, rows, name=collection.name, quantity=collection.quantity)
    starts, ends = readings.offsets[positions], readings.offsets[positions + 1]
    kept = np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])
    some = Readings(
        np.concatenate([[0], np.cumsum(ends - starts)]),
        readings.times[kept],
        readings.values[kept],
        bands=None if readings.bands is None else readings.bands[kept],
    )
    metadata = collection.metadata.iloc[:0]
    return replace(
        collection, ids=ids, rows=None, readings=some, metadata=metadata, preparation=None, notes=()
    )


def spread(positions: Array, count: int) -> Array:
    """At most `count` of `positions`, evenly spaced among them."""
    picks = np.linspace(0, len(positions) - 1, min(count, len(positions)))
    return np.asarray(positions[picks.round().astype(int)])


def moment(sensors: Collection, share: float) -> float:
    """The time that lies a `share` of the way through the sensors' readings."""
    if sensors.readings is None:
        assert sensors.rows is not None
        return float(round(share * sensors.rows.shape[1]))
    first, last = time_span(sensors)
    time = first + share * (last - first)
    # Whole seconds read better, wherever they are finer than a slider's step.
    return float(round(time)) if last - first > 10_000 else time


def time_span(sensors: Collection) -> tuple[float, float]:
    if sensors.readings is None:
        return 0, moment(sensors, 1)
    return float(sensors.readings.times.min()), float(sensors.readings.times.max())
