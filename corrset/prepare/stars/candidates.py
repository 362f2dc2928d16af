"""Propose the few frequencies whose evidence is worth computing."""

import numpy as np

from corrset.collection import Array
from corrset.prepare.stars.evidence import fourier_design
from corrset.prepare.stars.noise import RedNoise
from corrset.prepare.stars.periodogram import FrequencyGrid, highest_peaks, periodogram
from corrset.prepare.stars.signal import Signal
from corrset.prepare.stars.smoothing import WIDTHS, scores

PEAKS = 24
FINALISTS, HIGHEST_PEAKS = 3, 2
SCREENING_WIDTHS = np.array([0.03, 0.01])
# Among so many trials, a flexible curve would fit some wrong fold by luck.
CAUTION = 2.0
# The slow search covers this many of the grid's steps, which is 32 cycles in the time span.
SLOW_STEPS = 128
# Frequencies that drift apart by less than this many cycles in the time span give the same fold.
SAME_FOLD = 0.1
# Those that drift apart by more than this lie on different peaks.
PEAK_WIDTH = 0.5


def best_folds(signal: Signal, grid: FrequencyGrid) -> Array:
    """The frequencies at which a spline fits the fold best, and after them the highest peaks.

    The highest peak of a periodogram is often a daily alias, or a harmonic of a narrow eclipse.
    So many peaks are tried, along with the frequencies that they may be harmonics of.
    """
    peaks = grid.at(highest_peaks(periodogram(*signal, grid), PEAKS))
    trials = np.concatenate([peaks, peaks / 2, peaks[:6] / 3, peaks[:6] / 4])
    trials = trials[trials >= grid.lowest]
    trials = _best_near(signal, grid, trials, np.linspace(-0.12, 0.12, 5), 64, SCREENING_WIDTHS)
    finalists = _distinct(signal, trials)[:FINALISTS]
    finalists = _best_near(signal, grid, finalists, np.linspace(-0.06, 0.06, 7), 128, WIDTHS[:7])
    return _distinct(signal, np.append(finalists, peaks[:HIGHEST_PEAKS]), PEAK_WIDTH)


def slow_peaks(signal: Signal, grid: FrequencyGrid, noise: RedNoise) -> Array:
    """The long periods' frequencies at which a sine stands out most from `noise`.

    This periodogram is whitened and has a floating mean, since a few cycles seen between seasonal
    gaps mislead the plain one.
    """
    design = fourier_design(signal, grid.step, SLOW_STEPS)
    noise.whiten(signal, design)
    means = design[:, 0] @ design / np.linalg.norm(design[:, 0])

    def products(one: slice, other: slice) -> Array:
        sums: Array = np.einsum("ij,ij->j", design[:, one], design[:, other])
        sums -= means[one] * means[other]
        return sums

    cos, sin, values = slice(1, -1, 2), slice(2, -1, 2), slice(-1, None)
    cc, ss, cs = products(cos, cos), products(sin, sin), products(cos, sin)
    yc, ys = products(cos, values), products(sin, values)
    power = (ss * yc**2 + cc * ys**2 - 2 * cs * yc * ys) / np.maximum(cc * ss - cs**2, 1e-30)
    tops = highest_peaks(power, SLOW_STEPS)
    before, top, after = power[tops - 1], power[tops], power[tops + 1]
    frequencies: Array = grid.step * (
        1 + tops + (after - before) / (2 * (2 * top - before - after))
    )
    return frequencies[grid.covers(frequencies)][:FINALISTS]


def _distinct(signal: Signal, frequencies: Array, cycles: float = SAME_FOLD) -> Array:
    """The frequencies that drift at least `cycles` from all earlier ones over the time span."""
    drifts = np.abs(frequencies[:, None] - frequencies) * signal.days[-1]
    distinct: Array = frequencies[~np.tril(drifts < cycles, -1).any(axis=1)]
    return distinct


def _best_near(
    signal: Signal, grid: FrequencyGrid, frequencies: Array, shifts: Array, bins: int, widths: Array
) -> Array:
    """The best of the trials that lie `shifts` cycles from each frequency, in order of merit."""
    trials = np.clip(frequencies[:, None] + shifts / signal.days[-1], grid.lowest, grid.highest)
    found = scores(*signal, trials, bins, widths, CAUTION)
    order = found.min(axis=1).argsort(kind="stable")
    best: Array = trials[order, found.argmin(axis=1)[order]]
    return best
