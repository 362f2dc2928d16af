"""A sensor that freezes at one value, or stops reporting while others go on."""

import numpy as np

from corrset.collection import Array
from corrset.sde.compare.findings import Finding, Kind
from corrset.sde.compare.stretches import time_at
from corrset.sde.sensors.cleaning import moves
from corrset.sde.sensors.series import Sensor

# A lapse must last this many times the reference's longest, and this many readings.
LAPSE_MARGIN = 5
SHORTEST_LAPSE = 10


def frozen(reference: Sensor, later: Sensor) -> Finding | None:
    """The longest run of one value, if it is far longer than any in the reference."""
    if not moves(reference).any() or not len(later.times):
        return None
    start, end = _longest_rest(later)
    score = _score(end - start, int(np.ptp(_longest_rest(reference))))
    if score <= 1:
        return None
    began, ended, value = later.times[start], time_at(later.times, end), later.values[start]
    return Finding(later.name, Kind.FROZE, began, ended, np.nan, value, score)


def stopped(
    reference: Sensor, later: Sensor, reference_instants: Array, instants: Array
) -> Finding | None:
    """The longest silence, if it is far longer than any in the reference.

    A silence is counted in the `instants` at which any sensor was read, so that nights, weekends
    and outages of the whole system count for nothing.
    """
    since_first = reference_instants[np.searchsorted(reference_instants, reference.times[0]) :]
    start, end = _longest_silence(later, instants)
    score = _score(end - start, int(np.ptp(_longest_silence(reference, since_first))) + 1)
    if score <= 1:
        return None
    began, ended = instants[start], time_at(instants, end)
    return Finding(later.name, Kind.STOPPED, began, ended, np.nan, np.nan, score)


def _score(length: int, usual: int) -> float:
    return length / max(LAPSE_MARGIN * usual, SHORTEST_LAPSE)


def _longest_rest(sensor: Sensor) -> tuple[int, int]:
    cuts = np.concatenate([[0], np.flatnonzero(moves(sensor)) + 1, [len(sensor.times)]])
    longest = np.diff(cuts).argmax()
    return int(cuts[longest]), int(cuts[longest + 1])


def _longest_silence(sensor: Sensor, instants: Array) -> tuple[int, int]:
    read = np.concatenate([[-1], np.searchsorted(instants, sensor.times), [len(instants)]])
    longest = np.diff(read).argmax()
    return int(read[longest]) + 1, int(read[longest + 1])
