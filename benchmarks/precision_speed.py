"""Speed of precision fits beside statsmodels, and how time and memory grow."""

import resource
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd

import corrset
from benchmarks.measure import print_table, repeated, timed
from benchmarks.precision import rescore, simulate

SIZES = [(20, 100_000), (20, 400_000), (20, 1_600_000), (100, 200_000), (200, 1_000_000)]


def state_space_fit(readings: pd.DataFrame) -> pd.DataFrame:
    """The precision matrix of the same model, with noise and reversion, by statsmodels."""
    from statsmodels.tsa.statespace.mlemodel import MLEModel

    sensor, names = pd.factorize(readings["sensor"], sort=True)
    size, lower = len(names), np.tril_indices(len(names))
    by_sensor = readings.groupby("sensor")
    values = (readings["value"] - by_sensor["value"].transform("mean")).to_numpy()
    gaps = np.diff(readings["time"], append=readings["time"].iloc[-1])

    def unpack(parameters):
        factor = np.zeros((size, size), dtype=parameters.dtype)
        factor[lower] = parameters[: -size - 1]
        return factor @ factor.T, np.exp(parameters[-size - 1 : -1]), np.exp(parameters[-1])

    class Sensors(MLEModel):
        def update(self, parameters, **options):
            covariance, noise, rate = unpack(super().update(parameters, **options))
            self["transition"] = np.eye(size)[:, :, None] * np.exp(-rate * gaps)
            self["state_cov"] = covariance[:, :, None] * np.expm1(-2 * rate * gaps) / (-2 * rate)
            self["obs_cov"] = noise[sensor][None, None]

    model = Sensors(values, k_states=size, initialization="diffuse")
    model["design"], model["selection"] = np.eye(size)[None, :, sensor], np.eye(size)
    variance = by_sensor["value"].agg(lambda own: own.diff().var()).to_numpy()
    gap = by_sensor["time"].agg(lambda own: own.diff().mean()).to_numpy()
    factor = np.diag(np.sqrt(variance / gap / 2))[lower]
    start = np.concatenate([factor, np.log(variance / 4), [np.log(5 / gaps.sum())]])
    with warnings.catch_warnings(action="ignore"):
        best = model.fit(start, maxiter=200, disp=False, return_params=True)
    return pd.DataFrame(np.linalg.inv(unpack(best)[0]), names, names)


def beside_statsmodels() -> None:
    readings, truth = simulate(5, 10_000, 0.5)
    fit, timing = repeated(lambda: corrset.estimate_precision(readings, dense=True))
    theirs, seconds = timed(state_space_fit, readings)
    rows = [
        {
            "method": name,
            "seconds": round(took, 3),
            "times corrset's": round(took / timing.median),
            "error": round(rescore(precision, truth)["error"], 3),
            "distance from statsmodels": round(rescore(precision, theirs)["error"], 3),
        }
        for name, precision, took in [
            ("corrset", fit.precision, timing.median),
            ("statsmodels", theirs, seconds),
        ]
    ]
    print_table("Dense fit of 5 simulated sensors, 10,000 readings, noise 0.5", rows)


def at_size(sensors: int, count: int) -> dict:
    """Run in a process of its own, so that the peak memory, data included, is this fit's."""
    corrset.estimate_precision(simulate(5, 2_000, 0.5)[0])
    readings, truth = simulate(sensors, count, 0.5)
    fit, seconds = timed(corrset.estimate_precision, readings)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "sensors": sensors,
        "readings": count,
        "seconds": round(seconds, 2),
        "µs a reading": round(1e6 * seconds / count, 1),
        "peak MB": round(peak / 1e6 * (1 if sys.platform == "darwin" else 1024)),
        **pd.Series(rescore(fit.precision, truth)).round(3),
        "converged": fit.converged,
    }


def run() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = list(pool.map(at_size, *zip(*SIZES, strict=True)))
    print_table("Default sparse fit of simulated sensors, noise 0.5", rows)
    beside_statsmodels()
