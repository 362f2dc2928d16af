"""How much each sensor's relation to the others differs between two fits, and how much is usual."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import chdtri

from corrset.collection import Array
from corrset.sde.fit.fitting import Fitting
from corrset.sde.fit.objective import Point
from corrset.sde.likelihood.model import variance_growth

# What estimating a sensor's noise adds to its expected divergence, times its readings.
NOISE_SCATTER = 0.4


@dataclass(frozen=True, eq=False)
class Behaviour:
    """A fit, reduced to what is compared.

    `steps` is the covariance of the sensors' steps, noise included, so that a change counts
    whether the fit puts it down to movement or to noise. Row i of `scatter` holds the share of
    sensor i's divergence that chance is expected to give through each link and its own variance.
    """

    steps: Array
    scatter: Array

    @classmethod
    def of(cls, fitting: Fitting, point: Point, gaps: Array) -> Self:
        """`gaps` are the lengths of time over which each sensor's step is taken."""
        model, units = point.model, fitting.units
        # A step also undoes some of the level, which makes it the spread at half the rate.
        reach = np.sqrt(variance_growth(model.reversion / 2, gaps / units.time))
        moves = model.diffusion * np.outer(reach, reach)
        steps = moves + np.diag(2 * model.noise)
        weights = moves.diagonal() / steps.diagonal() / point.precision.diagonal()
        links = np.outer(weights, weights) / point.information.curvatures()
        scatter = np.where(point.precision != 0, links / 2, 0)
        scatter += np.diag(NOISE_SCATTER / fitting.counts)
        return cls(steps * np.outer(units.steps, units.steps), scatter)


def divergences(first: Array, second: Array) -> Array:
    """For each sensor, the expected Kullback–Leibler divergence between its distributions given
    all the others under two covariances, in the larger direction: Idé's anomaly score."""
    root = np.sqrt(first.diagonal())
    first, second = first / np.outer(root, root), second / np.outer(root, root)

    def directed(covariance: Array, precision: Array, other: Array) -> Array:
        misfit = ((other @ covariance) * other).sum(axis=1) / other.diagonal()
        return np.asarray((np.log(precision.diagonal() / other.diagonal()) + misfit - 1) / 2)

    one, two = np.linalg.inv(first), np.linalg.inv(second)
    return np.asarray(np.maximum(directed(first, one, two), directed(second, two, one)).clip(0))


def own_divergences(variance_ratios: Array) -> Array:
    """The divergence of a sensor with no links whose variance changes by each ratio.

    It is taken in one direction only, in which a quiet spell counts for less than a wild one.
    """
    return np.asarray((variance_ratios - 1 - np.log(variance_ratios)) / 2)


def usual_excess(parts: Sequence[Behaviour]) -> Array:
    """For each sensor, how many times more than expected the reference's parts differ."""
    pairs = list(combinations(parts, 2))
    seen = np.sum([divergences(a.steps, b.steps) for a, b in pairs], axis=0)
    own = seen / np.sum([(a.scatter + b.scatter).sum(axis=1) for a, b in pairs], axis=0)
    return np.asarray(np.maximum(max(np.median(own), 1.0), own))


def alarm_limits(first: Behaviour, second: Behaviour, excess: Array, false_rate: float) -> Array:
    """The divergences that chance alone exceeds, for any sensor, at about `false_rate`."""
    scatter = first.scatter + second.scatter
    expected = scatter.sum(axis=1)
    freedom = expected**2 / (scatter**2).sum(axis=1)
    rare = chdtri(freedom, false_rate / len(expected)) / freedom
    return np.asarray(excess * expected * rare)
