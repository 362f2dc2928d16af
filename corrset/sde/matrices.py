"""Conversions between covariance, precision and correlation matrices."""

import numpy as np

from corrset.collection import Array


def symmetric(matrix: Array) -> Array:
    return np.asarray((matrix + matrix.swapaxes(-1, -2)) / 2)


def inverse(matrix: Array) -> Array:
    return symmetric(np.linalg.inv(matrix))


def correlation_of(covariance: Array) -> Array:
    root = np.sqrt(np.diag(covariance))
    correlation: Array = np.clip(symmetric(covariance) / np.outer(root, root), -1, 1)
    np.fill_diagonal(correlation, 1)
    return correlation


def partial_correlation_of(precision: Array) -> Array:
    # Subtracting from zero, unlike negating, leaves no -0.0 to be printed.
    partial = 0 - correlation_of(precision)
    np.fill_diagonal(partial, 1)
    return partial


def is_positive_definite(matrix: Array) -> bool:
    try:
        return bool(np.isfinite(np.linalg.cholesky(matrix)).all())
    except np.linalg.LinAlgError:
        return False


def diagonalise(matrix: Array, metric: Array) -> tuple[Array, Array]:
    """Values d and a basis U with U′ matrix U = diag(d) and U′ metric U = I."""
    whiten = np.linalg.inv(np.linalg.cholesky(metric))
    values, vectors = np.linalg.eigh(whiten @ matrix @ whiten.T)
    return values, whiten.T @ vectors
