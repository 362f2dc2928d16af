"""Accuracy and coverage of sparse precision matrices, beside a graphical lasso on a grid."""

import runpy
import warnings

import numpy as np
import pandas as pd
from sklearn.covariance import GraphicalLassoCV

import corrset
from benchmarks.measure import SHARED, print_table, timed

SEEDS = range(10)
# Noise, as a share of a sensor's variance over its mean gap, and reversion.
CASES = [(0.0, 0.0), (0.5, 0.0), (0.1, 0.5)]
# In mean gaps between one sensor's readings.
GRID_STEPS = [1, 2, 4, 6, 8, 12, 16, 24]


def simulate(sensors: int, count: int, noise: float, reversion: float = 0.0, seed: int = 0):
    """A long table of simulated readings, and their true precision matrix."""
    generator = runpy.run_path(str(SHARED / "tools" / "make_sensors.py"))["simulate"]
    return generator(sensors, count, noise, reversion, seed)


def rescore(estimate: pd.DataFrame, truth: pd.DataFrame) -> dict:
    found, true = estimate.loc[truth.index, truth.index].to_numpy(), truth.to_numpy()
    links, true_links = np.triu(found, 1) != 0, np.triu(true, 1) != 0
    return {
        "error": np.linalg.norm(found - true) / np.linalg.norm(true),
        "F1": 2 * (links & true_links).sum() / (links.sum() + true_links.sum()),
    }


def ours(readings: pd.DataFrame, truth: pd.DataFrame) -> dict:
    fit, seconds = timed(corrset.estimate_precision, readings)
    low, high = (limit.loc[truth.index, truth.index] for limit in fit.intervals(0.95))
    covered = ((low <= truth) & (truth <= high)).to_numpy()[np.triu_indices(len(truth), 1)]
    return rescore(fit.precision, truth) | {"95% coverage": covered.mean(), "seconds": seconds}


def graphical_lasso(readings: pd.DataFrame, step: float) -> pd.DataFrame:
    """Interpolate to a grid, and fit the steps."""
    grid = np.arange(readings["time"].min(), readings["time"].max(), step)
    levels = {
        name: np.interp(grid, own["time"], own["value"]) for name, own in readings.groupby("sensor")
    }
    steps = pd.DataFrame(levels).diff().dropna() / np.sqrt(step)
    with warnings.catch_warnings(action="ignore"):
        precision = GraphicalLassoCV().fit(steps).precision_
    return pd.DataFrame(precision, steps.columns, steps.columns)


def peers(readings: pd.DataFrame, truth: pd.DataFrame) -> dict:
    """The peer is given the grid that comes closest to the truth, and timed on that one alone."""
    fits = (timed(graphical_lasso, readings, step) for step in GRID_STEPS)
    scores = [rescore(precision, truth) | {"seconds": seconds} for precision, seconds in fits]
    return min(scores, key=lambda score: score["error"])


def run() -> None:
    corrset.estimate_precision(simulate(5, 2_000, 0.5)[0])
    rows = []
    for noise, reversion in CASES:
        samples = [simulate(20, 100_000, noise, reversion, seed) for seed in SEEDS]
        for name, method in (("corrset", ours), ("GraphicalLassoCV, best grid", peers)):
            mean = pd.DataFrame([method(*sample) for sample in samples]).mean().round(3)
            rows.append({"noise": noise, "reversion": reversion, "method": name, **mean})
    print_table(f"20 simulated sensors, 100,000 readings, mean of {len(SEEDS)} seeds", rows)

    samples = (simulate(100, 200_000, 0.5, seed=seed) for seed in range(3))
    rows = [
        {"seed": seed, **pd.Series(ours(*sample)).round(3)} for seed, sample in enumerate(samples)
    ]
    print_table("100 simulated sensors, 200,000 readings, noise 0.5", rows)
