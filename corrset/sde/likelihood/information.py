"""Fisher information about the precision matrix, as an operator that costs four products."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from corrset.collection import Array
from corrset.sde.matrices import correlation_of, diagonalise, symmetric

SOLVER_STEPS = 200


@dataclass(frozen=True, eq=False)
class Information:
    """I(D) = V (w ∘ V′DV) V′, where V is `factor`, w is `weights`, and `basis` U is V⁻¹′.

    In the basis U the sensors' moves are independent. Each direction a is seen in an effective
    number of readings nₐ, and w is a harmonic mean of those numbers. This is exact for long,
    evenly spaced synchronous data with known noise, and an approximation otherwise.
    """

    basis: Array
    factor: Array
    weights: Array

    @classmethod
    def of(cls, covariance: Array, exposure: Array, instants: int, prior_weight: float) -> Self:
        seen, basis = diagonalise(covariance @ exposure @ covariance, covariance)
        seen = np.clip(seen, 1e-9, instants)
        products = np.outer(seen, seen)
        weights = products / np.add.outer(seen, seen) * (1 + products / instants**2)
        return cls(basis, covariance @ basis, (weights + prior_weight) / 2)

    def scaled(self, factor: float) -> Self:
        return replace(self, weights=factor * self.weights)

    def times(self, change: Array) -> Array:
        return _weigh(self.factor, self.weights, change)

    def solve(self, gradient: Array) -> Array:
        """The Newton step in the precision matrix for this gradient, or for a stack of them."""
        return _weigh(self.basis, 1 / self.weights, gradient)

    def solve_for_covariance(self, gradient: Array) -> Array:
        return _weigh(self.factor, 1 / self.weights, gradient)

    def solve_on(self, support: Array, gradient: Array, tolerance: float = 1e-4) -> Array:
        """The Newton step that stays within `support`, by preconditioned conjugate gradients."""
        step, direction = np.zeros((2, *gradient.shape))
        residual, goal, previous = gradient * support, None, 1.0
        for _ in range(SOLVER_STEPS):
            guess = self.solve(residual) * support
            size = np.vdot(residual, guess)
            goal = goal or tolerance * size
            if size <= goal:
                break
            direction = guess + size / previous * direction
            response = self.times(direction) * support
            length = size / np.vdot(direction, response)
            step += length * direction
            residual -= length * response
            previous = size
        return symmetric(step)

    def variances(self) -> Array:
        """The variance of each entry of the dense estimate."""
        return _diagonal(self.basis, 1 / self.weights)

    def partial_variances(self, precision: Array) -> Array:
        """The variance of each partial correlation."""
        return _scaled_variances(precision, self.basis, 1 / self.weights)

    def correlation_variances(self, covariance: Array) -> Array:
        """The variance of each correlation."""
        return _scaled_variances(covariance, self.factor, 1 / self.weights)

    def curvatures(self) -> Array:
        """The gradient that a unit change of each pair alone takes away from its two entries."""
        return 2 * _diagonal(self.factor, self.weights)


def _terms(basis: Array, weights: Array) -> Iterator[tuple[float, Array]]:
    """Sizes s and matrices B such that _weigh(X) is Σ s BXB. The weights have low rank."""
    sizes, directions = np.linalg.eigh(weights)
    kept = np.abs(sizes) > 1e-6 * sizes[-1]
    for size, direction in zip(sizes[kept], directions.T[kept], strict=True):
        yield size, (basis * direction) @ basis.T


def _scaled_variances(matrix: Array, basis: Array, weights: Array) -> Array:
    """The variances of a matrix's entries once its diagonal is scaled to 1, by the delta method."""
    root = np.sqrt(matrix.diagonal())
    link, total = correlation_of(matrix), np.zeros_like(matrix)
    for size, term in _terms(basis / root[:, None], weights):
        own, other = term.diagonal()[:, None], term.diagonal()
        of_diagonals = own**2 + other**2 + 2 * term**2
        of_link = (own * other + term**2) / 2
        total += size * (of_link - link * term * (own + other) + link**2 * of_diagonals / 4)
    return np.maximum(symmetric(total), 0)


def _diagonal(basis: Array, weights: Array) -> Array:
    """⟨E, _weigh(E)⟩ for each entry's symmetric unit matrix E."""
    total = np.zeros_like(weights)
    for size, term in _terms(basis, weights):
        total += size / 2 * (np.outer(term.diagonal(), term.diagonal()) + term * term)
    return symmetric(total)


def _weigh(basis: Array, weights: Array, matrix: Array) -> Array:
    return np.asarray(basis @ (weights * (basis.T @ matrix @ basis)) @ basis.T)
