"""Confidence limits, and the links that have none because the readings leave them undecided."""

from statistics import NormalDist

import numpy as np

from corrset.collection import Array
from corrset.errors import CorrsetError, option
from corrset.sde.fit.fitting import Fitting
from corrset.sde.matrices import correlation_of

# The share of a sensor's variance that the others leave, below which they nearly determine it.
COLLINEAR = 0.05
# The partial correlation from which two sensors are twins.
TWIN = 0.9


def fisher_limits(correlations: Array, errors: Array, level: float) -> tuple[Array, Array]:
    """Intervals that are symmetric in Fisher's z, and so stay between −1 and 1."""
    centres = np.arctanh(np.clip(correlations, -1 + 1e-16, 1 - 1e-16))
    reach = normal_reach(level) * errors
    return np.tanh(centres - reach), np.tanh(centres + reach)


def normal_reach(level: float) -> float:
    if not 0 < level < 1:
        raise CorrsetError(
            f"{option('level')} must lie between 0 and 1, such as 0.95, not {level}."
        )
    return NormalDist().inv_cdf((1 + level) / 2)


def collinear(fitting: Fitting, precision: Array) -> Array:
    """The sensors that others so nearly determine that their remaining links cannot be trusted.

    Those links rest on the little that is left of the sensor. That is too little if it is less
    than its reading noise, or if the sensor has a twin and the model does not fit it.
    """
    model = fitting.pilot.model
    own = 1 / fitting.pilot.precision.diagonal()
    is_lost = (own < COLLINEAR * model.covariance.diagonal()) & (own < model.noise)
    return np.asarray(is_lost | (fitting.is_misfit & (_strengths(precision).max(axis=1) > TWIN)))


def undecided_links(precision: Array, is_collinear: Array) -> Array:
    """The pairs with a collinear sensor, but for the strongest link, by which it is collinear."""
    strengths = _strengths(precision)
    is_lesser = is_collinear[:, None] & (strengths < strengths.max(axis=1, keepdims=True))
    return np.asarray(is_lesser | is_lesser.T)


def _strengths(precision: Array) -> Array:
    return np.asarray(np.abs(correlation_of(precision)) - np.eye(len(precision)))
