"""How far a dense estimate can be trusted, measured on the readings themselves."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array
from corrset.sde.fit.diagnostics import redundancies
from corrset.sde.fit.objective import Objective, Point
from corrset.sde.likelihood.filters import Synchronous
from corrset.sde.matrices import symmetric

MOST_STRETCHES = 48
READINGS_A_STRETCH = 12
PROBE_LENGTH = 0.01
# Where the model does not fit, no number of readings makes a weaker partial correlation a link.
FAINT_LINK = 0.14


def calibration(objective: Objective, point: Point) -> float:
    """The likelihood's true curvature over the information's, along one change of the links."""
    size = objective.likelihood.size
    if isinstance(objective.likelihood, Synchronous):
        return 1.0
    information = point.information
    draws = symmetric(np.random.default_rng(0).normal(size=(size, size)))
    probe = information.factor @ (draws / np.sqrt(information.weights)) @ information.factor.T
    np.fill_diagonal(probe, 0)
    rotated = information.basis.T @ probe @ information.basis
    length = PROBE_LENGTH / np.linalg.norm(rotated, 2)
    probe, rotated = length * symmetric(probe), length * rotated
    moved = objective(replace(point.model, covariance=point.model.covariance + probe))
    curvature = np.vdot(probe, point.gradient - moved.gradient)
    return float(np.clip(curvature / np.sum(information.weights * rotated**2), 0.5, 2))


def inflation(objective: Objective, point: Point, misfits: Array) -> Array:
    """For each entry, how many times its variance exceeds what the model expects; at least 1.

    Each stretch of time gives its own estimate of each entry, and their scatter is a variance
    that assumes no model. A link that rests on one event or one wild hour has a large scatter.
    `misfits`, the sensors that the model does not fit, may be biased and smooth as well.
    """
    sensors, size = objective.likelihood.sensors, objective.likelihood.size
    count = int(np.clip(len(sensors) // (size * READINGS_A_STRETCH), 2, MOST_STRETCHES))
    parts = objective(point.model, count).score.parts
    estimates = point.information.solve(point.in_precision(parts))
    variances = point.information.variances()
    ratios = symmetric(count * estimates.var(axis=0, ddof=1)) / variances

    # A ratio from few stretches is noisy, so it is believed only when it is clearly above 1.
    doubt = np.sqrt(2 / (count - 1))
    pairs = ratios[np.triu_indices(size, 1)]
    typical = float(np.median(pairs))
    if typical < 1 + 3 * doubt / np.sqrt(len(pairs)):
        typical = 1.0
    ratios = np.where(ratios > typical * (1 + 2.5 * doubt), ratios, typical)
    measured = np.maximum(ratios, 1 / _overlap(sensors, size, count))

    # However many readings a misfit has, a link of FAINT_LINK only just meets BIC's price.
    scales = np.outer(point.precision.diagonal(), point.precision.diagonal())
    least_variances = FAINT_LINK**2 / np.log(len(sensors) / size) * scales
    bias = least_variances * np.logical_or.outer(misfits, misfits) / variances
    smoothness = np.sqrt(np.where(misfits, redundancies(objective, point), 1))
    return np.asarray(np.max([measured, bias, np.outer(smoothness, smoothness)], axis=0))


def _overlap(sensors: Array, size: int, count: int) -> Array:
    """The share of two sensors' time in service that they have in common."""
    stretch = np.arange(len(sensors)) * count // len(sensors)
    read = np.bincount(sensors * np.int64(count) + stretch, minlength=size * count) > 0
    read = read.reshape(size, count)
    serving = np.maximum.accumulate(read, axis=1) & np.maximum.accumulate(read[:, ::-1], 1)[:, ::-1]
    shares = serving / np.sqrt(serving.sum(axis=1, keepdims=True))
    return np.asarray(np.maximum(shares @ shares.T, 1e-3))
