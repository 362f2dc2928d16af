"""The steps of a fit, in units in which a typical gap and a typical step are 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corrset.collection import Array
from corrset.progress import Progress
from corrset.sde import uncertainty
from corrset.sde.matrices import symmetric
from corrset.sde.model import spread
from corrset.sde.objective import Objective, Point
from corrset.sde.optimise import maximise
from corrset.sde.options import SparsityOptions
from corrset.sde.results import Network
from corrset.sde.sensors import Sensor, span_of
from corrset.sde.sparse import Approximation

ROUNDS = 2
USUAL_STEPS = 20


class Fitting:
    """One set of sensors being fitted. Making it finds the dense estimate, `pilot`."""

    def __init__(self, sensors: Sequence[Sensor], brownian: bool, progress: Progress) -> None:
        self.sensors, self._progress = sensors, progress
        self.readings = sum(len(sensor.times) for sensor in sensors)
        self.time_unit = float(np.median([_usual_gap(sensor) for sensor in sensors]))
        self.value_units = np.array([_usual_step(sensor) for sensor in sensors])
        origin = span_of(list(sensors))[0]
        scaled = [
            Sensor(s.name, (s.times - origin) / self.time_unit, (s.values - _level(s)) / unit)
            for s, unit in zip(sensors, self.value_units, strict=True)
        ]
        self._begin("Fitting all links")
        self.objective = objective = Objective(scaled, brownian, self._step)
        pilot = maximise(objective, objective(objective.start))
        objective.calibration = uncertainty.calibration(objective, pilot)
        self.pilot = replace(pilot, information=pilot.information.scaled(objective.calibration))
        self.inflation = uncertainty.inflation(objective, self.pilot)

    def sparse(self, options: SparsityOptions) -> tuple[Point, list[Network], Network]:
        """The exact fit on the chosen links, the penalty path, and that fit's place on it.

        A second round, centred on the first one's fit, is kept if its exact BIC is lower.
        """
        point, best = self.pilot, None
        for _ in range(ROUNDS):
            approximation, path, chosen = self.choose(point, options)
            if best and np.array_equal(chosen.precision != 0, point.precision != 0):
                break
            point = self.refit(point, chosen.precision)
            bic = approximation.price(point.precision) - 2 * point.value
            if best is None or bic < best[0] or options.penalty is not None:
                best = bic, point, path, chosen
        assert best
        _, point, path, chosen = best
        exact = replace(chosen, precision=point.precision)
        return point, [exact if network is chosen else network for network in path], exact

    def choose(
        self, point: Point, options: SparsityOptions
    ) -> tuple[Approximation, list[Network], Network]:
        """The path around `point`, and the network that BIC or the given penalty picks."""
        self._begin("Choosing links")
        steps = self.readings / len(self.sensors)
        approximation = Approximation(point, self.inflation, steps, options.q)
        path = approximation.path(self._step)
        if options.penalty is None:
            return approximation, path, min(path, key=lambda network: network.bic)
        chosen = approximation.at(options.penalty)
        path = [n for n in path if (n.penalty - chosen.penalty) * (n.links - chosen.links) < 0]
        return approximation, sorted([chosen, *path], key=lambda n: -n.penalty), chosen

    def refit(self, point: Point, start: Array, support: Array | None = None) -> Point:
        """The exact fit on `support`, by default the nonzero entries of `start`."""
        self._begin("Fitting the chosen links")
        model = replace(point.model, covariance=symmetric(np.linalg.inv(start)))
        support = start != 0 if support is None else support
        return maximise(self.objective, self.objective(model, start), support)

    def variances(self, point: Point) -> Array:
        return point.information.variances() * self.inflation

    def precision_units(self, point: Point) -> Array:
        """What turns a precision matrix here into Σ⁻¹ in the data's own units."""
        time = spread(point.model.reversion, 1.0) * self.time_unit
        return np.asarray(time / np.outer(self.value_units, self.value_units))

    def _begin(self, stage: str) -> None:
        self._stage, self._done = stage, 0

    def _step(self) -> None:
        """The number of steps is not known ahead, so the total keeps in front."""
        self._done += 1
        self._progress(self._stage, self._done, max(USUAL_STEPS, self._done + 2))


def _usual_gap(sensor: Sensor) -> float:
    """The mean gap, with outages cut short."""
    gaps = np.diff(sensor.times)
    return float(np.minimum(gaps, 5 * np.quantile(gaps, 0.9)).mean())


def _usual_step(sensor: Sensor) -> float:
    return float(np.abs(np.diff(sensor.values)).mean())


def _level(sensor: Sensor) -> float:
    return float(sensor.values.mean())
