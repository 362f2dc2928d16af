"""The steps of a fit: all links, the choice among them, and the exact fit of those chosen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrset.collection import Array
from corrset.notes import Note
from corrset.progress import Progress
from corrset.sde.fit import diagnostics, uncertainty
from corrset.sde.fit.objective import Objective, Point
from corrset.sde.fit.optimise import maximise
from corrset.sde.fit.pace import at_one_pace
from corrset.sde.fit.sparse import Approximation
from corrset.sde.fit.start import unlinked_model
from corrset.sde.fit.units import Units
from corrset.sde.matrices import symmetric
from corrset.sde.results import Network
from corrset.sde.sensors.series import Sensor

USUAL_STEPS = 20
FEW_READINGS = 50
NOT_CONVERGED = Note("The fit did not converge: take it as rough, or try fewer sensors.")


@dataclass(frozen=True, eq=False)
class Selection:
    """The exact fit on the `chosen` links, and the penalty path that they lie on."""

    point: Point
    chosen: Network
    path: list[Network]
    approximation: Approximation


class Fitting:
    """One set of sensors being fitted. Its points and networks are in its standard `units`."""

    def __init__(
        self,
        sensors: Sequence[Sensor],
        brownian: bool,
        progress: Progress,
        *,
        prior_share: float | None = None,
        own_paces: bool = True,
    ) -> None:
        self.sensors, self.units, self._progress = sensors, Units.of(sensors), progress
        self.counts = np.array([len(sensor.times) for sensor in sensors])
        self._begin("Fitting all links")
        standard = self.units.standardise(sensors)
        start = unlinked_model(standard, brownian)
        self._replayed = np.zeros(len(sensors), dtype=bool)
        if own_paces and not brownian:
            paced = at_one_pace(standard, start.reversion)
            self._replayed[:] = [new is not old for new, old in zip(paced, standard, strict=True)]
            if self._replayed.any():
                standard, start = paced, unlinked_model(paced, brownian)
        self.objective = Objective(standard, start, self._step, prior_share)

    @cached_property
    def pilot(self) -> Point:
        """The dense estimate."""
        objective = self.objective
        pilot = maximise(objective, objective(objective.start))
        objective.calibration = uncertainty.calibration(objective, pilot)
        return replace(pilot, information=pilot.information.scaled(objective.calibration))

    @cached_property
    def misfits(self) -> dict[str, Array]:
        return diagnostics.misfits(self.objective, self.pilot)

    @property
    def is_misfit(self) -> Array:
        return np.asarray(np.any(list(self.misfits.values()), axis=0))

    @cached_property
    def inflation(self) -> Array:
        return uncertainty.inflation(self.objective, self.pilot, self.is_misfit)

    def variances(self, point: Point) -> Array:
        """Of the debiased precision matrix's entries."""
        return np.asarray(point.information.variances() * self.inflation)

    def partial_variances(self, point: Point) -> Array:
        return np.asarray(point.information.partial_variances(point.precision) * self.inflation)

    def sparse(self, q: float = 1.0) -> Selection:
        """BIC's network. A second round, centred on the first one's exact fit, is kept unless
        its exact BIC is higher."""
        first = self._round(self.pilot, q)
        second = self._round(first.point, q)
        price = first.approximation.price
        extra = price(second.point.precision) - price(first.point.precision)
        return second if extra <= 2 * (second.point.value - first.point.value) else first

    def at_penalty(self, selection: Selection, penalty: float) -> Selection:
        """Another point of the same path, so that it has the links that a slider showed there."""
        known = [n for n in selection.path if math.isclose(n.penalty, penalty, rel_tol=1e-9)]
        chosen = known[0] if known else selection.approximation.at(penalty)
        others = [n for n in selection.path if (n.penalty - penalty) * (n.links - chosen.links) < 0]
        path = sorted([chosen, *others], key=lambda network: -network.penalty)
        return self._refit(selection.point, selection.approximation, path, chosen)

    def on_links(self, support: Array, start: Point | None = None) -> Point:
        """The exact fit on given links, from a point with no others or else from no links."""
        self._begin("Fitting the chosen links")
        return maximise(self.objective, start or self.objective(self.objective.start), support)

    def notes(self) -> list[Note]:
        """What limits the trust that this fit deserves."""
        names = np.array([sensor.name for sensor in self.sensors], dtype=object)
        notes = [
            Note(f"Model fit: links are less sure for sensors that {way}", ids=tuple(names[found]))
            for way, found in self.misfits.items()
            if found.any()
        ]
        if self._replayed.any():
            text = "These sensors revert at their own pace, so their precision is for one usual gap"
            notes.append(Note(text, ids=tuple(names[self._replayed])))
        if (each := int(self.counts.mean())) < max(FEW_READINGS, 3 * len(names)):
            text = f"{each:,} readings a sensor is little data for {len(names)} sensors"
            notes.append(Note(f"{text}, so weak links may be missed."))
        return notes

    def _round(self, point: Point, q: float) -> Selection:
        floors = uncertainty.link_floors(self.pilot, self.is_misfit)
        approximation = Approximation(point, self.inflation, floors, self.counts.mean(), q)
        self._begin("Choosing links")
        path = approximation.path(self._step)
        return self._refit(point, approximation, path, min(path, key=lambda network: network.bic))

    def _refit(
        self, point: Point, approximation: Approximation, path: list[Network], chosen: Network
    ) -> Selection:
        support = chosen.precision != 0
        if point is self.pilot or not np.array_equal(support, point.precision != 0):
            model = replace(point.model, covariance=symmetric(np.linalg.inv(chosen.precision)))
            point = self.on_links(support, self.objective(model, chosen.precision))
        exact = replace(chosen, precision=point.precision)
        return Selection(point, exact, [exact if n is chosen else n for n in path], approximation)

    def _begin(self, stage: str) -> None:
        self._stage, self._done = stage, 0

    def _step(self) -> None:
        """The number of steps is not known ahead, so the total keeps in front."""
        self._done += 1
        self._progress(self._stage, self._done, max(USUAL_STEPS, self._done + 2))
