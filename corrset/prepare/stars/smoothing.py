"""A smoothing spline round the circle of phase, and how well it explains a fold.

The readings are binned by phase, and the curve f minimises

    Σ weight (value − f)² + stiffness Σ (Δ²f)² + tension Σ (Δf)²,

a banded system that costs O(bins). The stiffness is chosen by generalised cross-validation.
"""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel

# The widths, in cycles, of the finest detail that a curve may follow.
WIDTHS = np.geomspace(0.07, 0.002, 10)
# Across a gap longer than this, in cycles, tension keeps the curve from swinging.
TAUT_GAP = 0.1
# Plain cross-validation sometimes follows the noise, so each parameter is counted 1.4 times.
CAUTION = 1.4


class Fit(NamedTuple):
    """A smoothed fold. `curve[i]` lies at phase (i + 0.5) / len(curve)."""

    curve: Array
    score: float
    unexplained: float
    parameters: float
    effective_readings: float

    def log_chance(self) -> float:
        """The log of the chance that pure noise is fitted this well, by the tail of χ²."""
        freedom = self.effective_readings - self.parameters - 1
        gain = -freedom * np.log(self.unexplained) / self.parameters
        if gain < 2:
            return 0.0
        exponent = self.parameters * (gain - 1 - np.log(gain)) / 2
        return float(-exponent - np.log((gain - 1) * np.sqrt(np.pi * self.parameters)))


def smooth(
    times: Array,
    values: Array,
    weights: Array,
    frequency: float,
    bins: int,
    widths: Array = WIDTHS,
    caution: float = CAUTION,
) -> Fit:
    """The best spline through the fold. Of two folds, that with the lower score is the better."""
    curve = np.zeros(bins)
    quality = _smooth(times, values, weights, frequency, widths, caution, curve, _work_arrays(bins))
    return Fit(curve, *quality)


def scores(
    times: Array,
    values: Array,
    weights: Array,
    frequencies: Array,
    bins: int,
    widths: Array,
    caution: float,
) -> Array:
    """The score that `smooth` gives at each of `frequencies`, an array of any shape."""
    found = np.empty(frequencies.size)
    trials, curve = frequencies.flatten(), np.empty(bins)
    _score_each(times, values, weights, trials, widths, caution, curve, _work_arrays(bins), found)
    return found.reshape(frequencies.shape)


def _work_arrays(bins: int) -> Array:
    """Rows over two cycles: each bin's weight, weighted sum and fit, and three for LDLᵀ."""
    return np.zeros((6, 2 * bins + 2))


@kernel
def _score_each(
    times: Array,
    values: Array,
    weights: Array,
    frequencies: Array,
    widths: Array,
    caution: float,
    curve: Array,
    work: Array,
    found: Array,
) -> None:
    for trial in range(len(frequencies)):
        fit = _smooth(times, values, weights, frequencies[trial], widths, caution, curve, work)
        found[trial] = fit[0]


@kernel
def _smooth(
    times: Array,
    values: Array,
    weights: Array,
    frequency: float,
    widths: Array,
    caution: float,
    curve: Array,
    work: Array,
) -> tuple[float, float, float, float]:
    """Fill `curve`; return the other fields of its Fit."""
    bins = len(curve)
    total = squares = mean = 0.0
    for reading in range(len(times)):
        total += weights[reading]
        squares += weights[reading] ** 2
        mean += weights[reading] * values[reading]
    mean /= total
    # The effective number of readings is small where a few of them carry most of the weight.
    count = total**2 / squares

    masses, sums, fitted = work[0], work[1], work[2]
    for cell in range(bins):
        masses[cell] = sums[cell] = 0.0
    variance = 0.0
    for reading in range(len(times)):
        cycles = times[reading] * frequency
        cell = min(int((cycles - np.floor(cycles)) * bins), bins - 1)
        weight, value = weights[reading] * (bins / total), values[reading] - mean
        masses[cell] += weight
        sums[cell] += weight * value
        variance += weight * value * value
    # Two cycles are solved and the middle one is kept, which closes the circle.
    for cell in range(bins):
        masses[bins + cell], sums[bins + cell] = masses[cell], sums[cell]

    best = (np.inf, 1.0, 1.0, count)
    for width in widths:
        parameters = _solve(work, (width * bins) ** 4)
        if caution * parameters >= count or variance <= 0:
            break
        residual = variance
        for cell in range(bins // 2, bins // 2 + bins):
            residual += fitted[cell] * (fitted[cell] * masses[cell] - 2 * sums[cell])
        unexplained = max(residual / variance, 1e-12)
        score = count * (np.log(unexplained) - 2 * np.log(1 - caution * parameters / count))
        if score < best[0]:
            best = (score, unexplained, parameters, count)
            for cell in range(bins // 2, bins // 2 + bins):
                curve[cell % bins] = mean + fitted[cell]
    return best


@kernel
def _solve(work: Array, stiffness: float) -> float:
    """Solve the pentadiagonal system by LDLᵀ; return the hat matrix's trace over one cycle."""
    masses, sums, fitted = work[0], work[1], work[2]
    inverse_pivot, near, far = work[3], work[4], work[5]
    size = len(masses) - 2
    bins = size // 2
    tension = stiffness / (TAUT_GAP * bins) ** 2
    diagonal, beside = 6 * stiffness + 2 * tension, -4 * stiffness - tension

    # Names that end in 1 and 2 hold the values one and two cells back.
    coupling1 = near1 = far1 = far2 = forward1 = forward2 = 0.0
    for cell in range(size):
        inverse = 1 / (masses[cell] + diagonal - near1 * coupling1 - far2 * stiffness)
        forward = sums[cell] - near1 * forward1 - far2 * forward2
        coupling1 = beside - far1 * coupling1
        near1, far1, far2 = coupling1 * inverse, stiffness * inverse, far1
        forward1, forward2 = forward, forward1
        inverse_pivot[cell], near[cell], far[cell] = inverse, near1, far1
        fitted[cell] = forward * inverse

    # Going back, Takahashi's recurrence gives the inverse's diagonal along with the solution.
    trace = own1 = own2 = shared = 0.0
    for cell in range(size - 1, bins // 2 - 1, -1):
        fitted[cell] -= near[cell] * fitted[cell + 1] + far[cell] * fitted[cell + 2]
        with_second = -near[cell] * shared - far[cell] * own2
        shared = -near[cell] * own1 - far[cell] * shared
        own1, own2 = inverse_pivot[cell] - near[cell] * shared - far[cell] * with_second, own1
        if cell < bins // 2 + bins:
            trace += masses[cell] * own1
    return trace
