"""What a fit maximises: the likelihood, with a few pseudo-readings of unlinked sensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from corrset.collection import Array
from corrset.sde.likelihood.filters import likelihood_of
from corrset.sde.likelihood.information import Information
from corrset.sde.likelihood.model import Model, Score
from corrset.sde.matrices import partial_correlation_of, symmetric
from corrset.sde.sensors.series import Sensor

PSEUDO_READINGS_A_SENSOR = 0.1
SCARCE_READINGS_A_SENSOR = 20


@dataclass(frozen=True, eq=False)
class Point:
    """The objective at one model. `gradient` is its gradient in the covariance."""

    model: Model
    precision: Array
    value: float
    gradient: Array
    score: Score
    information: Information
    converged: bool = False

    def in_precision(self, gradient: Array) -> Array:
        """A gradient in the covariance, as a gradient in the precision matrix."""
        return -symmetric(self.model.covariance @ gradient @ self.model.covariance)

    def debiased(self) -> Array:
        """The precision matrix after one Newton step in which every entry is free."""
        return self.precision + symmetric(self.information.solve(self.in_precision(self.gradient)))

    def debiased_partial_correlation(self) -> Array:
        """To first order, because the debiased matrix itself need not be definite."""
        root, partial = np.sqrt(self.precision.diagonal()), partial_correlation_of(self.precision)
        change = (self.debiased() - self.precision) / np.outer(root, root)
        growth = np.add.outer(change.diagonal(), change.diagonal()) / 2
        return np.asarray(partial - change - partial * growth)


class Objective:
    """The pseudo-readings keep the optimum positive definite however few the real ones are.

    `on_pass` is called before each pass over the readings. `calibration` scales the information.
    `prior_share` sets the number of pseudo-readings as a share of the readings a sensor.
    """

    def __init__(
        self,
        sensors: Sequence[Sensor],
        start: Model,
        on_pass: Callable[[], None],
        prior_share: float | None = None,
    ) -> None:
        self.likelihood = likelihood_of(sensors)
        self.start, self.on_pass = start, on_pass
        self.calibration = 1.0
        if prior_share is None:
            self.prior_weight = prior_weight(sensors)
        else:
            self.prior_weight = prior_share * len(self.likelihood.sensors) / len(sensors)

    def __call__(self, model: Model, precision: Array | None = None, parts: int = 1) -> Point:
        """Give `precision` where it has exact zeros, which inverting the model would lose."""
        self.on_pass()
        score = self.likelihood(model, parts)
        if precision is None:
            precision = symmetric(np.linalg.inv(model.covariance))
        unlinked, weight = self.start.covariance.diagonal(), self.prior_weight
        prior = np.linalg.slogdet(model.covariance)[1] + precision.diagonal() @ unlinked
        gradient = score.covariance + weight / 2 * ((precision * unlinked) @ precision - precision)
        information = Information.of(
            model.covariance, score.exposure, self.likelihood.instants, weight
        )
        value = score.value - weight / 2 * prior
        return Point(model, precision, value, gradient, score, information.scaled(self.calibration))


def prior_weight(sensors: Sequence[Sensor]) -> float:
    """The usual number of pseudo-readings."""
    smoothness = float(np.median([_smoothness(sensor) for sensor in sensors]))
    informative = np.median([len(sensor.times) for sensor in sensors]) / smoothness
    # Plentiful readings need fewer, and fewer blur tight relations less.
    need = np.clip(SCARCE_READINGS_A_SENSOR * len(sensors) / informative, 0.02, 1)
    return float(PSEUDO_READINGS_A_SENSOR * len(sensors) * smoothness * need)


def _smoothness(sensor: Sensor) -> float:
    """How many consecutive steps tell as much as one, which is many for a smooth curve."""
    steps = np.diff(sensor.values)
    persistence = np.clip(steps[1:] @ steps[:-1] / (steps @ steps), 0, 1 - 1e-9)
    return float(1 / np.sqrt(1 - persistence**2))
