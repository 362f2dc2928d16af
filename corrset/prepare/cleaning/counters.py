"""Counters: meters and totals that only rise, until they restart."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.prepare.cleaning.cleaned import Cleaned

FEWEST_RISES = 10
# A counter may restart as often as daily. It falls in any other way only by a rare correction.
RISES_A_RESET, RISES_A_CORRECTION = 5, 25
# A restart falls below this share of the last value.
RESET_SHARE = 0.5


def with_counters(cleaned: Cleaned, *, keep_resets: bool) -> Cleaned:
    """Find the counters, and let each count on across its resets."""
    readings = cleaned.readings
    is_counter = _are_counters(readings.offsets, readings.values)
    if keep_resets or not is_counter.any():
        return replace(cleaned, is_counter=is_counter)
    continued, places = readings.values.copy(), []
    for position in np.flatnonzero(is_counter).tolist():
        times, values = cleaned.series(position)
        is_reset = values[1:] < RESET_SHARE * values[:-1]
        if is_reset.any():
            continued[readings.span(position)] = _continued(times, values, is_reset)
            places.append(readings.offsets[position] + 1 + np.flatnonzero(is_reset))
    if places:
        cleaned = cleaned.setting_aside(np.concatenate(places), "reset", "Counter resets bridged")
    return cleaned.with_values(continued, is_counter=is_counter)


def _continued(times: Array, values: Array, is_reset: Array) -> Array:
    """What was counted during a reset is unknown, so it takes the rate on either side."""
    steps, gaps = np.diff(values), np.diff(times)
    rates = np.interp(times[1:], times[1:][~is_reset], (steps / gaps)[~is_reset])
    lost = np.where(is_reset, rates * gaps - steps, 0)
    return np.asarray(values + np.cumulative_sum(lost, include_initial=True))


@kernel
def _are_counters(offsets: Array, values: Array) -> Array:
    is_counter = np.zeros(len(offsets) - 1, np.bool_)
    for series in range(len(is_counter)):
        rises = resets = corrections = negatives = 0
        for place in range(offsets[series] + 1, offsets[series + 1]):
            before, after = values[place - 1], values[place]
            rises += after > before
            resets += after < RESET_SHARE * before
            corrections += RESET_SHARE * before <= after < before
            negatives += after < 0
        needed = max(FEWEST_RISES, RISES_A_RESET * resets, RISES_A_CORRECTION * corrections)
        is_counter[series] = rises >= needed and not negatives
    return is_counter
