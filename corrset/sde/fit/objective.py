"""What a fit maximises: the likelihood, with a few pseudo-readings of unlinked sensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrset.collection import Array
from corrset.sde.likelihood.filters import likelihood_of
from corrset.sde.likelihood.information import Information
from corrset.sde.likelihood.model import Model, Score
from corrset.sde.matrices import inverse, symmetric
from corrset.sde.sensors.series import Sensor

# There are this many pseudo-readings for each sensor in the network while readings are scarce,
# which is up to the second number for each sensor.
PSEUDO_READINGS_A_SENSOR = 0.1
SCARCE_READINGS_A_SENSOR = 20


@dataclass(frozen=True, eq=False)
class Point:
    """The objective at one model, whose covariance is precision⁻¹ + loadings loadings′.

    `precision` holds the links, and `loadings` has a column for each common factor. `gradient` is
    in the covariance, and `information` is about `precision`, as if the factors were observed.
    """

    model: Model
    precision: Array
    loadings: Array
    value: float
    gradient: Array
    score: Score
    information: Information
    converged: bool = False

    @cached_property
    def own_covariance(self) -> Array:
        """The covariance of what the factors leave."""
        return inverse(self.precision)

    def in_precision(self, gradient: Array) -> Array:
        """A gradient in the covariance, as a gradient in the precision matrix."""
        return -symmetric(self.own_covariance @ gradient @ self.own_covariance)

    def debiased(self) -> Array:
        """The precision matrix after one Newton step in which every entry is free."""
        return self.precision + symmetric(self.information.solve(self.in_precision(self.gradient)))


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

    def __call__(self, model: Model, parts: int = 1) -> Point:
        """The objective at a model with every link and no factors."""
        no_factors = np.empty((self.likelihood.size, 0))
        return self._point(model, inverse(model.covariance), no_factors, parts)

    def of_network(self, model: Model, precision: Array, loadings: Array) -> Point:
        """The objective at these links and factors, with the noise and reversion of `model`."""
        covariance = inverse(precision) + loadings @ loadings.T
        return self._point(replace(model, covariance=covariance), precision, loadings)

    def information(self, model: Model, score: Score, own_covariance: Array) -> Information:
        """About the inverse of `own_covariance`, if the factors that add the rest were observed.

        The readings tell little about links along a factor, and the true information would be
        ill-conditioned there. So those directions count as seen in the mean number of readings.
        """
        exposure = score.exposure
        if own_covariance is not model.covariance:
            readings = np.vdot(exposure, model.covariance) / len(exposure)
            exposure = exposure + readings * (inverse(own_covariance) - inverse(model.covariance))
        instants = self.likelihood.instants
        found = Information.of(own_covariance, exposure, instants, self.prior_weight)
        return found.scaled(self.calibration)

    def _point(self, model: Model, precision: Array, loadings: Array, parts: int = 1) -> Point:
        self.on_pass()
        score = self.likelihood(model, parts)
        whole, own = precision, model.covariance
        if loadings.size:
            whole, own = inverse(model.covariance), inverse(precision)
        unlinked, weight = self.start.covariance.diagonal(), self.prior_weight
        prior = np.linalg.slogdet(model.covariance)[1] + whole.diagonal() @ unlinked
        gradient = score.covariance + weight / 2 * ((whole * unlinked) @ whole - whole)
        value, information = score.value - weight / 2 * prior, self.information(model, score, own)
        return Point(model, precision, loadings, value, gradient, score, information)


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
