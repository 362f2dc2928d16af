"""Run small problems through the kernels, so that no real query waits for the compiler.

Stars and sensors are imported where they are used, so that `compile_search` stays light.
"""

import numpy as np

from corrset.collection import Array
from corrset.search.index import Index
from corrset.search.query import METHODS


def compile_search() -> None:
    for dtype in (np.float32, np.float64):
        index = Index(_walks(80, 16).astype(dtype))
        for method in METHODS:
            index.find(8, 0.5, method=method, m=2)


def compile_all() -> None:
    """Every part of the library, beginning with what a visitor needs first."""
    compile_search()
    _compile_stars()
    _compile_sensors()
    _compile_lags_and_atlas()


def _compile_stars() -> None:
    from corrset.demo.stars import simulated_photometry, simulated_supernovae

    Index(simulated_photometry(count=4, visits=80)[0])
    Index(simulated_supernovae(count=4), compare="outburst")


def _compile_sensors() -> None:
    """Cleaning, the common grid, and the likelihood with and without a shared clock."""
    from corrset.demo.plant import simulated_plant
    from corrset.sde.estimate import estimate_precision

    plant = simulated_plant().take(np.arange(4))
    Index(plant)
    estimate_precision(plant)
    estimate_precision(_walks(4, 200))


def _compile_lags_and_atlas() -> None:
    for dtype in (np.float32, np.float64):
        index = Index(_walks(80, 64).astype(dtype))
        for max_lag in (2, "any"):
            index.find(8, 0.5, max_lag=max_lag)
    index.similar(index.collection.ids[0])
    index.atlas()
    # Rows that repeat match equally well at many shifts, which is settled by another kernel.
    Index(np.tile(_walks(4, 2), 128)).find(2, 0.5, max_lag="any")


def _walks(count: int, length: int) -> Array:
    return np.random.default_rng(0).standard_normal((count, length)).cumsum(axis=1)
