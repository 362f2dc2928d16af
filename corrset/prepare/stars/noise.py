"""Red noise: light that wanders without a period, and its likelihood by a Kalman filter.

A reading is a Matérn process plus white noise of variance `scale` / weight. Two readings that lie
u time scales apart have the covariance `scale` × exp(−u) (c₀ + c₁ u + c₂ u² / 2). So the filter's
state has three entries, and between readings it is multiplied by

              | 1  u  u²/2 |
    exp(−u) × | 0  1  u    |
              | 0  0  1    |
"""

from typing import NamedTuple

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.prepare.stars.signal import Signal

# The c of Matérn 1/2 (a damped random walk), 3/2 and 5/2, from the roughest to the smoothest.
PROCESSES = np.array([[1, 0, 0], [1, 1, 0], [1, 1, 2 / 3]])
# The process's variance over the white noise's. The first is as good as white noise alone.
RATIOS = np.array([1e-3, 0.1, 0.5, 2, 8, 40, 300, 1e4])
MODELS = len(PROCESSES) * len(RATIOS)
TIME_SCALES = 6
# A finer grid follows round the best ratio, since on dense data a poor null favours any period.
FINER_RATIOS = 2 ** np.linspace(-3, 4, len(RATIOS))

Triple = tuple[float, float, float]
# The upper triangle of a symmetric 3 × 3 matrix, row by row.
Triangle = tuple[float, float, float, float, float, float]


class RedNoise(NamedTuple):
    """One model of the noise. `covariance` holds its c, and `rate` is 1 / its time scale."""

    rate: float
    covariance: Triple
    scale: float

    def whiten(self, signal: Signal, columns: Array) -> float:
        """Replace each column by its standardised innovations; return log det of the covariance."""
        states = np.zeros((3, columns.shape[1]))
        return _whiten(signal.days, signal.weights, self.rate, self.covariance, columns, states)


def likeliest_noise(signal: Signal, residuals: Array) -> RedNoise:
    """The model under which `residuals` are likeliest.

    Time scales run from the gaps between the closer readings up to the whole time span.
    """
    shortest = np.sort(np.diff(signal.days))[len(residuals) // 4]
    factor = (signal.days[-1] / shortest) ** (1 / (TIME_SCALES - 1))
    best = _likeliest(signal, residuals, factor ** -np.arange(TIME_SCALES) / shortest, RATIOS)
    rates = best.rate * factor ** np.array([-1 / 3, 0, 1 / 3])
    return _likeliest(signal, residuals, rates, best.covariance[0] * FINER_RATIOS)


def _likeliest(signal: Signal, residuals: Array, rates: Array, ratios: Array) -> RedNoise:
    covariances = (PROCESSES.T[:, :, None] * ratios).reshape(3, MODELS)
    work = np.zeros((len(rates), 15, MODELS))
    work[:, 2], work[:, 12:] = 1, covariances
    for rate, own in zip(rates, work, strict=True):
        _filter_all(signal.days, signal.weights, residuals, rate, own.ravel())
    scales = work[:, 0] / len(residuals) + 1e-12
    row, model = divmod(int(np.argmin(len(residuals) * np.log(scales) + work[:, 1])), MODELS)
    return RedNoise(rates[row], tuple(covariances[:, model]), scales[row, model])


@kernel
def _transition(gap: float, rate: float) -> Triple:
    """The first row of the matrix that carries the state over `gap` days."""
    # The cap keeps the decay from becoming a subnormal number, which is slow.
    lag = min(gap * rate, 30.0)
    decay = np.exp(-lag)
    return decay, decay * lag, decay * lag * lag / 2


@kernel
def _advance(transition: Triple, state: Triple) -> Triple:
    a, b, c = transition
    return a * state[0] + b * state[1] + c * state[2], a * state[1] + b * state[2], a * state[2]


@kernel
def _observe(
    transition: Triple, known: Triangle, covariance: Triple, white: float
) -> tuple[Triangle, Triple, float, float]:
    """Take in one reading. `known` is the covariance of the filter's estimate of the state.

    Returns the new `known`, the gains, and the variance of the innovation and its reciprocal.
    """
    first = _advance(transition, (known[0], known[1], known[2]))
    second = _advance(transition, (known[1], known[3], known[4]))
    third = _advance(transition, (known[2], known[4], known[5]))
    top = _advance(transition, (first[0], second[0], third[0]))
    middle = _advance(transition, (first[1], second[1], third[1]))
    unknown = covariance[0] - top[0], covariance[1] - top[1], covariance[2] - top[2]
    variance = unknown[0] + white
    precision = 1 / variance
    gains = unknown[0] * precision, unknown[1] * precision, unknown[2] * precision
    known = (
        top[0] + gains[0] * unknown[0],
        top[1] + gains[0] * unknown[1],
        top[2] + gains[0] * unknown[2],
        middle[1] + gains[1] * unknown[1],
        middle[2] + gains[1] * unknown[2],
        transition[0] * third[2] + gains[2] * unknown[2],
    )
    return known, gains, variance, precision


@kernel
def _filter_all(days: Array, weights: Array, residuals: Array, rate: float, work: Array) -> None:
    """Filter with all models of one time scale at once.

    `work` holds 15 rows of MODELS numbers: the sums of squared innovations, the log determinants,
    the product of the variances not yet added to those, 3 rows of states, 6 of `known` and 3 of
    covariances. They lie at fixed distances in a flat array, so the loop over models vectorises.
    """
    n = MODELS
    for reading in range(len(days)):
        transition = _transition(days[reading] - days[max(reading - 1, 0)], rate)
        white, residual = 1 / weights[reading], residuals[reading]
        for m in range(n):
            known = (
                work[6 * n + m], work[7 * n + m], work[8 * n + m],
                work[9 * n + m], work[10 * n + m], work[11 * n + m],
            )  # fmt: skip
            covariance = work[12 * n + m], work[13 * n + m], work[14 * n + m]
            known, gains, variance, precision = _observe(transition, known, covariance, white)
            work[6 * n + m], work[7 * n + m], work[8 * n + m] = known[0], known[1], known[2]
            work[9 * n + m], work[10 * n + m], work[11 * n + m] = known[3], known[4], known[5]
            state = _advance(transition, (work[3 * n + m], work[4 * n + m], work[5 * n + m]))
            innovation = residual - state[0]
            work[3 * n + m] = state[0] + gains[0] * innovation
            work[4 * n + m] = state[1] + gains[1] * innovation
            work[5 * n + m] = state[2] + gains[2] * innovation
            work[m] += innovation * innovation * precision
            work[2 * n + m] *= variance
        # Logarithms are slow, so the variances are multiplied for as long as they cannot overflow.
        if reading % 32 == 31 or reading == len(days) - 1:
            for m in range(n):
                work[n + m] += np.log(work[2 * n + m])
                work[2 * n + m] = 1


@kernel
def _whiten(
    days: Array, weights: Array, rate: float, covariance: Triple, columns: Array, states: Array
) -> float:
    firsts, seconds, thirds = states[0], states[1], states[2]
    known, log_determinant = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0), 0.0
    for reading in range(len(days)):
        transition = _transition(days[reading] - days[max(reading - 1, 0)], rate)
        white = 1 / weights[reading]
        known, gains, variance, precision = _observe(transition, known, covariance, white)
        log_determinant += np.log(variance)
        row, standardising = columns[reading], np.sqrt(precision)
        for column in range(len(row)):
            state = _advance(transition, (firsts[column], seconds[column], thirds[column]))
            innovation = row[column] - state[0]
            firsts[column] = state[0] + gains[0] * innovation
            seconds[column] = state[1] + gains[1] * innovation
            thirds[column] = state[2] + gains[2] * innovation
            row[column] = innovation * standardising
    return log_determinant
