"""A periodic star's shape: folded, cleaned, smoothed, and shifted to a common phase 0."""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.prepare.stars.photometry import Band
from corrset.prepare.stars.smoothing import smooth

PHASES = 256
MOST_BINS = 4_096
WIDEST_GAP = 0.4
# A wider gap is allowed if the star fades into it: both its edges lie in the lowest third of the
# flux. The star is then too faint to see there, and its light is close to that at the edges.
WIDEST_FAINT_GAP, FAINT_SHARE = 0.75, 1 / 3
# Smoothed and aligned, noise looks like a sine and would match all other noise. So a fold is kept
# only if white noise would give as clear a one less often than this.
FALSE_ALARMS = 1e-3


class Fold(NamedTuple):
    """A band folded at a period.

    `curve` is on the scale of the band's values, and starts at phase 0, which falls on day `epoch`.
    `used` marks the readings that it was fitted to, and `quality` is the share of their variance
    that it explains. `gap` is the widest stretch of phase without readings.
    """

    curve: Array
    epoch: float
    used: Array
    quality: float
    gap: float
    is_covered: bool
    is_flat: bool


def fold(band: Band, period: float, length: int = PHASES) -> Fold:
    """The band's smoothed shape at `length` phases. `period` is in days."""
    days = band.days - band.days[0]
    cycles = days / period
    phases = cycles - np.floor(cycles)
    order = phases.argsort()
    inlying, used = np.empty((2, len(band)), bool)
    _mark_inliers(band.values[order], np.empty(len(band)), inlying)
    used[order] = inlying

    bins = min(max(length, PHASES), MOST_BINS)
    fit = smooth(days[used], band.values[used], band.weights[used], 1 / period, bins)
    brightness = band.brightness(fit.curve)
    gap, edges = _widest_gap(phases[order])
    at_edges = brightness[(edges * bins).astype(int) % bins]
    fades = gap > WIDEST_GAP and at_edges.max() - brightness.min() < FAINT_SHARE * np.ptp(
        brightness
    )

    origin = _phase_zero(brightness)
    cells = (origin + np.arange(length) * (bins / length)) % bins
    return Fold(
        curve=np.interp(cells, np.arange(bins + 1), np.append(fit.curve, fit.curve[0])),
        epoch=band.days[0] + (origin + 0.5) / bins * period,
        used=used,
        quality=1 - fit.unexplained,
        gap=gap,
        is_covered=gap <= (WIDEST_FAINT_GAP if fades else WIDEST_GAP),
        is_flat=fit.log_chance() > np.log(FALSE_ALARMS),
    )


def _widest_gap(phases: Array) -> tuple[float, Array]:
    """The widest gap among sorted phases, round the circle, and the phases at its two edges."""
    closed = np.append(phases, phases[0] + 1)
    gaps = closed[1:] - closed[:-1]
    widest = gaps.argmax()
    return float(gaps[widest]), closed[widest : widest + 2]


@kernel
def _mark_inliers(values: Array, medians: Array, inlying: Array) -> None:
    """Compare `values`, in order of phase, with the running median of five.

    A running median follows an eclipse or a steep rise, which a clip about the mean would cut off.
    """
    count = len(values)
    lowest, highest, scatter = np.inf, -np.inf, 0.0
    for here in range(count):
        first, second = values[here - 4], values[here - 3]
        fourth, fifth = values[here - 1], values[here]
        low = max(min(first, second), min(fourth, fifth))
        high = min(max(first, second), max(fourth, fifth))
        median = max(min(low, high), min(max(low, high), values[here - 2]))
        medians[here - 2] = median
        lowest, highest = min(lowest, median), max(highest, median)
        scatter += abs(values[here - 2] - median) / count
    # Seven mean deviations from such a median are about five standard deviations.
    reach = 7 * scatter + (highest - lowest) / 2
    for here in range(count):
        inlying[here] = abs(values[here] - medians[here]) <= reach


def _phase_zero(curve: Array) -> float:
    """The cell, with its fraction, of maximum light or of an eclipser's deepest minimum."""
    centred = curve - curve.sum() / len(curve)
    first, second = np.abs(np.fft.rfft(centred)[1:3])
    skewness = len(curve) ** 0.5 * (centred * centred) @ centred / ((centred @ centred) ** 1.5 or 1)
    # Eclipsers dip twice a cycle, or briefly; pulsating stars do neither.
    is_eclipser = skewness < -0.7 or (second > first and skewness < 0.3)
    heights = -centred if is_eclipser else centred
    top = int(heights.argmax())
    before, peak, after = heights[top - 1], heights[top], heights[(top + 1) % len(heights)]
    bend = 2 * peak - before - after
    return top + (float((after - before) / (2 * bend)) if bend > 0 else 0.0)
