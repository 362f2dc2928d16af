"""Units in which a typical gap and a typical step are 1, so that a fit is free of the data's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corrset.collection import Array
from corrset.sde.likelihood.model import variance_growth
from corrset.sde.sensors.series import Sensor, span_of


@dataclass(frozen=True, eq=False)
class Units:
    """Each sensor's usual gap between readings, and its usual step."""

    gaps: Array
    steps: Array

    @classmethod
    def of(cls, sensors: Sequence[Sensor]) -> Self:
        steps = [np.abs(np.diff(sensor.values)).mean() for sensor in sensors]
        return cls(np.array([sensor.usual_gap for sensor in sensors]), np.array(steps))

    @property
    def time(self) -> float:
        return float(np.median(self.gaps))

    def standardise(self, sensors: Sequence[Sensor]) -> list[Sensor]:
        origin, time = span_of(sensors)[0], self.time
        return [
            Sensor(s.name, (s.times - origin) / time, (s.values - s.values.mean()) / step)
            for s, step in zip(sensors, self.steps, strict=True)
        ]

    def of_precision(self, reversion: float) -> Array:
        """What turns a standardised model's precision matrix into Σ⁻¹ in the data's units."""
        return np.asarray(
            variance_growth(reversion, 1.0) * self.time / np.outer(self.steps, self.steps)
        )
