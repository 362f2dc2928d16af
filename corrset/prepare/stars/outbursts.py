"""Single outbursts, such as supernovae and flares: recognised, smoothed and aligned on the peak."""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.prepare.stars.photometry import Band
from corrset.prepare.stars.smoothing import smooth

# A rise and a fall must explain this share of the flux's variance, and this much more than a rise
# or a fall alone.
EXPLAINED, BEYOND_MONOTONE = 0.9, 0.02
# One or two bright readings are likelier a cosmic ray, so three must reach a quarter of the peak.
FEWEST_BRIGHT, BRIGHT_SHARE = 3, 0.25
# Outbursts are compared for at most this many durations before and after their peaks.
LONGEST_REACH = np.array([1.0, 3.0])
# The share of the outbursts that may be left out at each end, so that the others overlap longer.
SPARED_SHARE = 0.03
BINS = 1_024
WIDTHS = np.geomspace(0.04, 0.001, 10)


class Outburst(NamedTuple):
    """An outburst's smoothed curve, on the scale of the band's values, at days since its `peak`.

    `duration` is the days that it was seen above half of its height. `used` marks the readings
    near the peak, to which the curve was fitted.
    """

    peak: float
    duration: float
    days: Array
    curve: Array
    used: Array


def is_outburst(band: Band) -> bool:
    """Whether the flux rises once and falls once, judged by isotonic regression."""
    flux = band.brightness(band.values)
    heights = flux - flux.min()
    if np.count_nonzero(heights > BRIGHT_SHARE * heights.max()) < FEWEST_BRIGHT:
        return False
    rising = _rising_errors(flux, band.weights)
    falling = _rising_errors(flux[::-1].copy(), band.weights[::-1].copy())[::-1]
    total = band.weights @ (flux - np.average(flux, weights=band.weights)) ** 2
    error, monotone_error = (rising + falling).min(), min(rising[-1], falling[0])
    return bool(error < min((1 - EXPLAINED) * total, monotone_error - BEYOND_MONOTONE * total))


def outburst_of(band: Band) -> Outburst:
    """The curve round the peak of a band that `is_outburst`."""
    top, duration = _top_and_duration(band.days, band.brightness(band.values))
    # The spline must not spend its detail on a long, quiet baseline.
    ends = band.days.searchsorted(top + 2 * LONGEST_REACH * [-duration, duration])
    used = np.zeros(len(band), bool)
    used[max(ends[0] - 1, 0) : ends[1] + 1] = True
    days = band.days[used]
    # The spline runs round a circle. The readings fill half of it, which leaves their ends free.
    span = days[-1] - days[0]
    near = days - days[0], band.values[used], band.weights[used]
    curve = smooth(*near, 0.5 / span, BINS, WIDTHS).curve[: BINS // 2]
    curve_days = days[0] + (np.arange(len(curve)) + 0.5) * span / len(curve)
    peak, duration = _top_and_duration(curve_days, band.brightness(curve))
    return Outburst(peak, duration, curve_days - peak, curve, used)


def shared_reach(outbursts: list[Outburst]) -> tuple[float, float]:
    """The days before and after the peak over which nearly all of these outbursts were seen."""
    seen = np.abs([(each.days[0], each.days[-1]) for each in outbursts])
    longest = LONGEST_REACH * np.median([each.duration for each in outbursts])
    usual = np.minimum(np.median(seen, axis=0), longest)
    # A few outbursts that were barely seen must not cut all the others short.
    before, after = np.clip(np.quantile(seen, SPARED_SHARE, 0, method="lower"), usual / 4, longest)
    return float(before), float(after)


def _top_and_duration(days: Array, flux: Array) -> tuple[float, float]:
    """The day of the highest flux, and the days between the half heights on either side of it."""
    top = int(flux.argmax())
    half = (flux[top] + flux.min()) / 2
    # Seen from the top, the running minimum falls steadily, so it can be interpolated.
    start, end = (
        np.interp(-half, -np.minimum.accumulate(flux[side]), days[side])
        for side in (slice(top, None, -1), slice(top, None))
    )
    return float(days[top]), float(end - start)


def _rising_errors(values: Array, weights: Array) -> Array:
    """The squared error of the best rising fit to the first 0, 1, 2 and so on of `values`."""
    errors = np.zeros(len(values) + 1)
    _pool_adjacent_violators(values, weights, np.empty((2, len(values))), errors)
    return errors


@kernel
def _pool_adjacent_violators(values: Array, weights: Array, pools: Array, errors: Array) -> None:
    means, masses, count = pools[0], pools[1], 0
    for reading in range(len(values)):
        mean, mass, error = values[reading], weights[reading], errors[reading]
        while count and means[count - 1] > mean:
            count -= 1
            joined = mass + masses[count]
            error += mass * masses[count] / joined * (mean - means[count]) ** 2
            mean, mass = (mass * mean + masses[count] * means[count]) / joined, joined
        means[count], masses[count], errors[reading + 1] = mean, mass, error
        count += 1
