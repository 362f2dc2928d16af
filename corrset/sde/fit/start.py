"""A first model, from each sensor alone."""

from collections.abc import Sequence

import numpy as np

from corrset.collection import Array
from corrset.compute import kernel
from corrset.sde.likelihood.model import Model, variance_growth
from corrset.sde.sensors.series import Sensor

# The candidates for a sensor's noise variance, over the variance of its move in unit time.
NOISE_RATIOS = np.geomspace(1e-5, 300, 24)
# If less than this share of a level outlasts nearly every gap, noise cannot be told from movement,
# and none is fitted.
WHITE = 0.25
NO_NOISE = 1e-9


def unlinked_model(sensors: Sequence[Sensor], brownian: bool) -> Model:
    if brownian:
        variances = [np.mean(np.diff(s.values) ** 2 / np.diff(s.times)) for s in sensors]
        return Model(np.diag(variances), np.zeros(len(sensors)), 0.0)
    rates = np.median([moment_rates(sensor) for sensor in sensors], axis=0)
    fits = np.array([[fit_alone(sensor, rate) for sensor in sensors] for rate in rates])
    best = fits[:, :, 0].sum(axis=1).argmax()
    return Model(np.diag(fits[best, :, 1]), fits[best, :, 2], float(rates[best]))


def moment_rates(sensor: Sensor) -> Array:
    """The reversion that the first two autocorrelations suggest, without noise and with it."""
    values = sensor.values
    lagged = np.array([values[lag:] @ values[: len(values) - lag] for lag in range(3)])
    kept = lagged[1:] / np.maximum(lagged[:-1], 0.1 * lagged[0])
    return np.asarray(-np.log(np.clip(kept, 0.02, 1 - 1 / len(values))) / sensor.usual_gap)


def fit_alone(sensor: Sensor, rate: float) -> tuple[float, float, float]:
    """The best log-likelihood over the noise ratios, with its move and noise variances."""
    gaps, count = np.diff(sensor.times), len(sensor.times) - 1
    decay, growth = np.exp(-rate * gaps), variance_growth(rate, gaps) / variance_growth(rate, 1.0)
    squares, log_variances = np.zeros((2, len(NOISE_RATIOS)))
    _filter_ratios(sensor.values, decay, growth, NOISE_RATIOS, squares, log_variances)
    values = -(count * np.log(squares / count) + log_variances) / 2
    best = values.argmax()
    if np.mean(decay > WHITE) < 0.02:
        return values[0], squares[0] / count, NO_NOISE * squares[0] / count
    # The optimiser works in logarithms, and would be slow to notice that a tiny noise should grow.
    ratio = max(NOISE_RATIOS[best], min(NOISE_RATIOS[values >= values[best] - 0.05][-1], 0.01))
    return values[best], squares[best] / count, ratio * squares[best] / count


@kernel
def _filter_ratios(
    values: Array, decay: Array, growth: Array, ratios: Array, squares: Array, log_variances: Array
) -> None:
    """One scalar Kalman filter for each noise ratio. Sums go to the last two arrays."""
    mean, uncertainty, product = (
        np.full_like(ratios, values[0]),
        ratios.copy(),
        np.ones_like(ratios),
    )
    for k in range(len(decay)):
        for i in range(len(ratios)):
            forecast_variance = decay[k] * decay[k] * uncertainty[i] + growth[k]
            variance = forecast_variance + ratios[i]
            innovation = values[k + 1] - decay[k] * mean[i]
            squares[i] += innovation * innovation / variance
            product[i] *= variance
            mean[i] = decay[k] * mean[i] + forecast_variance / variance * innovation
            uncertainty[i] = forecast_variance / variance * ratios[i]
        # Logarithms are most of the cost, so one is taken for many readings.
        if k % 16 == 15 or k == len(decay) - 1:
            for i in range(len(ratios)):
                log_variances[i] += np.log(product[i])
                product[i] = 1.0
