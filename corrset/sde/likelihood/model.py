"""The model: dX = −κX dt + Σ^½ dW, and each reading is one entry of X plus noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corrset.collection import Array


@dataclass(frozen=True, eq=False)
class Model:
    """`noise` holds the variances of reading errors, and `reversion` is κ.

    `covariance` is that of the random move over one unit of time, not Σ itself, because it stays
    finite as κ grows and the sensors turn into white noise.
    """

    covariance: Array
    noise: Array
    reversion: float

    @property
    def diffusion(self) -> Array:
        """Σ."""
        return np.asarray(self.covariance / variance_growth(self.reversion, 1.0))


@dataclass(frozen=True, eq=False)
class Score:
    """The log-likelihood, without its constant, and its derivatives in a Model's fields.

    `parts` splits the derivative in the covariance over consecutive stretches of time.
    `exposure` (A in the docs) and `noise_information` say how much the readings can tell.
    `residuals` are the forecast errors in standard deviations, in the order of the readings.
    """

    value: float
    parts: Array
    noise: Array
    reversion: float
    exposure: Array
    noise_information: Array
    residuals: Array

    @property
    def covariance(self) -> Array:
        return np.asarray(self.parts.sum(axis=0))


def variance_growth(reversion: float, time: Any) -> Any:
    """The variance that builds up over `time`, for Σ = 1."""
    return np.expm1(-2 * reversion * time) / (-2 * reversion) if reversion else time


def growth_shortfall(reversion: float, time: Any) -> Any:
    """(time − growth) / κ, by its series where the difference would cancel."""
    faded = reversion * time
    series = time * time * (1 - faded * (2 - faded) / 3)
    if not reversion:
        return series
    return np.where(faded < 1e-4, series, (time - variance_growth(reversion, time)) / reversion)
