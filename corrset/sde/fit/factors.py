"""Common factors: movements that many sensors share, so that they need no links between them."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array
from corrset.sde.fit.objective import Objective, Point
from corrset.sde.matrices import diagonalise, inverse, symmetric

ROUNDS = 10


def most_factors(size: int) -> int:
    """Ledermann's bound: with more, loadings would be no fewer than the pairs that they explain."""
    return sum((size - count) ** 2 > size + count for count in range(1, size))


def loading_count(size: int, factors: int) -> int:
    """The free numbers among the loadings, which a rotation of the factors does not change."""
    return size * factors - factors * (factors - 1) // 2


def without_factors(objective: Objective, dense: Point, count: int) -> Point:
    """What `count` factors leave of a dense fit, as a dense fit among whose links to choose.

    It is a factor analysis of the dense covariance, so it takes no pass over the readings.
    """
    if not count:
        return dense
    covariance, own = dense.model.covariance, 1 / dense.precision.diagonal()
    for _ in range(ROUNDS):
        variances, basis = diagonalise(covariance, np.diag(own))
        directions, excess = own[:, None] * basis[:, -count:], variances[-count:] - 1
        left = symmetric(covariance - (directions * excess) @ directions.T)
        own = left.diagonal()
    return replace(
        dense,
        precision=inverse(left),
        # Loadings of exactly zero would have no gradient to grow by.
        loadings=directions * np.sqrt(np.maximum(excess, 0.01)),
        gradient=np.zeros_like(left),
        information=objective.information(dense.model, dense.score, left),
        converged=False,
    )


def principal_axes(point: Point) -> Array:
    """The loadings, turned so that the clearest factor comes first and points mostly up."""
    _, turn = np.linalg.eigh(point.loadings.T @ point.precision @ point.loadings)
    loadings = point.loadings @ turn[:, ::-1]
    return np.asarray(loadings * np.where(loadings.sum(axis=0) < 0, -1, 1))
