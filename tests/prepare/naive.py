"""Slow, plain twins of the preparation kernels, and small inputs that tests share."""

import numpy as np
import pandas as pd


def circular_spline(phases, values, weights, bins, width):
    """The smoothing spline as one dense, exactly periodic system, and its hat matrix's trace."""
    design = np.eye(bins)[(phases * bins).astype(int)]
    weights = weights * bins / weights.sum()
    slope = np.eye(bins) - np.roll(np.eye(bins), 1, axis=1)
    bend = slope @ slope
    penalty = (width * bins) ** 4 * (bend.T @ bend + slope.T @ slope / (0.1 * bins) ** 2)
    to_curve = np.linalg.solve(design.T * weights @ design + penalty, design.T * weights)
    return to_curve @ values, np.trace(design @ to_curve)


def inliers(values):
    medians = np.median([np.roll(values, shift) for shift in range(-2, 3)], axis=0)
    distances = np.abs(values - medians)
    return distances <= 7 * distances.mean() + np.ptp(medians) / 2


def sampled(times, values, grid, width, reach):
    row = []
    for time in grid:
        inside = ((times >= time - width / 2) & (times < time + width / 2)) | (times == time)
        before, after = times[times <= time], times[times > time]
        if inside.sum() < 2 and len(before) and len(after) and after[0] - before[-1] <= reach:
            row.append(np.interp(time, times, values))
        else:
            row.append(values[inside].mean() if inside.any() else np.nan)
    return np.array(row)


def sawtooth(phases):
    """Brightness from 1 at phase 0 down to 0, and back up in the last fifth of the cycle."""
    return np.interp(phases % 1, [0, 0.8, 1], [1, 0, 1])


def eclipses(phases, second=0.5, width=0.04):
    def dip(centre):
        return np.exp(-0.5 * (((phases - centre + 0.5) % 1 - 0.5) / width) ** 2)

    return -dip(0) - second * dip(0.5)


def star(name, period, shape=sawtooth, *, epoch=0.0, count=200, noise=0.01, seed=0, **columns):
    """Photometry of one star over 300 days, in magnitudes."""
    random = np.random.default_rng(seed)
    times = np.sort(random.uniform(0, 300, count))
    magnitudes = 15 - 0.6 * shape((times - epoch) / period) + random.normal(0, noise, count)
    return pd.DataFrame({"id": name, "time": times, "mag": magnitudes, "err": noise, **columns})


def series(**by_name):
    """A long table from (times, values) pairs."""
    tables = [pd.DataFrame({"id": n, "time": t, "value": v}) for n, (t, v) in by_name.items()]
    return pd.concat(tables, ignore_index=True)


def notes(collection):
    return "\n".join(map(str, collection.notes))


def correlation(collection, first=0, second=1):
    return np.corrcoef(collection.rows[first], collection.rows[second])[0, 1]


def held(times, values, grid, width):
    """For whole times and even widths, so that a cell's mean is that of its whole steps."""

    def in_force(time):
        return values[times <= time][-1]

    row = []
    for time in grid:
        cell = np.arange(max(time - width / 2, times[0]), time + width / 2)
        if not times[0] <= time <= times[-1] + np.diff(times).max():
            row.append(np.nan)
        elif np.isin(times, cell).sum() > 1:
            row.append(np.mean([in_force(each) for each in cell]))
        else:
            row.append(in_force(time))
    return np.array(row)
