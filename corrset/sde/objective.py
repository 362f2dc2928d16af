"""What a fit maximises: the likelihood, with a few pseudo-readings of unlinked sensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from corrset.collection import Array
from corrset.sde.information import Information
from corrset.sde.likelihood import likelihood_of
from corrset.sde.matrices import symmetric
from corrset.sde.model import Model, Score, spread
from corrset.sde.sensors import Sensor

PSEUDO_READINGS_A_SENSOR = 0.1
LEAST_STARTING_NOISE = 0.005
MOST_STARTING_NOISE = 0.48


@dataclass(frozen=True, eq=False)
class Point:
    """The objective at one model. `slope` is its gradient in the covariance."""

    model: Model
    precision: Array
    value: float
    slope: Array
    score: Score
    information: Information
    converged: bool = False

    def in_precision(self, slope: Array) -> Array:
        """A gradient in the covariance, as a gradient in the precision matrix."""
        return -symmetric(self.model.covariance @ slope @ self.model.covariance)

    def debiased(self) -> Array:
        """The precision matrix after one Newton step in which every entry is free."""
        return self.precision + symmetric(self.information.solve(self.in_precision(self.slope)))


class Objective:
    """The pseudo-readings keep the optimum positive definite however few the real ones are.

    `on_pass` is called before each pass over the readings. `calibration` scales the information.
    """

    def __init__(
        self, sensors: Sequence[Sensor], brownian: bool, on_pass: Callable[[], None]
    ) -> None:
        self.likelihood = likelihood_of(sensors)
        self.brownian, self.on_pass = brownian, on_pass
        self.calibration = 1.0
        roughness = float(np.median([_smoothness(sensor) for sensor in sensors]))
        self.prior_weight = PSEUDO_READINGS_A_SENSOR * len(sensors) * roughness
        self.start = self._best_start(sensors)

    def __call__(self, model: Model, precision: Array | None = None, parts: int = 1) -> Point:
        """Give `precision` where it has exact zeros, which inverting the model would lose."""
        self.on_pass()
        score = self.likelihood(model, parts)
        if precision is None:
            precision = symmetric(np.linalg.inv(model.covariance))
        unlinked, weight = self.start.covariance.diagonal(), self.prior_weight
        prior = np.linalg.slogdet(model.covariance)[1] + precision.diagonal() @ unlinked
        slope = score.covariance + weight / 2 * ((precision * unlinked) @ precision - precision)
        information = Information.of(
            model.covariance, score.exposure, self.likelihood.instants, weight
        )
        value = score.value - weight / 2 * prior
        return Point(model, precision, value, slope, score, information.scaled(self.calibration))

    def _best_start(self, sensors: Sequence[Sensor]) -> Model:
        """Steps that undo each other may be noise or reversion; noise has to earn its place."""
        if self.brownian:
            variances = [np.mean(np.diff(s.values) ** 2 / np.diff(s.times)) for s in sensors]
            return Model(np.diag(variances), np.zeros(len(sensors)), 0.0)
        quiet = _moment_model(sensors, LEAST_STARTING_NOISE)
        noisy = _moment_model(sensors, MOST_STARTING_NOISE)
        gain = self.likelihood(noisy).value - self.likelihood(quiet).value
        return noisy if gain > len(sensors) else quiet


def _moment_model(sensors: Sequence[Sensor], most_noise: float) -> Model:
    """Unlinked sensors that match the variances of the steps and of the levels."""
    noises, moves, rates = [], [], []
    for sensor in sensors:
        steps = np.diff(sensor.values)
        variance = np.mean(steps * steps)
        share = np.clip(
            -np.mean(steps[1:] * steps[:-1]) / variance, LEAST_STARTING_NOISE, most_noise
        )
        move = variance * (1 - 2 * share)
        level = max(np.var(sensor.values) - share * variance, move / 2)
        gap = np.ptp(sensor.times) / len(steps)
        noises.append(share * variance)
        moves.append(move)
        rates.append(-np.log(max(1 - move / (2 * level), 0.02)) / gap)
    rate = max(float(np.median(rates)), 1e-12)
    # A step's variance is twice the spread at half the rate: it also undoes some of the level.
    exposures = [np.mean(spread(rate / 2, np.diff(sensor.times))) for sensor in sensors]
    return Model(np.diag(spread(rate, 1.0) * np.divide(moves, exposures)), np.array(noises), rate)


def _smoothness(sensor: Sensor) -> float:
    """How many consecutive steps tell as much as one, which is many for a smooth curve."""
    steps = np.diff(sensor.values)
    persistence = np.clip(steps[1:] @ steps[:-1] / (steps @ steps), 0, 1 - 1e-9)
    return float(1 / np.sqrt(1 - persistence**2))
