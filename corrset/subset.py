"""Some of a collection's series, as the sensors of a precision matrix."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array, Collection, Prepared

NETWORK_MEMBERS = 40


def as_sensors(collection: Collection, positions: Array) -> Collection:
    """The series at `positions`: at their own time stamps, unless folded shapes are compared."""
    ids, readings = collection.ids[positions], collection.readings
    folded = isinstance(collection, Prepared) and collection.is_aligned
    if readings is None or folded:
        assert collection.rows is not None
        rows = collection.rows[positions]
        return Collection(ids, rows, name=collection.name, quantity=collection.quantity)
    some = collection.take(positions)
    return replace(some.unprepared() if isinstance(some, Prepared) else some, notes=())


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
