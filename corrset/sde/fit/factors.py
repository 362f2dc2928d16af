"""Common factors: movements that many sensors share, so that they need no links between them."""

from dataclasses import replace

import numpy as np

from corrset.collection import Array
from corrset.sde.fit.objective import Objective, Point
from corrset.sde.matrices import diagonalise, inverse, symmetric

ROUNDS = 10
# A movement that fewer sensors share is told better by their links.
FEWEST_SHARING = 3


def most_factors(size: int) -> int:
    """Ledermann's bound: with more, loadings would be no fewer than the pairs that they explain."""
    return sum((size - count) ** 2 > size + count for count in range(1, size))


def loading_count(size: int, factors: int) -> int:
    """The free numbers among the loadings, which a rotation of the factors does not change."""
    return size * factors - factors * (factors - 1) // 2


def without_factors(
    objective: Objective, dense: Point, count: int, links: Array | None = None
) -> Point:
    """What `count` factors leave of a dense fit, as a dense fit among whose links to choose.

    It is a factor analysis of the dense covariance, so it takes no pass over the readings.
    `links` is a precision matrix whose links the factors need not explain.
    """
    if not count:
        return dense
    # Starting from principal components keeps a factor from settling on one tight pair.
    covariance = dense.model.covariance
    own = np.diag(covariance.diagonal()) if links is None else inverse(links)
    for _ in range(ROUNDS if links is None else 1):
        variances, basis = diagonalise(covariance, own)
        directions, excess = own @ basis[:, -count:], variances[-count:] - 1
        left = symmetric(covariance - (directions * excess) @ directions.T)
        own = np.diag(left.diagonal())
    return replace(
        dense,
        precision=inverse(left),
        # Loadings of exactly zero would have no gradient to grow by.
        loadings=directions * np.sqrt(np.maximum(excess, 0.01)),
        gradient=np.zeros_like(left),
        information=objective.information(dense.model, dense.score, left),
        converged=False,
    )


def are_common(point: Point) -> bool:
    """Whether every factor is shared by enough sensors, each counted by its share in it."""
    shares = principal_axes(point) ** 2 / point.model.covariance.diagonal()[:, None]
    return bool((shares.sum(axis=0) ** 2 > FEWEST_SHARING * (shares**2).sum(axis=0)).all())


def principal_axes(point: Point) -> Array:
    """The loadings, turned so that the clearest factor comes first and points mostly up."""
    _, turn = np.linalg.eigh(point.loadings.T @ point.precision @ point.loadings)
    loadings = point.loadings @ turn[:, ::-1]
    return np.asarray(loadings * np.where(loadings.sum(axis=0) < 0, -1, 1))
