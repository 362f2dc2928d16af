"""Slow twins of the sensor code, and sensors with a known network."""

import numpy as np
import pandas as pd


def log_likelihood(times, values, covariance, noise, reversion):
    """Through the dense covariance of every sensor's steps. `times[i]` are sensor i's times.

    A step is a reading minus what is left of the one before it. Only analytic operations are
    used, so that `slope` can differentiate with a complex step.
    """

    def built_up(length):
        return -np.expm1(-2 * reversion * length) / (2 * reversion) if reversion else length

    sensor = np.concatenate([np.full(len(t) - 1, i) for i, t in enumerate(times)])
    start = np.concatenate([t[:-1] for t in times])
    end = np.concatenate([t[1:] for t in times])
    left = np.exp(-reversion * (end - start))
    steps = np.concatenate([v[1:] for v in values]) - left * np.concatenate(
        [v[:-1] for v in values]
    )
    overlap = np.maximum(np.minimum.outer(end, end) - np.maximum.outer(start, start), 0)
    faded = np.exp(-reversion * np.abs(np.subtract.outer(end, end)))
    matrix = covariance[np.ix_(sensor, sensor)] / built_up(1.0) * built_up(overlap) * faded
    matrix = matrix + np.diag(noise[sensor] * (1 + left**2))
    for k in np.flatnonzero(sensor[1:] == sensor[:-1]):
        matrix[k, k + 1] -= left[k + 1] * noise[sensor[k]]
        matrix[k + 1, k] -= left[k + 1] * noise[sensor[k]]
    sign, size = np.linalg.slogdet(matrix)
    return -(size + np.log(sign) + steps @ np.linalg.solve(matrix, steps)) / 2


def slope(function):
    """The derivative at zero, exact to rounding."""
    return function(1e-30j).imag / 1e-30


def chain(size, strength=0.4):
    """The precision matrix of sensors that are each linked to the next."""
    return np.eye(size) - strength * (np.eye(size, k=1) + np.eye(size, k=-1))


def walks(precision, length, seed=0, reversion=0.0):
    """Rows read at the times 0, 1, 2 and so on, whose steps have this precision matrix."""
    rng = np.random.default_rng(seed)
    rows = np.linalg.cholesky(np.linalg.inv(precision)) @ rng.normal(size=(len(precision), length))
    for k in range(1, length):
        rows[:, k] += np.exp(-reversion) * rows[:, k - 1]
    return rows


def scattered(rows, share=0.2, seed=0, noise=0.0):
    """A long table that holds a random share of the values, with noise of that deviation."""
    rng = np.random.default_rng(seed)
    sensor, time = np.nonzero(rng.random(rows.shape) < share)
    value = rows[sensor, time] + noise * rng.normal(size=len(time))
    return pd.DataFrame({"time": time * 1.0, "sensor": [f"s{i}" for i in sensor], "value": value})


def links(precision):
    return {(int(i), int(j)) for i, j in np.argwhere(np.triu(np.asarray(precision), 1))}
