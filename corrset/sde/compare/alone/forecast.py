"""Where a series may be at other times, given how it wandered in the reference.

The reference is reduced to a few block means. These are modelled as a mean-reverting process
plus noise around an unknown mean, and forecast by kriging.
"""

import numpy as np

from corrset.collection import Array

BLOCKS = 48
# Rates of reversion, in units of one over the reference's length. The first is a random walk.
RATES = np.array([0.01, 0.3, 1, 2, 4, 8, 16, 32, 64])
# The variance that wandering adds from one block to the next, over that of a block's noise.
RATIOS = np.geomspace(1e-4, 1e2, 19)
# A fit is plausible while its log-likelihood is within this of the best.
PLAUSIBLE = 2.0
# A trend in the reference may go on or stop, so going on counts as this many standard errors.
TREND_Z = 4.0
KNOTS = 64


class Forecast:
    """Of all the fits that are plausible, the one that wanders furthest.

    A short reference cannot rule out slow wandering, and real sensors nearly always have some.
    `block` is the number of readings in a block, and `noise` the variance of a block's noise.
    """

    def __init__(self, times: Array, values: Array) -> None:
        self._start, self._length = times[0], times[-1] - times[0]
        self.block = block = -(-len(values) // BLOCKS)
        latest = slice(len(values) % block, None)
        self._times = self._scaled(times[latest]).reshape(-1, block).mean(axis=1)
        self._means = values[latest].reshape(-1, block).mean(axis=1)
        self._trend = np.polyfit(self._times, self._means, 1)[0]
        self._rate, self._ratio, self.noise = self._furthest_fit()

    def at(self, times: Array) -> tuple[Array, Array]:
        """The mean and the variance of the wandering part at `times`."""
        scaled = self._scaled(times)
        knots = np.linspace(scaled[0], scaled[-1], KNOTS)
        count = len(self._times)
        # The last row and column make the weights add up to one, as the mean is unknown.
        system = np.ones((count + 1, count + 1))
        system[:-1, :-1] = self._ratio * self._variogram(self._rate, self._times) - np.eye(count)
        system[-1, -1] = 0
        targets = np.vstack([self._ratio * self._variogram(self._rate, knots), np.ones(KNOTS)])
        weights = np.linalg.solve(system, targets)
        variance = self.noise * (weights * targets).sum(axis=0)
        beyond = np.maximum(np.abs(knots - 0.5) - 0.5, 0)
        variance += (self._trend * beyond / TREND_Z) ** 2
        mean = self._means @ weights[:-1]
        return np.interp(scaled, knots, mean), np.interp(scaled, knots, variance)

    def _scaled(self, times: Array) -> Array:
        return np.asarray((times - self._start) / self._length)

    def _variogram(self, rate: Array | float, times: Array) -> Array:
        """Half the variance of the move from each block to each of `times`, for a ratio of 1."""
        distance = np.abs(np.subtract.outer(self._times, times))
        return np.asarray(-np.expm1(-rate * distance) * len(self._times) / (2 * rate))

    def _furthest_fit(self) -> tuple[float, float, float]:
        """The rate, ratio and noise, by the likelihood of the means' differences from theirs."""
        count = len(self._times)
        contrasts = np.linalg.qr(np.ones((count, 1)), mode="complete")[0][:, 1:]
        covariances = -contrasts.T @ self._variogram(RATES[:, None, None], self._times) @ contrasts
        eigenvalues, vectors = np.linalg.eigh(covariances)
        squares = (self._means @ contrasts @ vectors) ** 2
        variances = 1 + RATIOS[:, None, None] * eigenvalues
        noise = (squares / variances).mean(axis=2) + np.finfo(float).tiny
        likelihood = -((count - 1) * np.log(noise) + np.log(variances).sum(axis=2)) / 2
        # How far each fit wanders in the length of the reference.
        reach = noise * RATIOS[:, None] * -np.expm1(-RATES) / RATES
        reach[likelihood < likelihood.max() - PLAUSIBLE] = -1
        ratio, rate = np.unravel_index(reach.argmax(), reach.shape)
        return float(RATES[rate]), float(RATIOS[ratio]), float(noise[ratio, rate])
